import { textInput } from "../dialogs.js";
import { button, field, fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { report } from "../notices.js";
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

  /** Resolves to null if nothing is being looked for. */
  async function ask(after, limit) {
    const q = box.value.trim() || null;
    const wanted = state.value === "any" ? null : state.value;
    if (!q && !wanted) return null;
    return store.get("words", { q, layer: layer.value, state: wanted, after, limit });
  }

  /** Resolves to what it found, even if a later search has taken over the list. */
  async function search(earlier = []) {
    const isLatest = turn();
    try {
      const reply = await ask(earlier.at(-1)?.word.start, BATCH);
      const occurrences = reply ? [...earlier, ...reply.occurrences] : [];
      if (!isLatest()) return occurrences;
      found = occurrences;
      summary.textContent = reply ? t("search.summary", { count: reply.total }) : "";
      more.hidden = !reply || found.length >= reply.total;
      fill(
        list,
        found.map((item) => occurrenceButton(item, () => visit(item), item.word.note || null)),
      );
      return found;
    } catch (error) {
      summary.textContent = error.message;
      return [];
    }
  }

  async function onsubmit(event) {
    event.preventDefault();
    const from = cursor.word.start;
    let matches = await search();
    // The list holds only the first matches, and the next one may lie beyond them.
    if (matches.length === BATCH && matches.at(-1).word.start <= from) {
      const later = await ask(from, 1).catch(report);
      matches = [...matches, ...(later?.occurrences ?? [])];
    }
    const next = matches.find(({ word }) => word.start > from) ?? matches[0];
    if (next && cursor.word.start === from) cursor.go(next.word);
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
