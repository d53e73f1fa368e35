// What the annotator can do to the words. Each step is drawn at once, as a patch of the words
// that it will leave, and saved through the outbox.
//
// A word's revision is the key of the last step that changed it. The browser makes the keys, so
// it can build on a step that the server has not seen yet.

import { annotator } from "../annotator.js";
import { t } from "../i18n.js";
import { notify } from "../notices.js";
import { newKey, outbox } from "../outbox.js";
import { isChecked, isPunctuation } from "../words.js";

const MOST_STEPS_REMEMBERED = 200;

const reference = ({ start, revision }) => ({ start, revision });
const uploaded = (word) => word.source ?? word.original;
const length = (text) => [...text].length;

/** A word whose suggestion is yet to come. */
const unchecked = (word, changes) => ({
  ...word,
  status: "suggested",
  annotator: null,
  candidates: null,
  alternative: null,
  spelling: null,
  provisional: true,
  ...changes,
});

function decided(word, normalized) {
  const suggestion = isChecked(word) ? null : word.normalized;
  const kept = isChecked(word) && normalized === word.normalized;
  const status = kept ? word.status : normalized === suggestion ? "confirmed" : "edited";
  return { ...word, normalized, status, annotator: annotator(), provisional: false };
}

export class Steps {
  /** The tops of the server's stacks. A step with its words can be reverted without waiting. */
  #stacks = { undo: [], redo: [] };
  /** After a new step, the server has nothing from earlier visits to redo. */
  #hasStepped = false;
  /** The keys of steps whose effect only the server's reply will show. */
  #unseen = new Set();

  constructor(store, cursor) {
    Object.assign(this, { store, cursor });
    cursor.addEventListener("leave", () => this.choose(cursor.form));
    store.on("saved", ({ entry, reply }) => this.#saved(entry.step, reply));
    store.on("refused", () => {
      this.#stacks = { undo: [], redo: [] };
      this.#hasStepped = false;
      cursor.renew();
    });
  }

  choose(form) {
    this.#chooseAll([this.cursor.word], form);
  }

  /** Confirms the unchecked ones of `words` as they are drawn, and `form` at the cursor. */
  confirm(words, form) {
    const { word } = this.cursor;
    const open = (other) =>
      other.start !== word.start && !isChecked(other) && !isPunctuation(other);
    this.#chooseAll([word, ...words.filter(open)], form);
  }

  #chooseAll(words, form) {
    const changes = words
      .map((word, index) => [word, decided(word, index ? word.normalized : form)])
      .filter(([old, word]) => !isChecked(old) || old.normalized !== word.normalized);
    if (!changes.length) return this.cursor.hold(words[0]);
    const choices = changes.map(([old, { normalized, status }]) => ({
      ...reference(old),
      form: normalized,
      status,
    }));
    const [before, after] = [0, 1].map((side) => changes.map((change) => change[side]));
    this.#take({ action: "choose", words: choices }, before, after);
  }

  /** Gives `form` to the cursor's word and to `others`, or else to all unchecked ones like it. */
  applyToAll(form, others) {
    const { word } = this.cursor;
    const like = (other) => word.spelling && other.spelling === word.spelling && !isChecked(other);
    const before = (others ?? this.store.loadedWords().filter(like)).filter(
      (other) => other.start !== word.start,
    );
    const step = { action: "apply", word: reference(word), form, words: others?.map(reference) };
    // The server fits the capitals to each occurrence; until it answers, this stands in.
    const fitted = (other) =>
      other.normalized.toLowerCase() === form.toLowerCase() ? other.normalized : form;
    const after = [decided(word, form), ...before.map((other) => decided(other, fitted(other)))];
    this.#take(step, [word, ...before], after);
  }

  /** Joins the cursor's word with those after it, up to `end` or else with the next one. */
  join(end) {
    const first = this.cursor.word;
    const following = [first.page, first.page + 1]
      .flatMap((number) => this.store.words(number) ?? [])
      .filter((word) => word.start >= first.end);
    const rest = end ? following.filter((word) => word.end <= end) : following.slice(0, 1);
    if (!rest.length) return notify(t("join.last"));
    const words = [first, ...rest];
    const across = (text) =>
      words.map((word, index) => (index ? word.gap : "") + text(word)).join("");
    const [original, source] = [across((word) => word.original), across(uploaded)];
    const joined = unchecked(first, {
      end: rest.at(-1).end,
      kind: "word",
      original,
      source: source === original ? null : source,
      normalized: words.map((word) => word.normalized).join(""),
    });
    this.#take({ action: "join", words: words.map(reference) }, words, [joined]);
  }

