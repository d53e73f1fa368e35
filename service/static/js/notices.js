// Messages that appear without taking the focus, so that typing goes on.

import { button, h, iconButton } from "./dom.js";
import { t } from "./i18n.js";

const PASSING_MILLISECONDS = 6000;

export const notices = h("div.notices", { "aria-live": "polite" });

let focusBefore = null;

/** Moves the focus to a notice that awaits an answer, and tells whether there is one. */
export function focusQuestion() {
  const answer = notices.querySelector(".problem button:not(.square)");
  focusBefore = document.activeElement;
  answer?.focus();
  return Boolean(answer);
}

/** `actions` maps labels to callbacks. Any of them, or the returned function, removes it. */
export function notify(message, { actions = {}, lasting = false, problem = false } = {}) {
  const remove = () => {
    if (notice.contains(document.activeElement)) focusBefore?.focus();
    notice.remove();
  };
  const buttons = Object.entries(actions).map(([label, action]) =>
    button(label, () => {
      remove();
      action();
    }),
  );
  const notice = h(
    problem ? "div.notice.problem" : "div.notice",
    { role: problem && "alert", onmousedown: (event) => event.preventDefault() },
    h("div", {}, message),
    buttons,
    !lasting && iconButton("close", t("close"), remove),
  );
  notices.append(notice);
  if (!lasting) setTimeout(remove, PASSING_MILLISECONDS * (problem || buttons.length ? 3 : 1));
  return remove;
}

export function report(error) {
  notify(error.message, { problem: true });
}

/** Shows `message` until `work` settles. */
export async function whileBusy(message, work) {
  const remove = notify([h("span.spinner"), message], { lasting: true });
  try {
    return await work;
  } finally {
    remove();
  }
}
