import en from "./messages/en.js";
import hu from "./messages/hu.js";
import { recall } from "./preferences.js";

export const language = () =>
  recall("language") ?? (navigator.language.startsWith("hu") ? "hu" : "en");

export const hasMessage = (key) => key in en;

/** The message `key` with its `{names}` filled in. `{count}` picks from `[one, other]`. */
export function t(key, values = {}) {
  let message = (language() === "hu" ? hu : en)[key];
  if (Array.isArray(message)) message = message[values.count === 1 ? 0 : 1];
  return message.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString(language()));
}

/** Never rounds up to certainty or to completion, nor down to nothing. */
export function percent(share) {
  if (share > 0 && share < 0.01) return "<1%";
  return `${share < 1 ? Math.min(99, Math.round(100 * share)) : 100}%`;
}

export function dateAndTime(iso) {
  return new Date(iso).toLocaleString(language(), { dateStyle: "medium", timeStyle: "short" });
}
