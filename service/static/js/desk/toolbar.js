import { h, icon } from "../dom.js";
import { t } from "../i18n.js";

/** Groups of commands with their icons. */
const TOOLS = [
  { undo: "undo", redo: "redo" },
  { confirm: "check", line: "checks", doubtful: "doubt" },
  { join: "join", split: "split", flag: "flag", transcribe: "pen" },
  { concordance: "list", accept: "bolt" },
];

export function toolbar({ store, cursor }, { run, hint }) {
  const tool = ([name, symbol]) => {
    const onclick = () => {
      cursor.focus();
      run(name);
    };
    const attributes = { type: "button", title: hint(name), "data-tool": name, onclick };
    return h("button.quiet.tool", attributes, icon(symbol), h("span", {}, t(`tool.${name}`)));
  };
  const group = (tools) => h("div.group", {}, Object.entries(tools).map(tool));

  const number = h("input", { type: "text", inputmode: "numeric", "aria-label": t("page.go") });
  cursor.addEventListener("move", () => (number.value = cursor.word.page));
  number.addEventListener("focus", () => number.select());
  const onsubmit = (event) => {
    event.preventDefault();
    // A number, or else a label such as 12r.
    const wanted = number.value.trim();
    const byNumber = store.outline[Number(wanted) - 1];
    const page = byNumber ?? store.outline.find(({ label }) => label === wanted);
    cursor.goToPage(page?.number ?? cursor.word.page);
    cursor.focus();
  };
  const pager = h(
    "form.group.pager",
    { onsubmit },
    tool(["previousPage", "back"]),
    number,
    h("span", {}, `/ ${store.outline.length}`),
    tool(["nextPage", "forward"]),
  );
  const last = group({ export: "download", help: "keyboard" });
  return h("nav.toolbar", { "aria-label": t("toolbar") }, TOOLS.map(group), pager, last);
}
