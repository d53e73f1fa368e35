// Routes: `#/collections/ID` is the front page, and `#/documents/ID/OFFSET` a word of a document.

import { showDesk } from "./desk/desk.js";
import { button, fill, h } from "./dom.js";
import { applyTheme, header } from "./header.js";
import { showHome } from "./home/home.js";
import { language, t } from "./i18n.js";
import { notices } from "./notices.js";
import { showSaveState, watchSaving } from "./saving.js";
import { takeTokenFromAddress } from "./token.js";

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
    else showHome(root, Number(location.hash.match(/^#\/collections\/(\d+)$/)?.[1]), signal);
  } catch (error) {
    const home = h("a", { href: "#/" }, t("desk.back"));
    const again = h("div.actions", {}, button(t("save.again"), route), home);
    const message = [h("h1", {}, t("desk.unavailable")), h("p", {}, error.message), again];
    fill(root, header(signal), h("main.empty", {}, message));
  }
}

addEventListener("hashchange", route);
addEventListener("languagechange", route);
addEventListener("redraw", route);
addEventListener("leave", () => visit.abort());
// A file dropped beside the drop zone would otherwise replace the application.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}
applyTheme();
watchSaving();
route();
