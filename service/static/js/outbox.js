// Steps wait here until the server has acknowledged them, so a key press never waits for it.
//
// They are sent one at a time, in order, and kept in the browser's storage, so they outlast a
// reload or a dead server. Every tab sees them all, and sends those that their own tab does not.
// Each has a key by which the server knows a repeat, so sending twice is harmless. A step that the
// server refuses stays until the annotator has answered for it.

import { request } from "./api.js";
import { isAgreed, renewed } from "./conflicts.js";
import { t } from "./i18n.js";
import { recallAll, remember } from "./preferences.js";
import { sleep } from "./timing.js";

const PREFIX = "outbox:";
const LONGEST_RETRY_MILLISECONDS = 2000;
const HEAD_START_MILLISECONDS = 1500;
const LATE_MILLISECONDS = 4000;
const TIMEOUT_MILLISECONDS = 30_000;

export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(10));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

const without = (entries, { step }) => entries.filter((other) => other.step.key !== step.key);

/**
 * An entry is `{document, step, seen, patch}`: the request, and its words before and after.
 * Events: `change`, `elsewhere` when another tab has made one, `added` and `refused` with
 * `{entry}`, and `saved` with `{entry, reply}`.
 */
class Outbox extends EventTarget {
  waiting = [];
  refused = [];
  /** Why the first waiting step has not been saved, if it should have been by now. */
  failure = null;
  #sending = false;
  #order = 0;
  #ownKeys = new Set();
  #durable = true;

  /** Takes up what earlier visits and other tabs leave. */
  resume() {
    addEventListener("storage", ({ key }) => {
      if (!key?.startsWith(PREFIX)) return;
      this.#read();
      this.#emit("elsewhere");
    });
    addEventListener("beforeunload", (event) => {
      if (this.waiting.length && !this.#durable) event.preventDefault();
    });
    this.#read();
  }

  add(entry) {
    entry.order = this.#order = Math.max(this.#order + 1, Date.now());
    this.#ownKeys.add(entry.step.key);
    this.#keep(entry);
    this.waiting.push(entry);
    this.#emit("added", { entry });
    this.#send();
  }

  forget(entry) {
    remember(PREFIX + entry.step.key, null);
    this.refused = without(this.refused, entry);
    this.#emit("change");
  }

  /** Resolves once nothing is waiting. */
  async emptied() {
    while (this.waiting.length) {
      await new Promise((wake) => this.addEventListener("change", wake, { once: true }));
    }
  }

  #read() {
    const own = this.waiting.filter(({ step }) => this.#ownKeys.has(step.key));
    const entries = [...own, ...own.reduce(without, recallAll(PREFIX))];
    entries.sort((a, b) => a.order - b.order);
    this.waiting = entries.filter((entry) => !entry.refusal);
    this.refused = entries.filter((entry) => entry.refusal);
    this.#send();
  }

  #keep(entry) {
    const bare = (words) => words.map((word) => ({ ...word, candidates: null }));
    const kept = { ...entry, seen: bare(entry.seen), patch: bare(entry.patch) };
    this.#durable = remember(PREFIX + entry.step.key, kept);
  }

  async #send() {
    this.#emit("change");
    if (this.#sending) return;
    this.#sending = true;
    for (let failures = 0; this.waiting.length;) {
      const [entry] = this.waiting;
      const age = Math.abs(Date.now() - entry.order);
      if (!this.#ownKeys.has(entry.step.key) && age < HEAD_START_MILLISECONDS) {
        await sleep(100);
        continue;
      }
      const late = setTimeout(() => this.#fail(new Error(t("error.slow"))), LATE_MILLISECONDS);
      const failure = await this.#deliver(entry);
      clearTimeout(late);
      this.#fail(failure);
      failures = failure ? failures + 1 : 0;
      if (failures) await sleep(Math.min(125 * 2 ** failures, LONGEST_RETRY_MILLISECONDS));
    }
    this.#sending = false;
    this.#fail(null);
  }

  #fail(failure) {
    this.failure = failure;
    this.#emit("change");
  }

  /** Returns the error if the step is to be tried again. */
  async #deliver(entry) {
    // Fresh suggestions are worth their time only after the last step of a backlog.
    const query = { suggest: this.waiting.length === 1 };
    const options = { query, json: entry.step, timeout: TIMEOUT_MILLISECONDS };
    let reply;
    try {
      reply = await request("POST", `documents/${entry.document}/steps`, options);
    } catch (error) {
      if (!error.isFinal) return error;
      this.#refuse(entry, error.body);
      return null;
    }
    this.waiting = without(this.waiting, entry);
    remember(PREFIX + entry.step.key, null);
    this.#emit("saved", { entry, reply });
    return null;
  }

  #refuse(entry, refusal) {
    for (const { word, document } of refusal.conflicts ?? []) word.document = document;
    if (this.#overruleOwn(entry, refusal.conflicts)) return;
    entry.refusal = refusal;
    this.waiting = without(this.waiting, entry);
    const undone = this.refused.find(({ step }) => step.key === entry.step.step);
    this.refused = [...without(this.refused, entry), entry];
    this.#keep(entry);
    // Nothing is in dispute if the annotator has taken the step back, or the other did the same.
    if (undone) this.forget(undone);
    if (undone || isAgreed(entry)) this.forget(entry);
    this.#emit("refused", { entry });
  }

  /** An undo or an apply-to-all reaches words that the tab could not foresee. That is no conflict:
   * the annotator's later step wins, and stays first in line. */
  #overruleOwn(entry, conflicts = []) {
    const isOwn = ({ word }) =>
      word.annotator === entry.step.annotator && this.#ownKeys.has(word.revision.split("@")[0]);
    if (!conflicts.length || !conflicts.every(isOwn)) return false;
    const [step, ...rest] = renewed(entry, conflicts).map((each) => each.step);
    if (rest.length || JSON.stringify(step) === JSON.stringify(entry.step)) return false;
    entry.step = step;
    return true;
  }

  #emit(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}

export const outbox = new Outbox();
