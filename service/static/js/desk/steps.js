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
const length = (text) => [...text].length;

/** A word whose suggestion is yet to come. */
const unchecked = (word, changes) => ({
  ...word,
  status: "suggested",
  annotator: null,
  candidates: null,
  alternative: null,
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
  /** This visit's steps, which can be undone without waiting. The server knows the earlier ones. */
  #stacks = { undo: [], redo: [] };
  /** The keys of steps whose effect only the server's reply will show. */
  #unseen = new Set();

  constructor(store, cursor) {
    Object.assign(this, { store, cursor });
    cursor.addEventListener("leave", () => this.choose(cursor.form));
    store.on("saved", ({ entry, reply }) => this.#saved(entry.step, reply));
    store.on("refused", () => {
      this.#stacks = { undo: [], redo: [] };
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
    const like = (other) => other.spelling === word.spelling && !isChecked(other);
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
    const joined = unchecked(first, {
      end: rest.at(-1).end,
      kind: "word",
      original: first.original + rest.map((word) => word.gap + word.original).join(""),
      normalized: words.map((word) => word.normalized).join(""),
    });
    this.#take({ action: "join", words: words.map(reference) }, words, [joined]);
  }

  /** `at` counts the code points of the first part. */
  split(at) {
    const { word } = this.cursor;
    const step = { action: "split", word: reference(word), at };
    // Where a corrected transcription is cut in the source is for the server to work out.
    if (word.source != null) return this.#takeUnseen(step);
    const letters = [...word.original];
    const left = letters.slice(0, at).join("").trimEnd();
    const right = letters.slice(at).join("").trimStart();
    const part = (original, span) => unchecked(word, { original, normalized: original, ...span });
    const parts = [
      part(left, { end: word.start + length(left) }),
      part(right, { start: word.end - length(right), note: null }),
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
    const source = word.source ?? word.original;
    const corrected = { original, source: source === original ? null : source };
    const after = isChecked(word)
      ? { ...word, ...corrected, candidates: null }
      : unchecked(word, corrected);
    this.#take({ action: "transcribe", word: reference(word), original }, [word], [after]);
  }

  accept(confidence) {
    this.#takeUnseen({ action: "accept", confidence });
  }

  /** `action` is "undo" or "redo". */
  revert(action) {
    const last = this.#stacks[action].pop();
    if (!last) return this.#takeUnseen({ action });
    const key = this.#send({ action, step: last.key }, last.before);
    const opposite = this.#stacks[action === "undo" ? "redo" : "undo"];
    opposite.push({ key, before: last.after, after: last.before });
    this.cursor.go(last.before[0]);
  }

  #take(step, before, after) {
    const key = this.#send(step, after);
    const undo = [...this.#stacks.undo.slice(-MOST_STEPS_REMEMBERED), { key, before, after }];
    this.#stacks = { undo, redo: [] };
    const { word } = this.cursor;
    this.cursor.hold(after[0].start === word.start ? { ...after[0], revision: key } : word);
  }

  #takeUnseen(step) {
    this.#stacks = { undo: [], redo: [] };
    this.#unseen.add(this.#send(step, []));
  }

  #send(step, words) {
    const key = newKey();
    const patch = words.map((word) => ({ ...word, revision: key }));
    outbox.add({ document: this.store.id, step: { ...step, key, annotator: annotator() }, patch });
    return key;
  }

  #saved({ action, key }, { step, skipped }) {
    if (skipped) notify(t("step.skipped", { count: skipped }), { problem: true });
    if (action === "apply" || action === "accept")
      notify(t(`step.${action}`, { count: step.words }));
    const unseen = this.#unseen.delete(key);
    if (!step) notify(t(`step.no.${action}`));
    else if (unseen && action !== "accept" && step.start != null)
      this.cursor.go({ start: step.start });
    else if (unseen || skipped) this.cursor.renew();
    if (unseen || action === "apply") this.store.refreshOutline().catch(() => {});
  }
}
