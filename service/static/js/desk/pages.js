// One document's pages as the server sent them, seen through the steps still in the outbox.
// This is the only copy of a word that the text, the cursor and the panel draw.

import { persistently, request } from "../api.js";
import { outbox } from "../outbox.js";
import { sleep } from "../timing.js";
import { overlaps } from "../words.js";

const MOST_PAGES_KEPT = 40;
/** How long the cursor waits for fresh suggestions before it makes do with the stored ones. */
const PATIENCE_MILLISECONDS = 1500;

export class Pages {
  #pages = new Map();
  #loading = new Map();
  #views = new Map();
  /** The revision of this tab's last saved step. An older page would bring back what it changed. */
  #floor = 0;

  constructor(store, summary, outline) {
    Object.assign(this, { store, id: summary.id, summary, outline });
  }

  get(path, query) {
    return request("GET", `documents/${this.id}/${path}`, { query });
  }

  /** A loaded page's words, or undefined. The array is replaced whenever they may differ. */
  words(number) {
    if (!this.#views.has(number) && this.#pages.has(number)) {
      let { words } = this.#pages.get(number);
      for (const { patch } of outbox.waiting) words = this.#patched(words, patch, number);
      this.#views.set(number, words);
    }
    return this.#views.get(number);
  }

  lines(number) {
    return this.#pages.get(number).lines;
  }

  loadedWords() {
    return [...this.#pages.keys()].flatMap((number) => this.words(number));
  }

  /** The word that covers `start` now, though it may have been joined or split since. */
  current({ start, page = this.pageAt(start) }) {
    const words = [page, page - 1].flatMap((number) => this.words(number) ?? []);
    return words.find((word) => word.start <= start && start < word.end);
  }

  pageAt(start) {
    return this.outline.findLast((page) => page.start <= start)?.number ?? 1;
  }

  /** Whether its suggestions have learned from every step that the server is known to have. */
  isFresh(number) {
    return this.#pages.get(number)?.scoredAt >= this.store.revision;
  }

  /** Whether waiting would bring the page nothing new. */
  isReady(number) {
    if (outbox.failure) return this.#pages.has(number);
    return this.isFresh(number) && !outbox.waiting.length;
  }

  /** Resolves when the page has words, and fresh suggestions too unless the server is slow. */
  async ready(number, isWanted) {
    if (this.isReady(number)) return;
    const fresh = outbox.emptied().then(() => this.#freshen(number));
    await Promise.race([fresh.catch(() => {}), sleep(PATIENCE_MILLISECONDS)]);
    while (!this.#pages.has(number) && isWanted()) {
      await persistently(() => this.#pages.has(number) || this.#fetch(number, false), isWanted);
    }
  }

  /** Loads a page that is in sight or may be soon. Whoever needs it reports a failure. */
  prefetch(number) {
    if (this.outline[number - 1] && !this.isFresh(number)) this.#load(number).catch(() => {});
  }

  /** Loads a page as it is stored, which costs the server next to nothing. */
  glance(number) {
    if (!this.#pages.has(number)) this.#load(number, false).catch(() => {});
  }

  async refreshOutline() {
    this.outline = await this.get("pages");
  }

  /** Takes in words that the server is known to have, until their pages are loaded again. */
  patch(words) {
    for (const [number, page] of this.#pages) {
      const patched = this.#patched(page.words, words, number);
      if (patched !== page.words) Object.assign(page, { words: patched, scoredAt: -1 });
    }
  }

  saved({ document: summary, page }) {
    this.#floor = Math.max(this.#floor, summary.revision);
    if (page) this.#take(page);
  }

  forgetViews() {
    this.#views.clear();
  }

  /** A request that was already under way may have missed the latest step. */
  async #freshen(number) {
    for (let tries = 2; tries && !this.isFresh(number); tries--) await this.#load(number);
  }

  #load(number, suggest = true) {
    const key = `${number} ${suggest}`;
    if (!this.#loading.has(key)) {
      const loading = this.#fetch(number, suggest).finally(() => this.#loading.delete(key));
      this.#loading.set(key, loading);
    }
    return this.#loading.get(key);
  }

  async #fetch(number, suggest) {
    const path = `documents/${this.id}/pages/${number}`;
    const timeout = suggest ? 60_000 : 10_000;
    const page = await request("GET", path, { query: { suggest }, timeout });
    if (page.revision >= this.#floor && (suggest || !this.#pages.has(number))) this.#take(page);
    this.store.changed(page.collection_revision);
    if (!this.isFresh(number)) this.store.emit("outdated");
  }

  #take({ number, lines, words, collection_revision: revision, progress }) {
    const old = this.#pages.get(number);
    if (old?.revision > revision) return;
    const scoredAt = words.every((word) => word.candidates) ? revision : -1;
    const known = new Map(old?.words.map((word) => [word.start, word]));
    for (const word of words) {
      const earlier = known.get(word.start);
      word.document = this.id;
      if (earlier?.original === word.original) word.candidates ??= earlier.candidates;
    }
    this.#pages.delete(number);
    this.#pages.set(number, { lines, words, revision, scoredAt });
    this.outline[number - 1].progress = progress;
    if (this.#pages.size > MOST_PAGES_KEPT) {
      this.#pages.delete([...this.#pages.keys()].find((old) => !this.store.isNeeded(old)));
    }
  }

  /** Replaces the words that `patch` overlaps. */
  #patched(words, patch, number) {
    const near = patch.filter((word) => word.document === this.id);
    const kept = words.filter((old) => !near.some((word) => overlaps(old, word)));
    const added = near.filter((word) => word.page === number);
    if (kept.length === words.length && !added.length) return words;
    return [...kept, ...added].sort((a, b) => a.start - b.start);
  }
}
