import { button, field, h, iconButton } from "./dom.js";
import { t } from "./i18n.js";
import { printable } from "./words.js";

/**
 * Shows a modal form. Resolves to what `result()` gives on submitting, or to null if it is
 * dismissed. Focus returns to where it was.
 */
export function dialog({ title, body, submit, result = () => true, extra, look = "" }) {
  return new Promise((resolve) => {
    const finish = (value) => {
      element.close();
      element.remove();
      resolve(value);
    };
    const dismiss = () => finish(null);
    const onsubmit = (event) => {
      event.preventDefault();
      finish(result(event.submitter));
    };
    // The browser would take the first button, which need not be the one that is lit.
    const onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
      event.preventDefault();
      element.querySelector("footer .primary")?.click();
    };
    const footer =
      submit &&
      h(
        "footer",
        {},
        typeof submit === "string" ? h("button.primary", {}, submit) : submit,
        extra,
        button(t("cancel"), dismiss, ".quiet"),
      );
    const header = h("header", {}, h("h2", {}, title), iconButton("close", t("close"), dismiss));
    const element = h(
      `dialog${look}`,
      { "aria-label": title, oncancel: dismiss, onclose: dismiss },
      h("form", { onsubmit, onkeydown }, header, h("div.body", {}, body), footer),
    );
    document.body.append(element);
    element.showModal();
  });
}

/** A text box for manuscript text, which the browser must not correct or complete. */
export function textInput(attributes) {
  const literal = { autocomplete: "off", autocapitalize: "off", autocorrect: "off" };
  return h("input", { type: "text", spellcheck: "false", ...literal, ...attributes });
}

/** Asks for one line of text that is not blank. */
export function askText({ title, label, hint, submit = t("save"), ...attributes }) {
  const input = textInput({ required: true, autofocus: true, pattern: ".*\\S.*", ...attributes });
  const body = field(label, input, hint);
  const answer = dialog({ title, body, submit, result: () => printable(input.value) });
  input.select();
  return answer;
}
