// Every spelling of the modern word or the lemma that is searched for.

import { request } from "../api.js";
import { button, fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { turns } from "../timing.js";
import { placeLinks } from "./occurrences.js";

const BATCH = 100;

export function spellingList(host, onnarrow) {
  const element = h("div.spellings");
  const turn = turns();
  const opened = new Set();

  function row(entry) {
    const { spelling, form, count } = entry;
    const key = `${spelling} ${form}`;
    const ontoggle = ({ target }) => opened[target.open ? "add" : "delete"](key);
    const name = h("span.script", {}, spelling, h("small", {}, ` → ${form}`));
    return h(
      "details",
      { open: opened.has(key), ontoggle },
      h("summary", {}, name, h("b", {}, count.toLocaleString())),
      placeLinks(entry, host.visit, () => onnarrow(entry)),
    );
  }

  async function show(path, q, layer, earlier = []) {
    const isLatest = turn();
    if (!q || layer === "original" || layer === "note") return fill(element);
    const wanted = { q, layer: layer === "lemma" ? layer : "normalized" };
    const query = { ...wanted, limit: BATCH, offset: earlier.length };
    const reply = await request("GET", `${path}/spellings`, { query }).catch(() => null);
    if (!isLatest()) return;
    if (!reply?.total) return fill(element);
    const all = [...earlier, ...reply.spellings];
    const more = all.length < reply.total && button(t("more"), () => show(path, q, layer, all));
    fill(element, h("h3", {}, t("spellings.title", { count: reply.total })), all.map(row), more);
  }

  return { element, show };
}
