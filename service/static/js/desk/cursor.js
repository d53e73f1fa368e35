// The word being decided, and the text box that edits it in place.
//
// The cursor holds the word as it was on arrival. Fresh suggestions and other people's steps
// change the store but not this copy, so the annotator always decides what they see.

import { t } from "../i18n.js";
import { report } from "../notices.js";
import { turns } from "../timing.js";
import { isPunctuation, oneLine, stateOf } from "../words.js";

const isWord = (word) => !isPunctuation(word);

/** Events: `move` when `word` is replaced, and `leave` before typed text would be lost. */
export class Cursor extends EventTarget {
  word = null;
  /** Whether keys go to the text, as after typing or F2, and not to the shortcuts. */
  editing = false;
  /** Whether the cursor is waiting for a page, and so has no word to decide. */
  travelling = false;
  #turn = turns();

  constructor(store, reader) {
    super();
    Object.assign(this, { store, reader, input: reader.editor });
    const { input } = this;
    input.addEventListener("beforeinput", (event) => this.travelling && event.preventDefault());
    input.addEventListener("compositionstart", () => this.#setEditing(true));
    input.addEventListener("pointerup", () => this.#setEditing(true));
    input.addEventListener("focus", () => this.editing || input.select());
    input.addEventListener("input", () => {
      this.#setEditing(true);
      reader.pin({ ...this.word, normalized: input.value });
      reader.reveal(this.word);
    });
    store.on("words", () => this.#complete());
  }

  get form() {
    return this.input.value.trim().replace(/\s+/g, " ").normalize();
  }

  get isDirty() {
    return this.editing && this.input.value !== oneLine(this.word.normalized);
  }

  focus() {
    this.input.focus({ preventScroll: true });
  }

  /** Takes `word` as it is given, dropping any typed text. */
  hold(word) {
    this.word = word;
    this.input.value = oneLine(word.normalized);
    const state = t(`state.${stateOf(word)}`);
    this.input.setAttribute("aria-label", t("editor", { original: word.original, state }));
    this.#setEditing(false);
    if (document.activeElement === this.input) this.input.select();
    this.reader.pin(word);
    this.dispatchEvent(new Event("move"));
  }

  /** Takes the store's version of the word, unless the annotator has begun to type. */
  renew() {
    const word = this.store.current(this.word);
    if (word && !this.editing) this.hold(word);
  }

  edit(caret = this.input.value.length) {
    this.#setEditing(true);
    this.input.setSelectionRange(caret, caret);
  }

  /** Goes to the word at `start`, loading its page if need be. */
  go({ start, page = this.store.pageAt(start) }) {
    const find = (words) => words.find((word) => word.end > start) ?? words.at(-1);
    return this.#search([page], find);
  }

  goToPage(number) {
    const numbers = this.#pagesFrom(number, number < this.word?.page ? -1 : 1);
    return this.#search(numbers, (words) => words.find(isWord) ?? words[0]);
  }

  /** Goes to the next (1) or previous (-1) word. Resolves to whether there was one. */
  step(direction, from = this.word) {
    return this.#seek(this.#pagesFrom(from.page, direction), from, direction, isWord);
  }

  stepToDoubtful(direction) {
    const isDoubtful = (word) => stateOf(word) === "doubtful";
    const numbers = this.#pagesFrom(this.word.page, direction).filter(
      (number) => this.store.words(number) || this.store.outline[number - 1].progress.doubtful,
    );
    return this.#seek(numbers, this.word, direction, isDoubtful);
  }

  stepAcross(direction) {
    const word = this.reader.across(this.word, direction);
    if (word) this.go(word);
  }

  #pagesFrom(number, direction) {
    const all = this.store.outline.map((page) => page.number);
    return direction > 0 ? all.slice(Math.max(0, number - 1)) : all.slice(0, number).reverse();
  }

  #seek(numbers, from, direction, isWanted) {
    const fits = (word) => direction * (word.start - from.start) > 0 && isWanted(word);
    return this.#search(numbers, (words) =>
      direction > 0 ? words.find(fits) : words.findLast(fits),
    );
  }

  /** Moves to the first word that `find` picks. Through loaded pages it does so at once. */
  async #search(numbers, find) {
    const isLatest = this.#turn();
    try {
      for (const number of numbers) {
        if (!this.store.words(number)) {
          this.#leave();
          this.travelling = true;
          await this.store.load(number);
          if (!isLatest()) return true;
        }
        const word = find(this.store.words(number));
        if (word) {
          this.#leave();
          this.hold(this.store.current(word));
          this.reader.reveal(word);
          return true;
        }
      }
      return false;
    } catch (error) {
      report(error);
      return true;
    } finally {
      if (isLatest()) this.travelling = false;
    }
  }

  #leave() {
    if (this.isDirty) this.dispatchEvent(new Event("leave"));
  }

  /** Fills in what the word lacked on arrival: its candidates, or all of a re-cut word. */
  #complete() {
    const { word } = this;
    if (!word || word.candidates) return;
    const fresh = this.store.current(word);
    if (!fresh?.candidates || fresh.original !== word.original) return;
    if (word.provisional && !this.editing) return this.hold(fresh);
    this.word = { ...word, candidates: fresh.candidates };
    this.dispatchEvent(new Event("move"));
  }

  #setEditing(editing) {
    this.editing = editing;
    this.input.classList.toggle("editing", editing);
  }
}
