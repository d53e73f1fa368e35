import { fill, h, icon } from "../dom.js";
import { t } from "../i18n.js";
import { scopeChoice } from "./scope.js";

/** Groups of commands with their icons. */
const TOOLS = [
  { undo: "undo", redo: "redo" },
  { confirm: "check", line: "checks", doubtful: "doubt" },
  { join: "join", split: "split", flag: "flag", transcribe: "pen" },
  { concordance: "list", accept: "bolt" },
];

export function toolbar({ store, cursor }, { click, hint }) {
  const tool = ([name, symbol]) => {
    const onclick = () => {
      cursor.focus();
      click(name);
    };
    const attributes = { type: "button", title: hint(name), "data-tool": name, onclick };
    return h("button.quiet.tool", attributes, icon(symbol), h("span", {}, t(`tool.${name}`)));
  };
  const group = (tools) => h("div.group", {}, Object.entries(tools).map(tool));

  const number = h("input", { type: "text", inputmode: "numeric", "aria-label": t("page.go") });
  cursor.addEventListener("move", () => (number.value = cursor.word.page));
  number.addEventListener("focus", () => number.select());
  const total = h("span");
  store.on("document", () => fill(total, `/ ${store.pages.outline.length}`));
  const onsubmit = (event) => {
    event.preventDefault();
    // A number, or else a label such as 12r.
    const wanted = number.value.trim();
    const { outline } = store.pages;
    const page = outline[Number(wanted) - 1] ?? outline.find(({ label }) => label === wanted);
    cursor.focus();
    cursor.goToPage(page?.number ?? cursor.word.page);
  };
  const pager = h(
    "form.group.pager",
    { onsubmit },
    tool(["previousPage", "back"]),
    number,
    total,
    tool(["nextPage", "forward"]),
  );
  const scope = h(
    "div.group",
    {},
    scopeChoice(store, () => cursor.focus()),
  );
  const last = group({ export: "download", help: "keyboard" });
  return h("nav.toolbar", { "aria-label": t("toolbar") }, TOOLS.map(group), scope, pager, last);
}
