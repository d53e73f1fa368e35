// Keys are named by the character that they type, not by their position, so they are the same on
// Hungarian and English layouts.

import { t } from "../i18n.js";

/** A character, or a name such as `Shift+Enter` or `Ctrl+Z`. */
export function keyName(event) {
  // Windows reports AltGr as Ctrl with Alt.
  const altGraph = event.getModifierState("AltGraph") || (event.ctrlKey && event.altKey);
  const control = (event.ctrlKey || event.metaKey) && !altGraph;
  const key = event.key ?? "";
  if (isCharacter(key) && !control) return key;
  const modifiers = [control && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...modifiers.filter(Boolean), isCharacter(key) ? key.toUpperCase() : key].join("+");
}

export const isCharacter = (key) => [...key].length === 1;

export function keyLabel(key) {
  const arrows = { ArrowRight: "→", ArrowLeft: "←", ArrowUp: "↑", ArrowDown: "↓" };
  return { ...arrows, Escape: "Esc", " ": t("key.space") }[key] ?? key;
}

/** What a key does in a text box or a dialog. The browser does it only for a real key press. */
export function imitate(key, target) {
  const dialog = target.closest("dialog");
  if (isCharacter(key)) document.execCommand("insertText", false, key);
  else if (key === "Backspace") document.execCommand("delete");
  else if (key === "Delete") document.execCommand("forwardDelete");
  else if (key === "Escape") dialog?.dispatchEvent(new Event("cancel"));
  else if (key === "Enter" && dialog) dialog.querySelector("footer .primary")?.click();
  else if (key === "Enter") target.form?.requestSubmit();
  else if (target.selectionStart != null) {
    const { selectionStart: start, selectionEnd: end, value } = target;
    const step = Number(start === end);
    const carets = { Home: 0, End: value.length, ArrowLeft: start - step, ArrowRight: end + step };
    if (key in carets) target.setSelectionRange(Math.max(0, carets[key]), Math.max(0, carets[key]));
  }
}
