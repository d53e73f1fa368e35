// The review queue. While it is open, each decision leads to the next word in the queue.

import { persistently, request } from "../api.js";
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { located, occurrenceButton } from "../lists/occurrences.js";
import { outbox } from "../outbox.js";
import { sleep, throttled } from "../timing.js";
import { isSame } from "../words.js";

const LOADED = 40;
const SHOWN = 20;
/** So many keep their order when the queue is ranked anew, since typing may run ahead to them. */
const STEADY = 10;
const PREFETCHED = 3;
const RESTS_PER_LOAD = 4;

const idOf = ({ document, start }) => `${document}:${start}`;
const isUndecided = ({ status, note }) => status === "suggested" && note == null;

export class Review {
  isOpen = false;
  #items = [];
  /** The words that the annotator has passed over on this visit, and those decided. */
  #skipped = new Set();
  #decided = new Set();
  /** Spellings that were applied to all. A reply that is on its way may still list them. */
  #applied = new Set();
  #loading = null;
  /** Ranking a large collection takes seconds, so a long queue is not ranked anew before this. */
  #restsUntil = 0;
  #loadSoon = throttled(2000, () => {
    const isDue = Date.now() > this.#restsUntil || this.#remaining().length < SHOWN;
    if (this.isOpen && isDue) this.#load().catch(() => {});
  });

  constructor(store, cursor, signal) {
    Object.assign(this, { store, cursor, list: h("div") });
    this.element = h("div", {}, h("p.hint", {}, t("review.intro")), this.list);
    outbox.addEventListener("added", ({ detail }) => this.#note(detail.entry), { signal });
    store.on("revision", this.#loadSoon);
    store.on("scope", () => this.isOpen && this.open());
    cursor.addEventListener("move", () => this.isOpen && this.#draw());
  }

  open() {
    this.isOpen = true;
    this.#items = [];
    this.#loading = null;
    for (const set of [this.#skipped, this.#decided, this.#applied]) set.clear();
    fill(this.list, h("p.hint", {}, t("loading")));
    this.cursor.focus();
    this.cursor.jump((isWanted) => this.#next(isWanted));
  }

  close() {
    if (this.isOpen) this.cursor.typeahead.cancel();
    this.isOpen = false;
  }

  /** Leaves the cursor's word behind, decided or not. */
  advance() {
    const id = idOf(this.cursor.word);
    if (!this.#decided.has(id)) this.#skipped.add(id);
    this.cursor.jump((isWanted) => this.#next(isWanted));
  }

  /** The queue is empty only if the server says so after it has every step. */
  async #next(isWanted) {
    while (!this.#remaining().length && isWanted()) {
      const isFinal = !outbox.waiting.length && !this.#loading;
      await persistently(() => this.#load(), isWanted);
      if (this.#remaining().length) break;
      if (isFinal) throw new Error(t("review.done"));
      await sleep(200);
    }
    return this.#remaining()[0].word;
  }

  #note({ step, patch }) {
    for (const word of patch) this.#decided[isUndecided(word) ? "delete" : "add"](idOf(word));
    if (step.action === "apply" && !step.words) this.#applied.add(patch[0].spelling);
    if (this.isOpen) this.#draw();
  }

  /** Held keys were typed for the list as it stood, whatever others have decided since. */
  #remaining() {
    const isFrozen = this.cursor.typeahead.hasKeys;
    return this.#items.filter(
      ({ word }) =>
        !this.#decided.has(idOf(word)) &&
        !this.#skipped.has(idOf(word)) &&
        !this.#applied.has(word.spelling) &&
        (isFrozen || isUndecided(this.store.latest(word))),
    );
  }

  #load() {
    if (this.#loading) return this.#loading;
    const settled = outbox.waiting.length ? [] : [...this.#applied];
    const query = { limit: Math.min(500, LOADED + this.#skipped.size) };
    const [path, begun] = [`${this.store.path()}/queue`, Date.now()];
    const loading = request("GET", path, { query, timeout: 120_000 })
      .then((items) => {
        if (this.#loading !== loading) return;
        this.#restsUntil = Date.now() + RESTS_PER_LOAD * (Date.now() - begun);
        const kept = this.#remaining().slice(0, this.cursor.typeahead.hasKeys ? Infinity : STEADY);
        const isNew = ({ word }) => !kept.some((item) => item.word.spelling === word.spelling);
        this.#items = [...kept, ...items.map(located).filter(isNew)];
        for (const spelling of settled) this.#applied.delete(spelling);
        this.#draw();
      })
      .finally(() => this.#loading === loading && (this.#loading = null));
    return (this.#loading = loading);
  }

  #draw() {
    const { store, cursor } = this;
    const items = this.#remaining().slice(0, SHOWN);
    if (items.length < SHOWN && this.#items.length >= LOADED) this.#loadSoon();
    for (const { word } of items.slice(0, PREFETCHED)) {
      store.open(word.document).then(
        (pages) => pages.glance(word.page),
        () => {},
      );
    }
    const row = (item) => {
      const gain = Math.round(10 * item.gain) / 10;
      const remark = t("review.item", { count: item.unchecked, gain });
      const shown = { ...item, word: store.latest(item.word) };
      const element = occurrenceButton(shown, () => cursor.jump(item.word), remark);
      element.classList.toggle("current", isSame(item.word, cursor.word));
      return element;
    };
    // Only the cursor's own request can tell that the queue is empty.
    fill(this.list, h("ol.occurrences", {}, items.map(row)));
  }
}
