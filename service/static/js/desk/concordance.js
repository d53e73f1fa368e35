// Every occurrence of the cursor's spelling, to decide them in one step.

import { dialog, textInput } from "../dialogs.js";
import { button, field, h } from "../dom.js";
import { t } from "../i18n.js";
import { report } from "../notices.js";
import { outbox } from "../outbox.js";
import { isChecked, oneLine, tile } from "../words.js";
import { locus } from "./occurrences.js";

const BATCH = 100;

export async function showConcordance(store, cursor, steps) {
  const { word } = cursor;
  const rows = [];
  const form = textInput({ class: "script", value: cursor.form, autofocus: true, maxlength: 200 });
  const table = h("tbody", { onchange: count, onkeydown: moveBetweenRows });
  const summary = h("p.hint", { role: "status" }, t("loading"));
  const more = button(t("more"), load);
  const toAll = h("button.primary", {}, t("concordance.all"));
  const toTicked = h("button", { disabled: true }, t("concordance.ticked", { count: 0 }));
  const tickAll = h("input", {
    type: "checkbox",
    "aria-label": t("concordance.tickAll"),
    onchange: () => {
      for (const { box } of rows) if (!box.disabled) box.checked = tickAll.checked;
      count();
    },
  });
  const ticked = () => rows.filter(({ box }) => box.checked).map((row) => row.word);

  function count() {
    const starts = new Set([word, ...ticked()].map(({ start }) => start));
    toTicked.disabled = false;
    toTicked.textContent = t("concordance.ticked", { count: starts.size });
    toTicked.classList.toggle("primary", starts.size > 1);
    toAll.classList.toggle("primary", starts.size === 1);
  }

  // Once others are ticked, Enter must not reach the ones that were left out.
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || toAll.matches(".primary")) return;
    event.preventDefault();
    toTicked.click();
  });

  function moveBetweenRows(event) {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter") toTicked.click();
    else if (move) {
      const boxes = [...table.querySelectorAll("input:enabled")];
      boxes[boxes.indexOf(event.target) + move]?.focus();
    } else return;
    event.preventDefault();
  }

  function row(occurrence) {
    const own = occurrence.word.start === word.start;
    const label = `${locus(occurrence)}: ${occurrence.before} ${occurrence.word.original} ${occurrence.after}`;
    const box = h("input", { type: "checkbox", checked: own, disabled: own, "aria-label": label });
    rows.push({ word: occurrence.word, box });
    return h(
      "tr",
      {
        class: isChecked(occurrence.word) && "checked",
        onclick: (event) => event.target === box || box.click(),
      },
      h("td", {}, box),
      h("td.locus", {}, locus(occurrence)),
      h("td.before.script", {}, h("span", {}, occurrence.before)),
      h("td.key", {}, tile(occurrence.word)),
      h("td.after.script", {}, h("span", {}, occurrence.after)),
    );
  }

  async function load() {
    more.hidden = true;
    try {
      await outbox.emptied();
      const query = { spelling: word.original, after: rows.at(-1)?.word.start, limit: BATCH };
      const { total, unchecked, occurrences } = await store.get("words", query);
      table.append(...occurrences.map(row));
      summary.textContent = t("concordance.summary", { count: total, unchecked });
      more.hidden = rows.length >= total;
      count();
    } catch (error) {
      more.hidden = false;
      report(error);
    }
  }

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
      h("div.choice", {}, field(t("concordance.form"), form), choices),
      summary,
      h("div.table", {}, h("table", {}, head, table), more),
    ],
    submit: toAll,
    extra: toTicked,
    result: (submitter) => ({ others: submitter === toTicked ? ticked() : undefined }),
  });
  form.select();
  const chosen = await answer;
  if (chosen) steps.applyToAll(form.value.trim().normalize(), chosen.others);
}
