// The word being decided, and the text box that edits it in place.
//
// The cursor is a place, and its word is whatever the store has there. Only typed text remembers
// the word that it was begun on, so that saving it notices a change that was made meanwhile.

import { persistently } from "../api.js";
import { t } from "../i18n.js";
import { notify } from "../notices.js";
import { isPunctuation, oneLine, printable, stateOf } from "../words.js";

const isWord = (word) => !isPunctuation(word);

/** Events: `move`, `change` when its word may differ, and `leave` before typed text is lost. */
export class Cursor extends EventTarget {
  #place = null;
  #typedOn = null;

  constructor(store, reader, typeahead) {
    super();
    Object.assign(this, { store, reader, typeahead, input: reader.editor });
    const { input } = this;
    for (const name of ["compositionstart", "pointerdown", "input"]) {
      input.addEventListener(name, () => typeahead.isActive || this.#beginTyping());
    }
    input.addEventListener("input", () => {
      if (!this.editing) return;
      this.#draw();
      reader.reveal(this.word);
    });
    input.addEventListener("focus", () => this.editing || input.select());
    store.on("words", () => this.#place && this.#draw());
  }

  get word() {
    return this.#typedOn ?? (this.#place && (this.store.pages.current(this.#place) ?? this.#place));
  }

  /** Whether keys go to the text, as after typing or F2, and not to the shortcuts. */
  get editing() {
    return this.#typedOn !== null;
  }

  get form() {
    return this.editing ? printable(this.input.value).normalize() : oneLine(this.word.normalized);
  }

  get isDirty() {
    return this.editing && this.input.value !== oneLine(this.word.normalized);
  }

  focus() {
    this.input.focus({ preventScroll: true });
  }

  /** Drops any typed text. */
  reset() {
    this.#typedOn = null;
    this.#draw();
    if (document.activeElement === this.input) this.input.select();
  }

  edit(caret = this.input.value.length) {
    this.#beginTyping();
    this.input.setSelectionRange(caret, caret);
  }

  /** Goes to a word that the annotator has just seen, at once if its page is loaded. */
  go(place) {
    const word = place.document === this.store.pages.id && this.store.pages.current(place);
    if (!word) return this.jump(place);
    this.typeahead.cancel();
    this.#arrive(word);
  }

  /**
   * Goes to a word anywhere in the collection, once its page has learned from the latest step.
   * `place` may be a function that resolves to one, or throws the reason why there is none.
   */
  jump(place) {
    this.#leave();
    const load = async (isWanted) => {
      const { document, start } = typeof place === "function" ? await place(isWanted) : place;
      const pages = await persistently(() => this.store.open(document), isWanted);
      const number = pages.pageAt(start);
      // A word that was joined over a page's end is on the page before.
      for (const page of [number, number - 1].filter(Boolean)) {
        await pages.ready(page, isWanted);
        const words = pages.words(page) ?? [];
        if (words[0]?.start <= start || page === 1) break;
      }
      const near = [number - 1, number].flatMap((page) => pages.words(page) ?? []);
      return { pages, word: near.find((word) => word.end > start) ?? near.at(-1) };
    };
    return this.typeahead.during(load, ({ pages, word }) => {
      this.#leave();
      this.#typedOn = null;
      this.#place = word;
      this.store.show(pages);
      this.#arrive(word);
    });
  }

  goToPage(number) {
    const numbers = this.#pagesFrom(number, number < this.word.page ? -1 : 1);
    this.#search(numbers, (words) => words.find(isWord) ?? words[0]);
  }

  /** Goes to the next (1) or previous (-1) word. Past the last, typing has no word to go to. */
  step(direction, from = this.word) {
    const stop = () => direction > 0 && this.typeahead.refuse(t("text.end"));
    this.#seek(this.#pagesFrom(from.page, direction), from, direction, isWord, stop);
  }

  stepToDoubtful(direction) {
    const { pages } = this.store;
    const isDoubtful = (word) => stateOf(word) === "doubtful";
    const numbers = this.#pagesFrom(this.word.page, direction).filter(
      (number) =>
        pages.words(number)?.some(isDoubtful) ?? pages.outline[number - 1].progress.doubtful,
    );
    this.#seek(numbers, this.word, direction, isDoubtful, () => {
      if (direction > 0) this.typeahead.refuse(t("doubtful.none"));
      else notify(t("doubtful.none"));
    });
  }

  stepAcross(direction) {
    const word = this.reader.across(this.word, direction);
    if (word) this.go(word);
  }

  #pagesFrom(number, direction) {
    const all = this.store.pages.outline.map((page) => page.number);
    return direction > 0 ? all.slice(Math.max(0, number - 1)) : all.slice(0, number).reverse();
  }

  #seek(numbers, from, direction, isWanted, onnone) {
    const fits = (word) => direction * (word.start - from.start) > 0 && isWanted(word);
    const find = (words) => (direction > 0 ? words.find(fits) : words.findLast(fits));
    this.#search(numbers, find, onnone);
  }

  /** Moves to the first word that `find` picks. Through pages that are ready it does so at once. */
  #search(numbers, find, onnone) {
    const { pages } = this.store;
    this.#leave();
    for (const [index, number] of numbers.entries()) {
      if (number !== this.word.page && !pages.isReady(number)) {
        const load = async (isWanted) => {
          for (const later of numbers.slice(index)) {
            await pages.ready(later, isWanted);
            const word = isWanted() && find(pages.words(later));
            if (word || !isWanted()) return word;
          }
        };
        return this.typeahead.during(load, (word) => (word ? this.#arrive(word) : onnone?.()));
      }
      const word = find(pages.words(number));
      if (word) return this.go(word);
    }
    onnone?.();
  }

  #leave() {
    if (this.isDirty) this.dispatchEvent(new Event("leave"));
  }

  #arrive(word) {
    this.#leave();
    this.#place = word;
    this.reset();
    this.reader.reveal(word);
    this.dispatchEvent(new Event("move"));
  }

  #beginTyping() {
    this.#typedOn = this.word;
    this.input.classList.add("editing");
  }

  #draw() {
    const { word, input } = this;
    const shown = oneLine(word.normalized);
    if (!this.editing && input.value !== shown && !this.typeahead.isComposing) {
      input.value = shown;
      if (document.activeElement === input) input.select();
    }
    input.classList.toggle("editing", this.editing);
    const state = t(`state.${stateOf(word)}`);
    input.setAttribute("aria-label", t("editor", { original: word.original, state }));
    this.reader.pin(this.editing ? { ...word, normalized: input.value } : word);
    this.dispatchEvent(new Event("change"));
  }
}
