// Every occurrence of the cursor's spelling, to decide them in one step.

import { request } from "../api.js";
import { dialog, textInput } from "../dialogs.js";
import { button, field, fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { fullLocus, located, locus } from "../lists/occurrences.js";
import { outbox } from "../outbox.js";
import { turns } from "../timing.js";
import { isChecked, isSame, oneLine, printable, tile } from "../words.js";
import { scopeChoice } from "./scope.js";

const BATCH = 100;

export async function showConcordance(store, cursor, steps) {
  const { word } = cursor;
  const rows = [];
  const turn = turns();
  const form = textInput({ class: "script", value: cursor.form, autofocus: true, maxlength: 200 });
  const table = h("tbody", { onkeydown: moveBetweenRows });
  const summary = h("p.hint", { role: "status" }, t("loading"));
  const more = button(t("more"), load);
  const toAll = h("button.primary", {}, t("concordance.all"));
  const toTicked = h("button", { disabled: true }, t("concordance.ticked", { count: 0 }));
  const tickAll = h("input", {
    type: "checkbox",
    "aria-label": t("concordance.tickAll"),
    onchange: () => {
      for (const { box, word: other } of rows) {
        if (!box.disabled) box.checked = tickAll.checked && other.note == null;
      }
    },
  });
  const ticked = () => rows.filter(({ box }) => box.checked).map((row) => row.word);

  function count() {
    const others = ticked().filter((other) => !isSame(other, word));
    toTicked.disabled = false;
    toTicked.textContent = t("concordance.ticked", { count: others.length + 1 });
  }

  /** Once the annotator has turned to the boxes, Enter must not reach the words left out. */
  function preferTicked() {
    toTicked.classList.add("primary");
    toAll.classList.remove("primary");
    count();
  }

  function moveBetweenRows(event) {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!move) return;
    const boxes = [...table.querySelectorAll("input:enabled")];
    boxes[boxes.indexOf(event.target) + move]?.focus();
    event.preventDefault();
  }

  function row(occurrence) {
    const own = isSame(occurrence.word, word);
    const place = (store.scope === "document" ? locus : fullLocus)(occurrence);
    const label = `${place}: ${occurrence.before} ${occurrence.word.original} ${occurrence.after}`;
    const box = h("input", { type: "checkbox", checked: own, disabled: own, "aria-label": label });
    rows.push({ word: occurrence.word, box });
    return h(
      "tr",
      {
        class: isChecked(occurrence.word) && "checked",
        onclick: (event) => event.target === box || box.click(),
      },
      h("td", {}, box),
      h("td.locus", {}, place),
      h("td.before.script", {}, h("span", {}, occurrence.before)),
      h("td.key", {}, tile(occurrence.word)),
      h("td.after.script", {}, h("span", {}, occurrence.after)),
    );
  }

  async function load() {
    const isLatest = turn();
    more.hidden = true;
    try {
      await outbox.emptied();
      const last = rows.at(-1)?.word;
      const after = { after: last?.start, after_document: last?.document };
      const query = { spelling: word.original, ...after, limit: BATCH };
      const reply = await request("GET", `${store.path()}/words`, { query });
      if (!isLatest()) return;
      const { total, unchecked, occurrences } = reply;
      table.append(...occurrences.map(located).map(row));
      summary.textContent = t("concordance.summary", { count: total, unchecked });
      more.hidden = rows.length >= total;
      count();
    } catch (error) {
      more.hidden = false;
      summary.textContent = error.message;
    }
  }

  const scope = scopeChoice(store, () => {
    rows.length = 0;
    tickAll.checked = false;
    fill(table);
    load();
  });
  const heads = ["locus", "before", "word", "after"].map((name) =>
    h(`th.${name === "word" ? "key" : name}`, { scope: "col" }, t(`concordance.${name}`)),
  );
  const head = h("thead", {}, h("tr", {}, h("th", {}, tickAll), heads));
  const choices = (word.candidates ?? [])
    .slice(0, 5)
    .map((candidate) => button(candidate.form, () => (form.value = candidate.form), ".script"));
  load();
  const answer = dialog({
    title: `${t("tool.concordance")}: ${oneLine(word.original)}`,
    look: ".wide.concordance",
    body: [
      h("div.choice", {}, field(t("concordance.form"), form), choices, scope),
      summary,
      h(
        "div.table",
        {},
        h("table", { onchange: preferTicked, onfocusin: preferTicked }, head, table),
        more,
      ),
    ],
    submit: toAll,
    extra: toTicked,
    result: (submitter) => ({ others: submitter === toTicked ? ticked() : undefined }),
  });
  form.select();
  const chosen = await answer;
  if (chosen) steps.applyToAll(word, printable(form.value).normalize(), chosen.others);
}
