// The review queue. While it is open, each decision leads to the next word in the queue.

import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { notify } from "../notices.js";
import { outbox } from "../outbox.js";
import { debounced, turns } from "../timing.js";
import { occurrenceButton } from "./occurrences.js";

const SHOWN = 20;
const PREFETCHED = 3;

export class Review {
  isOpen = false;
  #items = [];
  /** The starts of the words that the annotator passed over on this visit. */
  #skipped = new Set();
  #turn = turns();

  constructor(store, cursor) {
    Object.assign(this, { store, cursor, list: h("div") });
    this.element = h("div", {}, h("p.hint", {}, t("review.intro")), this.list);
    store.on(
      "saved",
      debounced(400, () => this.isOpen && this.#load()),
    );
    cursor.addEventListener("move", () => this.isOpen && this.#draw());
  }

  open() {
    this.isOpen = true;
    this.#items = [];
    this.#skipped.clear();
    fill(this.list, h("p.hint", {}, t("loading")));
    this.cursor.focus();
    this.advance();
  }

  close() {
    this.isOpen = false;
  }

  skip() {
    this.#skipped.add(this.cursor.word.start);
    this.advance();
  }

  async advance() {
    const from = this.cursor.word.start;
    if (!this.#remaining().length) {
      await outbox.emptied();
      if (!(await this.#load()) || this.cursor.word.start !== from || this.cursor.editing) return;
    }
    const [next] = this.#remaining();
    if (next) this.cursor.go(next.word);
    else notify(t("review.done"));
  }

  /** The queue as last loaded, less what was decided or skipped since. */
  #remaining() {
    return this.#items.filter(({ word }) => {
      const { status, note } = this.store.current(word) ?? word;
      return status === "suggested" && note == null && !this.#skipped.has(word.start);
    });
  }

  /** Resolves to whether the queue is still wanted, and was loaded. */
  async #load() {
    const isLatest = this.#turn();
    try {
      const items = await this.store.get("queue", {
        limit: Math.min(200, SHOWN + this.#skipped.size),
      });
      if (isLatest()) this.#items = items;
      this.#draw();
      return this.isOpen;
    } catch (error) {
      fill(this.list, h("p.error", { role: "alert" }, error.message));
      return false;
    }
  }

  #draw() {
    const items = this.#remaining();
    for (const { word } of items.slice(0, PREFETCHED)) this.store.prefetch(word.page);
    const row = (item) => {
      const gain = Math.round(10 * item.gain) / 10;
      const remark = t("review.item", { count: item.unchecked, gain });
      const element = occurrenceButton(item, () => this.cursor.go(item.word), remark);
      element.classList.toggle("current", item.word.start === this.cursor.word.start);
      return element;
    };
    const empty = h("p.hint", {}, t("review.done"));
    fill(this.list, items.length ? h("ol.occurrences", {}, items.map(row)) : empty);
  }
}
