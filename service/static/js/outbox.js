// Steps wait here until the server has acknowledged them, so a key press never waits for it.
//
// They are sent one at a time, in order, and kept in the browser's storage, so they outlast a
// reload or a dead server. Each has a key by which the server knows a repeat, so sending twice
// is harmless. A step that the server refuses stays until the annotator has seen why.

import { request } from "./api.js";
import { overruling } from "./conflicts.js";
import { recallAll, remember } from "./preferences.js";
import { sleep } from "./timing.js";

const PREFIX = "outbox:";
const LONGEST_RETRY_MILLISECONDS = 4000;
const MOST_KEYS_REMEMBERED = 1000;
const TIMEOUT_MILLISECONDS = 30_000;

export function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(10));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * An entry is `{document, step, seen, patch}`: the request, and its words before and after.
 * Events: `change`, `saved` with `{entry, reply}`, and `refused` with `{entry}`.
 */
class Outbox extends EventTarget {
  waiting = [];
  /** Why the first waiting step has not been saved, if it was tried. */
  failure = null;
  #sending = false;
  #order = 0;
  #ownKeys = [];
  #durable = true;

  /** Takes up what an earlier visit left. */
  resume() {
    for (const entry of recallAll(PREFIX).sort((a, b) => a.order - b.order)) {
      if (entry.refusal) this.#emit("refused", { entry });
      else this.waiting.push(entry);
    }
    addEventListener("beforeunload", (event) => {
      if (this.waiting.length && !this.#durable) event.preventDefault();
    });
    this.#send();
  }

  add(entry) {
    entry.order = this.#order = Math.max(this.#order + 1, Date.now());
    this.#ownKeys = [...this.#ownKeys.slice(-MOST_KEYS_REMEMBERED), entry.step.key];
    this.#keep(entry);
    this.waiting.push(entry);
    this.#send();
  }

  forget(entry) {
    remember(PREFIX + entry.step.key, null);
  }

  /** Resolves once nothing is waiting. */
  async emptied() {
    while (this.waiting.length) {
      await new Promise((wake) => this.addEventListener("change", wake, { once: true }));
    }
  }

  #keep(entry) {
    const patch = entry.patch.map((word) => ({ ...word, candidates: null }));
    this.#durable = remember(PREFIX + entry.step.key, { ...entry, patch });
  }

  async #send() {
    this.#emit("change");
    if (this.#sending) return;
    this.#sending = true;
    for (let failures = 0; this.waiting.length;) {
      this.failure = await this.#deliver(this.waiting[0]);
      failures = this.failure ? failures + 1 : 0;
      this.#emit("change");
      if (failures) await sleep(Math.min(125 * 2 ** failures, LONGEST_RETRY_MILLISECONDS));
    }
    this.#sending = false;
  }

  /** Returns the error if the step is to be tried again. */
  async #deliver(entry) {
    // Fresh suggestions are worth their time only after the last step of a backlog.
    const query = { suggest: this.waiting.length === 1 };
    const path = `documents/${entry.document}/steps`;
    try {
      const reply = await request("POST", path, {
        query,
        json: entry.step,
        timeout: TIMEOUT_MILLISECONDS,
      });
      this.forget(this.waiting.shift());
      this.#emit("saved", { entry, reply });
    } catch (error) {
      if (!error.isFinal) return error;
      if (this.#overruleOwn(entry, error.body.conflicts)) return null;
      entry.refusal = { message: error.message, conflicts: error.body.conflicts };
      this.#keep(this.waiting.shift());
      this.#emit("refused", { entry });
    }
    return null;
  }

  /** An undo or an apply-to-all reaches words that the tab could not foresee. That is no conflict:
   * the annotator's later step wins, and stays first in line. */
  #overruleOwn(entry, conflicts = []) {
    const isOwn = ({ word }) => !word.revision || this.#ownKeys.includes(word.revision);
    const step = conflicts.length && conflicts.every(isOwn) && overruling(entry, conflicts);
    if (!step || JSON.stringify(step) === JSON.stringify(entry.step)) return false;
    entry.step = step;
    return true;
  }

  #emit(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}

export const outbox = new Outbox();
