// Every command with its keys: the one table behind the keyboard, the toolbar and the help.
//
// Keys are matched by the character that they type, not by their position, so they are the same
// on Hungarian and English layouts. None uses Alt, which types letters on many keyboards.

import { dialog } from "../dialogs.js";
import { h } from "../dom.js";
import { t } from "../i18n.js";
import { focusQuestion, notify } from "../notices.js";
import { legend } from "../words.js";
import { askAccept, askExport, askNote, askSplit, askTranscription } from "./asks.js";
import { showConcordance } from "./concordance.js";

/** A longer line is a paragraph, of which only the row in sight may be confirmed in one go. */
const LONGEST_LINE_WORDS = 30;
const DIGITS = [..."123456789"];

/**
 * `editing` commands also work in the middle of typing. `own` ones see to the typed text; before
 * any other, it is saved. `anywhere` ones work outside the text too.
 */
export function commands({ store, reader, cursor, steps, panel }) {
  const advance = (from) => (panel.review.isOpen ? panel.review.advance() : cursor.step(1, from));

  function choose(form) {
    steps.choose(form);
    advance();
  }

  function pick(digit) {
    const candidate = cursor.word.candidates?.[digit - 1];
    if (candidate) choose(candidate.form);
  }

  function confirmLine() {
    const { word } = cursor;
    const line = store.words(word.page).filter((other) => other.line === word.line);
    const words = line.length > LONGEST_LINE_WORDS ? reader.rowOf(word) : line;
    steps.confirm(words, cursor.form);
    advance(words.at(-1));
  }

  function applyToAll() {
    steps.applyToAll(cursor.form);
    advance();
  }

  async function doubtful(direction) {
    if (panel.review.isOpen && direction > 0) panel.review.skip();
    else if (!(await cursor.stepToDoubtful(direction))) notify(t("doubtful.none"));
  }

  function escape() {
    if (cursor.editing) cursor.hold(cursor.word);
    else if (!focusQuestion()) panel.focus();
  }

  const undo = () => (cursor.isDirty ? cursor.hold(cursor.word) : steps.revert("undo"));
  const turn = (pages) => cursor.goToPage(cursor.word.page + pages);
  const typed = { editing: true, own: true };
  const table = {
    deciding: {
      confirm: { keys: ["Enter"], ...typed, run: () => choose(cursor.form) },
      pick: { keys: DIGITS, shown: ["1–9"], run: pick },
      edit: { keys: ["F2", "End"], run: () => cursor.edit() },
      escape: { keys: ["Escape"], ...typed, run: escape },
      line: { keys: ["Shift+Enter"], ...typed, run: confirmLine },
      all: { keys: ["Ctrl+Enter"], ...typed, run: applyToAll },
      undo: { keys: ["Ctrl+Z"], ...typed, anywhere: true, run: undo },
      redo: { keys: ["Ctrl+Y", "Ctrl+Shift+Z"], anywhere: true, run: () => steps.revert("redo") },
    },
    moving: {
      next: { keys: ["ArrowRight", " "], run: () => cursor.step(1) },
      previous: { keys: ["ArrowLeft"], run: () => cursor.step(-1) },
      down: { keys: ["ArrowDown"], editing: true, run: () => cursor.stepAcross(1) },
      up: { keys: ["ArrowUp"], editing: true, run: () => cursor.stepAcross(-1) },
      doubtful: { keys: ["Tab"], editing: true, run: () => doubtful(1) },
      doubtfulBefore: { keys: ["Shift+Tab"], editing: true, run: () => doubtful(-1) },
      nextPage: { keys: ["PageDown"], editing: true, run: () => turn(1) },
      previousPage: { keys: ["PageUp"], editing: true, run: () => turn(-1) },
    },
    changing: {
      join: { keys: ["+"], run: () => steps.join() },
      split: { keys: ["/"], run: () => askSplit(cursor.word, steps) },
      flag: { keys: ["!"], run: () => askNote(cursor.word, steps) },
      transcribe: { keys: ['"'], run: () => askTranscription(cursor.word, steps) },
    },
    document: {
      concordance: { keys: ["="], own: true, run: () => showConcordance(store, cursor, steps) },
      review: { keys: ["%"], run: () => panel.show(panel.review.isOpen ? "word" : "review") },
      search: { keys: ["Ctrl+F"], editing: true, anywhere: true, run: () => panel.show("search") },
      accept: { keys: [], run: () => askAccept(store, steps) },
      export: { keys: ["Ctrl+S"], editing: true, anywhere: true, run: () => askExport(store) },
      help: { keys: ["?", "F1"], anywhere: true, run: () => showHelp(table) },
    },
  };
  const all = Object.assign({}, ...Object.values(table));

  function run(name, key) {
    if (cursor.travelling) return;
    if (cursor.isDirty && !all[name].own) steps.choose(cursor.form);
    all[name].run(key);
  }

  function onkeydown(event) {
    if (event.isComposing || document.querySelector("dialog[open]")) return;
    const key = keyName(event);
    const name = Object.keys(all).find((name) => all[name].keys.includes(key));
    if (event.target !== cursor.input) {
      const inField = event.target.matches("input, textarea, select");
      if (key === "Escape") return cursor.focus();
      if (!all[name]?.anywhere || (inField && name !== "search")) return;
    } else if (cursor.editing) {
      if (!all[name]?.editing) return;
    } else if (key === "Backspace" || key === "Home") {
      // Most slips are in the ending, so Backspace takes one letter, not the selected word.
      return cursor.edit(key === "Home" ? 0 : undefined);
    } else if (!name) return;
    event.preventDefault();
    run(name, key);
  }

  const hint = (name) =>
    [t(`command.${name}`), ...all[name].keys.slice(0, 1).map(keyLabel)].join(" · ");
  return { run, onkeydown, hint, choose };
}

function keyName(event) {
  // Windows reports AltGr as Ctrl with Alt.
  const altGraph = event.getModifierState("AltGraph") || (event.ctrlKey && event.altKey);
  const control = (event.ctrlKey || event.metaKey) && !altGraph;
  const key = event.key ?? "";
  if (key.length === 1 && !control) return key;
  const modifiers = [control && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...modifiers.filter(Boolean), key.length === 1 ? key.toUpperCase() : key].join("+");
}

function keyLabel(key) {
  const arrows = { ArrowRight: "→", ArrowLeft: "←", ArrowUp: "↑", ArrowDown: "↓" };
  return { ...arrows, Escape: "Esc", " ": t("key.space") }[key] ?? key;
}

function showHelp(table) {
  const row = ([name, { keys, shown = keys }]) => [
    h(
      "dt",
      {},
      shown.map((key) => h("kbd", {}, keyLabel(key))),
    ),
    h("dd", {}, t(`command.${name}`)),
  ];
  const group = ([title, members]) => {
    const rows = Object.entries(members)
      .filter(([, { keys }]) => keys.length)
      .map(row);
    return h("section", {}, h("h3", {}, t(`help.${title}`)), h("dl.keys", {}, rows));
  };
  const states = [
    "suggested",
    "doubtful",
    "confirmed",
    "edited",
    "automatic",
    "flagged",
    "foreign",
  ];
  const body = [
    h("p.hint", {}, t("help.typing")),
    h("div.key-groups", {}, Object.entries(table).map(group)),
    legend(states),
  ];
  dialog({ title: t("command.help"), body, look: ".wide" });
}
