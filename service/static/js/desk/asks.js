// The questions that some commands put before they act.

import { request } from "../api.js";
import { askText, dialog, textInput } from "../dialogs.js";
import { field, h } from "../dom.js";
import { t } from "../i18n.js";
import { notify } from "../notices.js";
import { outbox } from "../outbox.js";
import { debounced, turns } from "../timing.js";
import { oneLine, printable } from "../words.js";

export async function askNote(word, steps) {
  const input = textInput({ value: word.note, autofocus: true, maxlength: 2000 });
  const remove = word.note != null && h("button", {}, t("flag.remove"));
  const answer = await dialog({
    title: `${t("tool.flag")}: ${oneLine(word.original)}`,
    body: field(t("flag.note"), input),
    submit: t("save"),
    extra: remove,
    result: (submitter) => ({ note: submitter === remove ? null : printable(input.value) }),
  });
  if (answer && answer.note !== word.note) steps.flag(word, answer.note);
}

export async function askTranscription(word, steps) {
  const original = await askText({
    title: t("command.transcribe"),
    label: t("transcribe.label"),
    hint: t("transcribe.hint", { source: oneLine(word.source ?? word.original) }),
    value: oneLine(word.original),
    class: "script",
    maxlength: 200,
  });
  if (original && original !== oneLine(word.original)) steps.transcribe(word, original);
}

/** The index of the letter to cut after: near the suggestion's space, or else in the middle. */
function likelyCut(letters, suggestion) {
  const space = suggestion.indexOf(" ");
  const expected = letters.length * (space > 0 ? space / (suggestion.length - 1) : 0.5);
  const base = (letter) => letter.normalize("NFKD")[0].toLowerCase();
  const initial = space > 0 && base(suggestion.slice(space).trim() || " ");
  const costs = letters
    .slice(1)
    .map((next, index) => Math.abs(index + 1 - expected) + (base(next) === initial ? 0 : 2));
  return costs.indexOf(Math.min(...costs));
}

/** A word with one space in it splits there. Otherwise the annotator picks the place. */
export async function askSplit(word, steps) {
  const letters = word.original.match(/\S\p{M}*\s*/gu);
  const cuts = letters.slice(1).map((_, index) => [...letters.slice(0, index + 1).join("")].length);
  const spaces = cuts.filter((_, index) => /\s$/.test(letters[index]));
  if (!cuts.length || word.end - word.start < 2) return notify(t("split.short"));
  if (spaces.length === 1) return steps.split(word, spaces[0]);

  const likely = spaces[0] ?? cuts[likelyCut(letters, word.normalized)];
  const place = (at, index) =>
    h("input", {
      type: "radio",
      name: "at",
      value: at,
      checked: at === likely,
      autofocus: at === likely,
      "aria-label": `${letters.slice(0, index + 1).join("")} | ${letters.slice(index + 1).join("")}`,
    });
  const row = h(
    "div.split.script",
    { role: "radiogroup", "aria-label": t("command.split") },
    letters.map((letter, index) => [
      h("span", {}, letter),
      index < cuts.length && place(cuts[index], index),
    ]),
  );
  const at = await dialog({
    title: t("command.split"),
    body: [row, h("p.hint", {}, t("split.hint"))],
    submit: t("tool.split"),
    result: () => Number(row.querySelector(":checked").value),
  });
  if (at) steps.split(word, at);
}

export async function askAccept(pages, steps) {
  const turn = turns();
  const preview = h("p", { role: "status" }, t("loading"));
  const refreshed = outbox.emptied().then(() => request("POST", `documents/${pages.id}/refresh`));
  const limits = { min: 1, max: 100, step: 0.1, required: true };
  const input = h("input", { type: "number", value: 98, autofocus: true, ...limits });
  const confidence = () => Math.round(10 * input.valueAsNumber) / 1000;

  async function count() {
    const isLatest = turn();
    if (!input.validity.valid) return;
    try {
      await refreshed;
      const { total } = await pages.get("words", { acceptable_at: confidence(), limit: 0 });
      if (isLatest()) preview.textContent = t("accept.preview", { count: total });
    } catch (error) {
      preview.textContent = error.message;
    }
  }

  input.addEventListener("input", debounced(200, count));
  count();
  const chosen = await dialog({
    title: t("command.accept"),
    body: [field(t("accept.label"), input, t("accept.hint")), preview],
    submit: t("accept.submit"),
    result: confidence,
  });
  if (chosen) steps.accept(chosen);
}
