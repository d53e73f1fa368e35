// The cursor's word: its state, its candidates, and why each is offered.

import { button, fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { debounced } from "../timing.js";
import { candidateList, isSame, oneLine, stateBadge } from "../words.js";

/** The lemma and tag of each word of the form. Those of a form since replaced are not shown. */
function analyses({ normalized, kind, words }, fetched) {
  const form = normalized.split(/\s+/).join(" ");
  const current = [words, fetched].find(
    (some) => some && some.map((w) => w.form).join(" ") === form,
  );
  if (kind !== "word" || !current?.length) return null;
  const rows = current.map(({ lemma, upos, feats }) =>
    h(
      "li",
      {},
      h("span.script", { lang: "hu" }, lemma),
      " ",
      h("b", {}, upos),
      " ",
      h("small", {}, feats.replaceAll("|", " ")),
    ),
  );
  return h("ul.analyses", { "aria-label": t("word.tags") }, ...rows);
}

export function inspector({ store, cursor, steps }, onpick) {
  const element = h("div.inspector");
  /** Rules cost time and are rarely read, so they are fetched only where the cursor rests. */
  let explained = {};
  const isExplained = (word) => isSame(explained, word) && explained.original === word.original;
  let drawn = null;

  const explainSoon = debounced(80, async () => {
    const { word } = cursor;
    if (isExplained(word) || !word.candidates || !element.isConnected) return;
    const reply = await store.pages.get(`words/${word.start}`).catch(() => null);
    if (!reply) return;
    const rules = new Map(reply.candidates.map(({ form, rules }) => [form, rules]));
    explained = { ...reply, document: word.document, rules };
    if (isExplained(cursor.word)) draw();
  });

  function otherBoundaries(word) {
    const { alternative, end } = word;
    const joins = alternative.end > end;
    const act = () => (joins ? steps.join(alternative.end) : steps.split(word, alternative.at));
    const reading = h("span.script", {}, alternative.normalized);
    const label = t(joins ? "tool.join" : "tool.split");
    return h(
      "p.remark",
      {},
      h("span", {}, `${t("word.alternative")} `, reading),
      button(label, act),
    );
  }

  function draw() {
    const { word } = cursor;
    const remark = (label, text, look = "") =>
      h(`p.remark${look}`, {}, h("span", {}, `${label} `, h("span.script", {}, text)));
    const rules = isExplained(word) ? explained.rules : undefined;
    fill(
      element,
      h(
        "div.word-head",
        {},
        h("h2.script", { lang: "hu" }, oneLine(word.original)),
        word.annotator && h("small", {}, word.annotator),
        stateBadge(word),
      ),
      word.note != null && remark(`⚑ ${t("state.flagged")}`, word.note, ".note"),
      word.source != null && remark(t("word.source"), oneLine(word.source)),
      analyses(word, isExplained(word) && explained.words),
      word.alternative && otherBoundaries(word),
      word.candidates ? candidateList(word, { onpick, rules }) : h("p.hint", {}, t("loading")),
    );
  }

  cursor.addEventListener("change", () => {
    // Drawing the same again would take a candidate from under a click.
    if (drawn === (drawn = JSON.stringify(cursor.word))) return;
    draw();
    explainSoon();
  });
  return element;
}
