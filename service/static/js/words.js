// How words and their candidates are drawn, on the front page and in a document alike.

import { h, meter } from "./dom.js";
import { percent, t } from "./i18n.js";

export const isChecked = (word) => word.status === "confirmed" || word.status === "edited";
export const isPunctuation = (word) => word.kind === "punctuation";
/** Whether a step that decides many words at once may take this one. */
export const isOpen = (word) => !isChecked(word) && word.note == null;
export const uploaded = (word) => word.source ?? word.original;
export const isSame = (a, b) => a.document === b.document && a.start === b.start;
export const overlaps = (a, b) => a.document === b.document && a.start < b.end && b.start < a.end;

/** How a step names a word: by what was seen of it, so only a real disagreement is a conflict. */
export function reference(word) {
  const { start, end, revision, original, note } = word;
  const state = { end, original, note, form: isChecked(word) ? word.normalized : null };
  return { start, revision, state };
}

/** Pasted text may hold tabs and control characters, which no form, note or name does. */
export const printable = (text) =>
  text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .toWellFormed();

/** One of suggested, doubtful, foreign, automatic, confirmed and edited. */
export function stateOf(word) {
  if (word.status && word.status !== "suggested") return word.status;
  return word.doubtful ? "doubtful" : word.foreign ? "foreign" : "suggested";
}

/** A word broken over a line end is drawn on one line. */
export const oneLine = (text) => text.replace(/\s*\n\s*/g, " ");

/** Original above normalized. */
export function tile(word, tag = "span") {
  const state = stateOf(word);
  return h(
    `${tag}.word`,
    {
      "data-start": word.start,
      "data-state": isPunctuation(word) && !isChecked(word) ? "punctuation" : state,
      "data-flagged": word.note != null,
      "data-corrected": word.source != null,
      title: word.note,
    },
    h("span.original", {}, oneLine(word.original)),
    h("span.normalized", {}, word.normalized),
  );
}

export function stateBadge(word) {
  const state = stateOf(word);
  return h("span.badge", { "data-state": state }, t(`state.${state}`));
}

export function legend(states) {
  const sample = (state) =>
    h(
      "li.word",
      { "data-state": state, "data-flagged": state === "flagged" },
      h("span.normalized", {}, t(`state.${state}`)),
    );
  return h("ul.legend", { "aria-label": t("legend") }, states.map(sample));
}

/** `rules` maps forms to their rules, if the candidates do not bring their own. */
export function candidateList(word, { onpick, rules = new Map() }) {
  const row = (candidate, index) =>
    h(
      "li",
      {},
      h(
        "button.candidate",
        {
          type: "button",
          "aria-pressed": String(candidate.form === word.normalized),
          onclick: () => onpick(candidate.form),
        },
        h("kbd", {}, String(index + 1)),
        h("span.form.script", {}, candidate.form),
        verdict(candidate),
        h("span.chance", {}, percent(candidate.probability)),
        meter({ chance: candidate.probability }),
        h("span.rules", {}, (candidate.rules ?? rules.get(candidate.form) ?? []).map(rule)),
      ),
    );
  return h("ol.candidates", { "aria-label": t("candidates") }, word.candidates.map(row));
}

function verdict({ known, analysis }) {
  if (known == null) return h("span.verdict");
  if (!known) return h("span.verdict", {}, `✗ ${t("verdict.unknown")}`);
  return h(
    "span.verdict.known",
    { title: analysis ?? t("verdict.known") },
    `✓ ${analysis ?? t("verdict.known")}`,
  );
}

function rule({ modern, original, probability }) {
  const letters = (side) =>
    side
      .replace(/^\^|\$$/g, "")
      .replaceAll(" ", "␣")
      .normalize() || "∅";
  const [old, present] = [letters(original), letters(modern)];
  const title = t("rule", { modern, original, chance: percent(probability) });
  if (old === present) return h("span.rule.same", { title }, old);
  return h("span.rule", { title }, `${old} → ${present}`, h("small", {}, percent(probability)));
}
