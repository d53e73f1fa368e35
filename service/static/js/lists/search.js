// Search, on the front page and beside a document.
//
// A list's `host` has `path(scope)`, `visit(place)`, `latest(word)` and `onchange(listener)`.
// Beside a document it also has `place()`, where the cursor is, and `preview(place)`.

import { request } from "../api.js";
import { textInput } from "../dialogs.js";
import { button, field, fill, h, select } from "../dom.js";
import { t } from "../i18n.js";
import { debounced, turns } from "../timing.js";
import { located, occurrenceButton } from "./occurrences.js";
import { spellingList } from "./spellings.js";

const BATCH = 20;
const MOST_LISTED = 500;
const LAYERS = ["both", "original", "normalized", "lemma", "note"];
const STATES = ["any", "doubtful", "flagged", "suggested", "confirmed", "edited", "automatic"];

export function searchPane(host) {
  const turn = turns();
  const choice = (name, values) => select(values, (value) => t(`${name}.${value}`), begin);
  const box = textInput({
    type: "search",
    class: "script",
    maxlength: 200,
    "aria-label": t("tab.search"),
    placeholder: t("search.placeholder"),
    oninput: debounced(250, begin),
  });
  const [layer, state] = [choice("layer", LAYERS), choice("state", STATES)];
  const scope = choice("scope", ["collection", "document"]);
  const spellings = spellingList(host, narrow);
  const summary = h("p.hint", { role: "status" });
  const list = h("ol.occurrences");
  const more = button(t("more"), () => search(found));
  more.hidden = true;
  let found = [];
  /** The first answer comes at once. Later ones wait for suggestions that are out of date. */
  let wait = false;
  /** One spelling of one form, when the annotator has asked for all its places. */
  let narrowed = null;

  function begin() {
    narrowed = null;
    wait = false;
    found = [];
    renew();
  }

  function narrow({ spelling, form }) {
    narrowed = { spelling, form };
    found = [];
    search();
  }

  function renew() {
    spellings.show(host.path(scope.value), narrowed ? "" : box.value.trim(), layer.value);
    search();
  }

  /** Resolves to null if nothing is being looked for. */
  async function ask(from, limit) {
    const q = box.value.trim() || null;
    const wanted = state.value === "any" ? null : state.value;
    if (!q && !wanted && !narrowed) return null;
    const after = { after: from?.start, after_document: from?.document };
    const query = {
      ...(narrowed ?? { q, layer: layer.value }),
      state: wanted,
      ...after,
      limit,
      wait,
    };
    const reply = await request("GET", `${host.path(scope.value)}/words`, { query });
    return { ...reply, occurrences: reply.occurrences.map(located) };
  }

  /** Goes on after `earlier`, or else lists again as many as are listed. */
  async function search(earlier = []) {
    const isLatest = turn();
    try {
      const limit = earlier.length ? BATCH : Math.min(MOST_LISTED, Math.max(BATCH, found.length));
      const reply = await ask(earlier.at(-1)?.word, limit);
      if (!isLatest()) return;
      found = reply ? [...earlier, ...reply.occurrences] : [];
      const only = narrowed ? `${narrowed.spelling} → ${narrowed.form}: ` : "";
      const count = reply && only + t("search.summary", { count: reply.total });
      fill(summary, count, reply?.pending && ` ${t("search.pending")}`);
      more.hidden = !reply || found.length >= reply.total;
      draw();
      wait = Boolean(reply?.pending);
      if (wait) renewSoon();
    } catch (error) {
      summary.textContent = error.message;
    }
  }

  function draw() {
    const row = (item) => {
      const word = host.latest(item.word);
      return occurrenceButton({ ...item, word }, () => host.visit(word), word.note || null);
    };
    fill(list, found.map(row));
  }

  /** Enter leads to the next match after the cursor, or round to the first. */
  function onsubmit(event) {
    event.preventDefault();
    renew();
    host.preview?.(async () => {
      const first = async (from) => (await ask(from, 1))?.occurrences[0]?.word;
      return (await first(host.place())) ?? (await first()) ?? host.place();
    });
  }

  const filters = h(
    "div.filters",
    {},
    field(t("search.layer"), layer),
    field(t("search.state"), state),
    host.place && field(t("search.scope"), scope),
  );
  const form = h("form.search", { role: "search", onsubmit }, box, filters);
  const element = h("div", {}, form, spellings.element, summary, list, more);
  const renewSoon = debounced(150, () => element.isConnected && renew());
  host.onchange(renewSoon);
  return {
    element,
    open(reading) {
      box.focus();
      box.select();
      if (reading) box.value = "";
      if (reading) narrow(reading);
      renew();
    },
  };
}