  /** `at` counts the code points of the first part. */
  split(at) {
    const { word } = this.cursor;
    const step = { action: "split", word: reference(word), at };
    const cut = (text, place) => {
      const letters = [...text];
      return [
        letters.slice(0, place).join("").trimEnd(),
        letters.slice(place).join("").trimStart(),
      ];
    };
    // The parts must start where the server will put them: this follows `_split` in edits.py.
    const source = uploaded(word);
    const written = cut(word.original, at);
    const place = source.endsWith(written[1]) ? length(source) - length(written[1]) : at;
    const [left, right] = cut(source, Math.max(1, Math.min(place, length(source) - 1)));
    const part = (original, source, span) =>
      unchecked(word, {
        original,
        normalized: original,
        source: source === original ? null : source,
        ...span,
      });
    const gap = source.slice(left.length, -right.length);
    const parts = [
      part(written[0], left, { end: word.start + length(left) }),
      part(written[1], right, { start: word.end - length(right), gap, note: null }),
    ];
    this.#take(step, [word], parts);
  }

  /** A null note removes the flag. */
  flag(note) {
    const { word } = this.cursor;
    this.#take({ action: "flag", word: reference(word), note }, [word], [{ ...word, note }]);
  }

  transcribe(original) {
    const { word } = this.cursor;
    const source = uploaded(word);
    const corrected = { original, spelling: null, source: source === original ? null : source };
    const after = isChecked(word)
      ? { ...word, ...corrected, candidates: null }
      : unchecked(word, corrected);
    this.#take({ action: "transcribe", word: reference(word), original }, [word], [after]);
  }

  accept(confidence) {
    this.#remember(this.#sendUnseen({ action: "accept", confidence }));
  }

  /** `action` is "undo" or "redo". */
  revert(action) {
    const last = this.#stacks[action].pop();
    const opposite = this.#stacks[action === "undo" ? "redo" : "undo"];
    if (last?.before) {
      const key = this.#send({ action, step: last.key }, last.after, last.before);
      opposite.push({ key, before: last.after, after: last.before });
      this.cursor.go(last.before[0]);
    } else if (!last && action === "redo" && this.#hasStepped) {
      notify(t("step.no.redo"));
    } else {
      opposite.push(this.#sendUnseen({ action }));
    }
  }

  #take(step, before, after) {
    const key = this.#send(step, before, after);
    this.#remember({ key, before, after });
    const { word } = this.cursor;
    this.cursor.hold(after[0].start === word.start ? { ...after[0], revision: key } : word);
  }

  #remember(taken) {
    this.#stacks = { undo: [...this.#stacks.undo.slice(-MOST_STEPS_REMEMBERED), taken], redo: [] };
    this.#hasStepped = true;
  }

  #sendUnseen(step) {
    const key = this.#send(step, [], []);
    this.#unseen.add(key);
    return { key };
  }

  #send(request, before, after) {
    const key = newKey();
    const patch = after.map((word) => ({ ...word, revision: key }));
    const seen = before.map(({ start, end, original }) => ({ start, end, original }));
    const step = { ...request, key, annotator: annotator() };
    outbox.add({ document: this.store.id, step, seen, patch });
    return key;
  }

  #saved({ action, key }, { step, skipped }) {
    const unseen = this.#unseen.delete(key);
    if (skipped) notify(t("step.skipped", { count: skipped }), { problem: true });
    if (action === "apply" || action === "accept") {
      notify(t(`step.${action}`, { count: step.words }));
    }
    if (!step) notify(t(`step.no.${action}`));
    // The server keeps no such step on its stacks.
    if (!step || (action === "accept" && !step.words)) this.#drop(key);
    if (unseen || action === "apply") this.store.refreshOutline().catch(() => {});

    const hasGoneOn = outbox.waiting.length || document.querySelector("dialog[open]");
    if (!(unseen || skipped) || hasGoneOn || this.cursor.editing) return;
    if (action === "accept" || step?.start == null) this.cursor.renew();
    else this.cursor.go({ start: step.start });
  }

  #drop(key) {
    for (const [name, stack] of Object.entries(this.#stacks)) {
      this.#stacks[name] = stack.filter((taken) => taken.key !== key);
    }
  }
}
