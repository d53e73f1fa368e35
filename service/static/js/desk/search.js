import { textInput } from "../dialogs.js";
import { button, field, fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { debounced, turns } from "../timing.js";
import { occurrenceButton } from "./occurrences.js";

const BATCH = 50;
const LAYERS = ["both", "original", "normalized"];
const STATES = ["any", "doubtful", "flagged", "suggested", "confirmed", "edited", "automatic"];

export function searchPane(store, cursor) {
  const turn = turns();
  const select = (name, values) =>
    h(
      "select",
      { onchange: () => search() },
      values.map((value) => h("option", { value }, t(`${name}.${value}`))),
    );
  const box = textInput({
    type: "search",
    class: "script",
    maxlength: 200,
    "aria-label": t("tab.search"),
    placeholder: t("search.placeholder"),
    oninput: debounced(250, () => search()),
  });
  const [layer, state] = [select("layer", LAYERS), select("state", STATES)];
  const summary = h("p.hint", { role: "status" });
  const list = h("ol.occurrences");
  const more = button(t("more"), () => search(found));
  more.hidden = true;
  let found = [];

  function visit({ word }) {
    cursor.go(word);
    cursor.focus();
  }

  async function search(earlier = []) {
    const isLatest = turn();
    const q = box.value.trim() || null;
    const wanted = state.value === "any" ? null : state.value;
    const query = { q, layer: layer.value, state: wanted, after: earlier.at(-1)?.word.start };
    try {
      const reply = (q || wanted) && (await store.get("words", { ...query, limit: BATCH }));
      if (!isLatest()) return;
      found = reply ? [...earlier, ...reply.occurrences] : [];
      summary.textContent = reply ? t("search.summary", { count: reply.total }) : "";
      more.hidden = !reply || found.length >= reply.total;
      fill(
        list,
        found.map((item) => occurrenceButton(item, () => visit(item), item.word.note || null)),
      );
    } catch (error) {
      summary.textContent = error.message;
    }
  }

  async function onsubmit(event) {
    event.preventDefault();
    await search();
    const next = found.find(({ word }) => word.start > cursor.word.start) ?? found[0];
    if (next) cursor.go(next.word);
  }

  const filters = h(
    "div.filters",
    {},
    field(t("search.layer"), layer),
    field(t("search.state"), state),
  );
  return {
    element: h(
      "div",
      {},
      h("form.search", { role: "search", onsubmit }, box, filters),
      summary,
      list,
      more,
    ),
    open() {
      box.focus();
      box.select();
      search();
    },
  };
}
