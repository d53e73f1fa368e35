// The open document: the pages that the server sent, seen through the steps still in the outbox.

import { request } from "../api.js";
import { outbox } from "../outbox.js";
import { sleep } from "../timing.js";

const MOST_PAGES_KEPT = 40;
const POLL_MILLISECONDS = 3000;
/** How long a page waits for fresh suggestions before the stored ones are shown. */
const PATIENCE_MILLISECONDS = 300;

/** Replaces the words that `patch` overlaps. */
function patched(words, patch, pageNumber) {
  const kept = words.filter((a) => !patch.some((b) => a.start < b.end && b.start < a.end));
  const added = patch.filter((word) => word.page === pageNumber);
  if (kept.length === words.length && !added.length) return words;
  return [...kept, ...added].sort((a, b) => a.start - b.start);
}

/**
 * Events: `words` when any page may look different, `summary` for the progress, `outdated` when
 * pages need loading again, and `saved` and `refused` for this document's steps.
 */
export class Store extends EventTarget {
  #pages = new Map();
  #loading = new Map();
  #views = new Map();

  constructor(summary, outline, signal) {
    super();
    Object.assign(this, { id: summary.id, summary, outline });
    const ours =
      (handle) =>
      ({ detail }) =>
        detail.entry.document === this.id && handle(detail);
    outbox.addEventListener(
      "saved",
      ours((detail) => this.#saved(detail)),
      { signal },
    );
    outbox.addEventListener(
      "refused",
      ours((detail) => this.#refused(detail)),
      { signal },
    );
    outbox.addEventListener("change", () => this.#changed(), { signal });
    const poll = setInterval(() => this.#poll(), POLL_MILLISECONDS);
    signal.addEventListener("abort", () => clearInterval(poll));
  }

  get(path, query) {
    return request("GET", `documents/${this.id}/${path}`, { query });
  }

  on(name, listener) {
    this.addEventListener(name, (event) => listener(event.detail));
  }

  /** A loaded page's words, or undefined. The array is replaced whenever they may differ. */
  words(number) {
    if (!this.#views.has(number) && this.#pages.has(number)) {
      let { words } = this.#pages.get(number);
      for (const { document, patch } of outbox.waiting) {
        if (document === this.id) words = patched(words, patch, number);
      }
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
  current({ start, page }) {
    const words = [page - 1, page].flatMap((number) => this.words(number) ?? []);
    return words.find((word) => word.start <= start && start < word.end);
  }

  pageAt(start) {
    return this.outline.findLast((page) => page.start <= start)?.number ?? 1;
  }

  /** Resolves when the page has words to show; fresher ones may follow. */
  async load(number) {
    const page = this.#pages.get(number);
    if (!this.outline[number - 1]) return;
    if (page?.suggested && page.revision >= this.summary.revision) return;
    if (!this.#loading.has(number)) {
      const loading = this.#fetch(number, true).finally(() => this.#loading.delete(number));
      this.#loading.set(number, loading);
      loading.catch(() => {});
    }
    if (page) return;
    await Promise.race([this.#loading.get(number), sleep(PATIENCE_MILLISECONDS)]);
    while (!this.#pages.has(number)) await this.#fetch(number, false);
  }

  /** Loads a page that may be needed soon; whoever needs it reports a failure. */
  prefetch(number) {
    this.load(number).catch(() => {});
  }

  /** Loads a page as it is stored, which costs the server next to nothing. */
  glance(number) {
    if (!this.#pages.has(number)) this.#fetch(number, false).catch(() => {});
  }

  async #fetch(number, suggest) {
    const page = await this.get(`pages/${number}`, { suggest });
    // A reply that was overtaken by a step would bring back what that step changed.
    if (page.revision < this.summary.revision) this.#emit("outdated");
    else if (suggest || !this.#pages.has(number)) this.#take(page, suggest);
  }

  #take({ number, lines, words, revision, progress }, suggested) {
    const known = new Map(this.#pages.get(number)?.words.map((word) => [word.start, word]));
    for (const word of words) {
      const earlier = known.get(word.start);
      if (earlier?.original === word.original) word.candidates ??= earlier.candidates;
    }
    this.#pages.delete(number);
    this.#pages.set(number, { lines, words, revision, suggested });
    this.outline[number - 1].progress = progress;
    if (this.#pages.size > MOST_PAGES_KEPT) {
      this.#pages.delete([...this.#pages.keys()].find((old) => !this.isNeeded(old)));
    }
    this.#changed();
  }

  /** Set by the reader: the pages in sight and around the cursor are never dropped. */
  isNeeded = () => false;

  #saved({ entry, reply }) {
    for (const [number, page] of this.#pages) page.words = patched(page.words, entry.patch, number);
    this.#summarize(reply.document);
    if (reply.page)
      this.#take(
        reply.page,
        reply.page.words.every((word) => word.candidates),
      );
    else this.#changed();
    this.#emit("saved", { entry, reply });
  }

  #refused({ entry }) {
    const theirs = entry.refusal.conflicts?.map(({ word }) => word) ?? [];
    for (const [number, page] of this.#pages) {
      Object.assign(page, { words: patched(page.words, theirs, number), suggested: false });
    }
    this.#changed();
    this.#emit("outdated");
    this.#emit("refused", { entry });
  }

  #summarize(summary) {
    if (summary.revision < this.summary.revision) return;
    this.summary = summary;
    this.#emit("summary");
    this.#emit("outdated");
  }

  /** Picks up other people's work, and pages that could not be loaded before. */
  async #poll() {
    if (document.hidden || outbox.waiting.length) return;
    await request("GET", `documents/${this.id}`).then(
      (summary) => this.#summarize(summary),
      () => {},
    );
  }

  async refreshOutline() {
    this.outline = await this.get("pages");
  }

  #changed() {
    this.#views.clear();
    this.#emit("words");
  }

  #emit(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}
