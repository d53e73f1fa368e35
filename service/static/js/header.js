import { annotator, askName } from "./annotator.js";
import { button, h, icon, iconButton } from "./dom.js";
import { language, t } from "./i18n.js";
import { recall, remember } from "./preferences.js";
import { saveState } from "./saving.js";
import { askToken, needsSignIn, signOut } from "./token.js";

export function applyTheme() {
  document.documentElement.dataset.theme = recall("theme") ?? "system";
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (recall("theme") ?? system) === "dark" ? "light" : "dark";
  remember("theme", next === system ? null : next);
  applyTheme();
}

function switchLanguage() {
  remember("language", language() === "hu" ? "en" : "hu");
  dispatchEvent(new Event("languagechange"));
}

async function signInAgain() {
  if (await askToken()) dispatchEvent(new Event("redraw"));
}

/** The bar on top of every view: the view's own `content`, then the personal settings. */
export function header(signal, ...content) {
  const name = h("span");
  const showName = () => (name.textContent = recall("annotator") ? annotator() : t("name.label"));
  addEventListener("annotatorchange", showName, { signal });
  showName();
  const person = button([icon("user"), name], askName, ".quiet.person");
  person.title = t("name.title");
  const other = button(t("language.other"), switchLanguage, ".quiet");
  other.lang = language() === "hu" ? "en" : "hu";
  const theme = iconButton("theme", t("theme"), switchTheme);
  const signIn = button(t("token.submit"), signInAgain, ".primary");
  const showSignIn = () => (signIn.hidden = !needsSignIn());
  addEventListener("signinchange", showSignIn, { signal });
  showSignIn();
  const exit = iconButton("exit", t("token.signOut"), signOut);
  const settings = h("div.settings", {}, signIn, person, other, theme, exit);
  return h("header.bar", {}, content, saveState, settings);
}
