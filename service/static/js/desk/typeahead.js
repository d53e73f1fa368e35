// Keys that are pressed while there is no word to take them.
//
// While the cursor is on its way, they are held, and pressed again when it arrives. Where it has
// nowhere to go, they are refused. Either way they are shown, and never reach the word left behind.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { notify } from "../notices.js";
import { isCharacter, keyLabel, keyName } from "./keys.js";

const UNNOTICED_MILLISECONDS = 600;
const TYPING = /^(Backspace|Delete|(Ctrl\+|Shift\+)?Enter)$/;
const MOVING = /^(Arrow\w+|Page\w+|(Shift\+)?Tab|Home|End|F2|Escape|Ctrl\+(Shift\+)?[ZYFS])$/;

const isTyping = (key) => isCharacter(key) || TYPING.test(key);

function written(keys) {
  const label = (key) => (isCharacter(key) ? key : ` ${key === "Enter" ? "⏎" : keyLabel(key)} `);
  return h("p.script.held", {}, keys.map(label).join("").trim());
}

export class Typeahead {
  /** Whether the keys now pressed were typed before their word was on the screen. */
  isReplaying = false;
  /** Set by the desk: does what a key does. */
  press = () => {};
  #held = [];
  /** Stands for the wait in progress, if there is one. */
  #wait = null;
  #isShown = false;
  /** Why keys are refused, if they are, and those that were. */
  #refusal = null;
  #refused = [];
  #composed = null;
  #removeNotice = null;

  constructor(editor, signal) {
    this.editor = editor;
    const options = { capture: true, signal };
    const on = (name, handle) =>
      addEventListener(
        name,
        (event) => this.isActive && [editor, document.body].includes(event.target) && handle(event),
        options,
      );
    on("keydown", (event) => {
      if (event.isComposing || !this.take(keyName(event))) return;
      event.preventDefault();
      event.stopPropagation();
    });
    const takeText = (text) => [...(text ?? "")].forEach((letter) => this.take(letter));
    on("beforeinput", (event) => {
      if (!event.cancelable) return;
      event.preventDefault();
      takeText(event.data);
    });
    let endComposition;
    on("compositionstart", () => (this.#composed = new Promise((end) => (endComposition = end))));
    const oncompositionend = ({ data }) => {
      if (!this.isComposing) return;
      takeText(data);
      this.#composed = null;
      endComposition();
    };
    addEventListener("compositionend", oncompositionend, options);
    addEventListener("pointerdown", () => this.#endRefusal(), options);
    addEventListener("beforeunload", (event) => this.hasKeys && event.preventDefault(), options);
    signal.addEventListener("abort", () => this.cancel());
  }

  get isActive() {
    return Boolean(this.#wait || this.#refusal);
  }

  get isComposing() {
    return this.#composed !== null;
  }

  get hasKeys() {
    return this.#held.length > 0;
  }

  /** Returns whether the key is held or refused, and so must not be acted on. */
  take(key) {
    if (this.#refusal) {
      if (MOVING.test(key)) this.#endRefusal();
      if (!isTyping(key)) return key === "Escape";
      this.#refused.push(key);
    } else if (!this.#wait || !(isTyping(key) || MOVING.test(key))) return false;
    else if (key === "Escape" && this.#isShown) this.cancel();
    else this.#held.push(key);
    this.#show();
    return true;
  }

  /**
   * Holds keys until `load(isWanted)` resolves, and gives its result to `arrive` before them.
   * A later wait, or cancelling, abandons it.
   */
  async during(load, arrive) {
    if (this.#wait) this.cancel();
    this.#endRefusal();
    const wait = (this.#wait = {});
    const isWanted = () => this.#wait === wait;
    this.#show();
    const timer = setTimeout(() => {
      this.#isShown ||= isWanted();
      this.#show();
    }, UNNOTICED_MILLISECONDS);
    try {
      const result = await load(isWanted);
      await this.#composed;
      if (!isWanted()) return;
      this.#wait = null;
      arrive(result);
    } catch (error) {
      if (!isWanted()) return;
      this.#wait = null;
      this.refuse(error.message);
    } finally {
      clearTimeout(timer);
    }
    await this.#replay();
  }

  /** Typing is refused until the annotator moves, clicks or presses Esc. */
  refuse(reason) {
    this.#refusal = reason;
    this.#show();
  }

  cancel() {
    this.#endRefusal();
    if (!this.#wait) return;
    this.#wait = null;
    this.#isShown = false;
    this.#report(this.#held.splice(0));
  }

  async #replay() {
    this.#isShown = false;
    this.isReplaying = true;
    while (this.hasKeys && !this.#wait) {
      const key = this.#held.shift();
      if (!this.take(key)) this.press(key);
      await null; // A dialog that the key has closed acts on its answer meanwhile.
    }
    this.isReplaying = false;
    this.#show();
  }

  #endRefusal() {
    if (!this.#refusal) return;
    this.#refusal = null;
    this.#report(this.#refused.splice(0));
  }

  #report(keys) {
    this.#show();
    if (!keys.some(isCharacter)) return;
    notify([h("strong", {}, t("keys.refused")), written(keys)], { problem: true });
  }

  #show() {
    this.editor.ariaBusy = String(this.#wait !== null);
    this.#removeNotice?.();
    this.#removeNotice = null;
    if (this.#refusal) {
      const keys = this.#refused;
      const more = keys.length ? [h("strong", {}, t("keys.refused")), written(keys)] : [];
      const message = [h("p", {}, this.#refusal), more, h("small", {}, t("keys.resume"))];
      this.#removeNotice = notify(message, { lasting: true, problem: keys.length > 0 });
    } else if (this.#wait && this.#isShown) {
      const message = [h("span.spinner"), t("keys.held"), written(this.#held)];
      const actions = { [`${t("cancel")} (Esc)`]: () => this.cancel() };
      this.#removeNotice = notify(message, { lasting: true, actions });
    }
  }
}
