// Every command with its keys: the one table behind the keyboard, the toolbar and the help.
// None uses Alt, which types letters on many keyboards.

import { dialog } from "../dialogs.js";
import { h } from "../dom.js";
import { askExport } from "../export.js";
import { t } from "../i18n.js";
import { focusQuestion } from "../notices.js";
import { legend } from "../words.js";
import { askAccept, askNote, askSplit, askTranscription } from "./asks.js";
import { showConcordance } from "./concordance.js";
import { imitate, isCharacter, keyLabel, keyName } from "./keys.js";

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
    else cursor.typeahead.refuse(t("pick.none", { digit }));
  }

  function confirmLine() {
    const { word } = cursor;
    const line = store.pages.words(word.page).filter((other) => other.line === word.line);
    const words = line.length > LONGEST_LINE_WORDS ? reader.rowOf(word) : line;
    steps.confirm(words);
    advance(words.at(-1));
  }

  function applyToAll() {
    steps.applyToAll(cursor.word, cursor.form);
    advance();
  }

  function doubtful(direction) {
    if (panel.review.isOpen && direction > 0) panel.review.advance();
    else cursor.stepToDoubtful(direction);
  }

  function escape() {
    if (cursor.editing) cursor.reset();
    else if (!focusQuestion()) panel.focus();
  }

  const undo = () => (cursor.isDirty ? cursor.reset() : steps.revert("undo"));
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
      accept: { keys: [], run: () => askAccept(store.pages, steps) },
      export: {
        keys: ["Ctrl+S"],
        editing: true,
        anywhere: true,
        run: () => askExport(store.pages.summary),
      },
      help: { keys: ["?", "F1"], anywhere: true, run: () => showHelp(table) },
    },
  };
  const all = Object.assign({}, ...Object.values(table));

  function run(name, key) {
    if (!all[name].own) cursor.isDirty ? steps.choose(cursor.form) : cursor.reset();
    all[name].run(key);
  }

  /** Returns whether the key was a command. If not, it is the browser's to handle. */
  function handle(key, target) {
    if (document.querySelector("dialog[open]") || !cursor.word) return false;
    const name = Object.keys(all).find((name) => all[name].keys.includes(key));
    // After a click on nothing in particular, the keyboard is still the editor's.
    if (target === document.body && (name || isCharacter(key) || key === "Backspace")) {
      cursor.focus();
      target = cursor.input;
    }
    if (target !== cursor.input) {
      const inField = target.matches("input, textarea");
      if (key === "Escape") cursor.focus();
      if (!all[name]?.anywhere || (inField && !["search", "export"].includes(name))) return false;
    } else if (cursor.editing) {
      if (!all[name]?.editing) return false;
    } else if (!name) {
      // Most slips are in the ending, so Backspace takes one letter, not the selected word.
      if (key === "Backspace" || key === "Home") cursor.edit(key === "Home" ? 0 : undefined);
      else if (isCharacter(key)) cursor.input.select();
      return false;
    }
    run(name, key);
    return true;
  }

  function onkeydown(event) {
    if (!event.isComposing && handle(keyName(event), event.target)) event.preventDefault();
  }

  /** A key that was held while the cursor was on its way. */
  function press(key) {
    if (!handle(key, document.activeElement)) imitate(key, document.activeElement);
  }

  function click(name) {
    const [key] = all[name].keys;
    if (!(key && cursor.typeahead.take(key)) && cursor.word) run(name);
  }

  const hint = (name) =>
    [t(`command.${name}`), ...all[name].keys.slice(0, 1).map(keyLabel)].join(" · ");
  return { click, onkeydown, press, hint, choose };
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
