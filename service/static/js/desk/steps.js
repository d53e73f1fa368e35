// What the annotator can do to the words. Each step is drawn at once, as a patch of the words
// that it will leave, and saved through the outbox.

import { annotator } from "../annotator.js";
import { t } from "../i18n.js";
import { notify } from "../notices.js";
import { newKey, outbox } from "../outbox.js";
import { isChecked, isOpen, isPunctuation, isSame, reference, uploaded } from "../words.js";

const MOST_STEPS_REMEMBERED = 200;

const length = (text) => [...text].length;

/** A word whose suggestion is yet to come. */
const unchecked = (word, changes) => ({
  ...word,
  status: "suggested",
  annotator: null,
  candidates: null,
  alternative: null,
  spelling: null,
  ...changes,
});

function decided(word, normalized) {
  const suggestion = isChecked(word) ? null : word.normalized;
  const kept = isChecked(word) && normalized === word.normalized;
  const status = kept ? word.status : normalized === suggestion ? "confirmed" : "edited";
  return { ...word, normalized, status, annotator: annotator() };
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
    store.on("saved", ({ entry, reply }) => this.#saved(entry, reply));
    store.on("refused", () => {
      this.#stacks = { undo: [], redo: [] };
      this.#hasStepped = false;
    });
  }

  choose(form) {
    this.#chooseAll([[this.cursor.word, form]]);
  }

  /** Confirms as they are drawn those of `words` that are neither checked nor flagged. */
  confirm(words) {
    const { word, form, isDirty } = this.cursor;
    const others = words.filter((w) => !isSame(w, word) && isOpen(w) && !isPunctuation(w));
    const own = isDirty || isOpen(word) ? [[word, form]] : [];
    this.#chooseAll([...own, ...others.map((other) => [other, other.normalized])]);
  }

  #chooseAll(choices) {
    const news = choices.filter(([word, form]) => !isChecked(word) || word.normalized !== form);
    if (!news.length) return this.cursor.reset();
    const before = news.map(([word]) => word);
    const after = news.map(([word, form]) => decided(word, form));
    const words = before.map((word, index) => {
      const { normalized: form, status } = after[index];
      return { ...this.#reference(word), form, status };
    });
    this.#take({ action: "choose", words }, before, after);
  }

  /** Gives `form` to `word` and to `others`, or else to all open ones like it in the scope. */
  applyToAll(word, form, others) {
    const like = (other) => word.spelling && other.spelling === word.spelling && isOpen(other);
    const before = (others ?? this.store.pages.loadedWords().filter(like)).filter(
      (other) => !isSame(other, word),
    );
    const words = others?.map((other) => ({ ...reference(other), document: other.document }));
    const { scope } = this.store;
    const step = { action: "apply", word: this.#reference(word), form, words, scope };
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
      .flatMap((number) => this.store.pages.words(number) ?? [])
      .filter((word) => word.start >= first.end);
    const rest = end ? following.filter((word) => word.end <= end) : following.slice(0, 1);
    const { pages } = this.store;
    if (!rest.length && pages.outline[first.page] && !pages.words(first.page + 1)) {
      const load = (isWanted) => pages.ready(first.page + 1, isWanted);
      return this.cursor.typeahead.during(load, () => this.join(end));
    }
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
  split(word, at) {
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
  flag(word, note) {
    this.#take({ action: "flag", word: reference(word), note }, [word], [{ ...word, note }]);
  }

  transcribe(word, original) {
    const source = uploaded(word) === original ? null : uploaded(word);
    const after = unchecked(word, { original, source, normalized: original });
    this.#take({ action: "transcribe", word: reference(word), original }, [word], [after]);
  }

  accept(confidence) {
    this.#remember(this.#sendUnseen({ action: "accept", confidence }));
  }

  /** `action` is "undo" or "redo". The step may have been taken in another document. */
  revert(action) {
    const last = this.#stacks[action].pop();
    const opposite = this.#stacks[action === "undo" ? "redo" : "undo"];
    if (last?.before) {
      const { key, before, after, document } = last;
      opposite.push(this.#send({ action, step: key }, after, before, document));
      this.cursor.go(before[0]);
    } else if (!last && action === "redo" && this.#hasStepped) {
      notify(t("step.no.redo"));
    } else {
      opposite.push(this.#sendUnseen({ action }, last?.document));
    }
  }

  /** Keys that were typed ahead did not see what someone else had decided for the word. */
  #reference(word) {
    const isUnseen = this.cursor.typeahead.isReplaying && word.annotator !== annotator();
    return reference(isUnseen ? { ...word, status: "suggested" } : word);
  }

  #take(step, before, after) {
    this.#remember(this.#send(step, before, after));
    this.cursor.reset();
  }

  #remember(taken) {
    this.#stacks = { undo: [...this.#stacks.undo.slice(-MOST_STEPS_REMEMBERED), taken], redo: [] };
    this.#hasStepped = true;
  }

  #sendUnseen(step, home) {
    const { key, document } = this.#send(step, [], [], home);
    this.#unseen.add(key);
    return { key, document };
  }

  #send(request, before, after, document = this.store.pages.id) {
    const key = newKey();
    const patch = after.map((word) => ({ ...word, revision: key }));
    const step = { ...request, key, annotator: annotator() };
    outbox.add({ document, step, seen: before, patch });
    return { key, document, before, after };
  }

  #saved({ document: home, step: { action, key } }, { step, skipped, elsewhere }) {
    const unseen = this.#unseen.delete(key);
    if (skipped) notify(t("step.skipped", { count: skipped }), { problem: true });
    if (action === "apply" || action === "accept") {
      notify(t(`step.${action}`, { count: step.words + elsewhere }));
    }
    if (!step && unseen) notify(t(`step.no.${action}`));
    // The server keeps no such step on its stacks.
    if (!step || (action === "accept" && !step.words)) this.#drop(key);
    if (unseen || action === "apply") this.store.pages?.refreshOutline().catch(() => {});

    const { editing, typeahead } = this.cursor;
    const hasGoneOn = outbox.waiting.length || document.querySelector("dialog[open]");
    if (!unseen || hasGoneOn || editing || typeahead.isActive || action === "accept") return;
    if (step?.start != null) this.cursor.go({ document: home, start: step.start });
  }

  #drop(key) {
    for (const [name, stack] of Object.entries(this.#stacks)) {
      this.#stacks[name] = stack.filter((taken) => taken.key !== key);
    }
  }
}
