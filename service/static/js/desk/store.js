// The documents of a collection that have been opened, and what keeps them up to date.

import { request } from "../api.js";
import { outbox } from "../outbox.js";
import { overlaps } from "../words.js";
import { Pages } from "./pages.js";

const MOST_DOCUMENTS_KEPT = 30;
const POLL_MILLISECONDS = 3000;

/**
 * Events: `words` when any page may look different, `summary` for the progress, `revision` when
 * the collection has changed, `outdated` when pages need loading again, `document` when another
 * one is shown, `scope`, and the outbox's `saved` and `refused`.
 */
export class Store extends EventTarget {
  /** The pages of the document that is shown. */
  pages = null;
  /** The collection's latest known revision. */
  revision = 0;
  /** What the review queue, applying to all and the concordance reach. */
  scope = "document";
  /** Set by the reader: the pages in sight and around the cursor are never dropped. */
  isNeeded = () => false;
  #documents = new Map();

  constructor(signal) {
    super();
    const on = (name, handle) =>
      outbox.addEventListener(name, ({ detail }) => handle(detail), { signal });
    on("saved", (detail) => this.#saved(detail));
    on("refused", (detail) => this.#refused(detail));
    on("change", () => this.changed());
    on("elsewhere", () => this.#poll());
    document.addEventListener("visibilitychange", () => this.#poll(), { signal });
    const poll = setInterval(() => this.#poll(), POLL_MILLISECONDS);
    signal.addEventListener("abort", () => clearInterval(poll));
  }

  on(name, listener) {
    this.addEventListener(name, (event) => listener(event.detail));
  }

  emit(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }

  path(scope = this.scope) {
    const { id, collection } = this.pages.summary;
    return scope === "document" ? `documents/${id}` : `collections/${collection}`;
  }

  setScope(scope) {
    this.scope = scope;
    this.emit("scope");
  }

  opened(id) {
    return this.#documents.get(id);
  }

  async open(id) {
    if (this.opened(id)) return this.opened(id);
    const [summary, outline] = await Promise.all(
      ["", "/pages"].map((part) => request("GET", `documents/${id}${part}`, { timeout: 10_000 })),
    );
    if (!this.opened(id)) this.#documents.set(id, new Pages(this, summary, outline));
    if (this.#documents.size > MOST_DOCUMENTS_KEPT) {
      this.#documents.delete([...this.#documents.keys()].find((old) => old !== this.pages?.id));
    }
    return this.opened(id);
  }

  show(pages) {
    if (pages === this.pages) return;
    this.#documents.set(pages.id, (this.pages = pages));
    this.emit("document");
    this.emit("summary");
    this.#poll();
  }

  /** A word from a list as it is now, as far as this tab knows better than the list. */
  latest(word) {
    const pages = this.opened(word.document);
    if (pages?.isFresh(word.page)) return pages.current(word) ?? word;
    const patches = outbox.waiting.flatMap(({ patch }) => patch);
    return patches.findLast((patched) => overlaps(patched, word)) ?? word;
  }

  /** Call when words may have changed, with the collection's revision if a reply gave it. */
  changed(revision = 0) {
    const isNews = revision > this.revision;
    if (isNews) this.revision = revision;
    for (const pages of this.#documents.values()) pages.forgetViews();
    this.emit("words");
    if (isNews) for (const name of ["revision", "outdated"]) this.emit(name);
  }

  #saved({ entry, reply }) {
    for (const pages of this.#documents.values()) pages.patch(entry.patch);
    this.opened(entry.document)?.saved(reply);
    this.#summarize(reply.document);
    this.emit("saved", { entry, reply });
  }

  #refused({ entry }) {
    const theirs = entry.refusal.conflicts?.map(({ word }) => word) ?? [];
    for (const pages of this.#documents.values()) pages.patch(theirs);
    this.changed();
    this.emit("outdated");
    this.emit("refused", { entry });
  }

  #summarize(summary) {
    const pages = this.opened(summary.id);
    if (summary.collection_revision >= pages?.summary.collection_revision) pages.summary = summary;
    this.changed(pages && summary.collection_revision);
    if (!this.pages) return;
    this.emit("summary");
    this.emit("outdated");
  }

  /** Picks up other people's work, and pages that could not be loaded before. */
  async #poll() {
    if (document.hidden || !this.pages || outbox.waiting.length) return;
    await request("GET", this.path("document"), { timeout: 10_000 }).then(
      (summary) => this.#summarize(summary),
      () => {},
    );
  }
}
