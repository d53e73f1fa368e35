// Routes: `#/` is the front page and `#/documents/ID/OFFSET` a word of a document.

import { takeTokenFromAddress } from "./api.js";
import { showDesk } from "./desk/desk.js";
import { fill, h } from "./dom.js";
import { applyTheme, header } from "./header.js";
import { showHome } from "./home/home.js";
import { language, t } from "./i18n.js";
import { notices } from "./notices.js";
import { showSaveState, watchSaving } from "./saving.js";

let visit = new AbortController();

async function route() {
  visit.abort();
  takeTokenFromAddress();
  visit = new AbortController();
  const { signal } = visit;
  const root = h("div.view");
  for (const open of document.querySelectorAll("dialog")) open.close();
  fill(document.body, root, notices);
  document.documentElement.lang = language();
  document.title = t("product");
  showSaveState();

  const [, id, start] = location.hash.match(/^#\/documents\/(\d+)(?:\/(\d+))?$/) ?? [];
  try {
    if (id) await showDesk(root, Number(id), start && Number(start), signal);
    else showHome(root, signal);
  } catch (error) {
    const home = h("a", { href: "#/" }, t("desk.back"));
    const message = [h("h1", {}, t("desk.unavailable")), h("p", {}, error.message), home];
    fill(root, header(signal), h("main.empty", {}, message));
  }
}

addEventListener("hashchange", route);
addEventListener("languagechange", route);
// A file dropped beside the drop zone would otherwise replace the application.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}
applyTheme();
route();
watchSaving();
