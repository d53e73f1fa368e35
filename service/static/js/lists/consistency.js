// The spellings that were checked to different forms in a collection.

import { request } from "../api.js";
import { button, fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { debounced, turns } from "../timing.js";
import { placeLinks } from "./occurrences.js";

const BATCH = 30;

/** `showAll` lists every place where a spelling has a form. */
export function consistencyPane(host, showAll) {
  const element = h("div.consistency");
  const turn = turns();

  function row({ spelling, readings }) {
    const reading = (each) =>
      h(
        "li",
        {},
        h("span.script", {}, each.form),
        h("small", {}, ` ${each.count}× · ${each.annotators.join(", ")}`),
        placeLinks(each, host.visit, () => showAll({ spelling, form: each.form })),
      );
    return h("li", {}, h("h3.script", {}, spelling), h("ul", {}, readings.map(reading)));
  }

  async function load(earlier = []) {
    const isLatest = turn();
    try {
      const query = { limit: BATCH, offset: earlier.length };
      const path = `${host.path("collection")}/inconsistencies`;
      const { total, spellings } = await request("GET", path, { query });
      if (!isLatest()) return;
      const all = [...earlier, ...spellings];
      const summary = total ? t("consistency.summary", { count: total }) : t("consistency.none");
      const more = all.length < total && button(t("more"), () => load(all));
      fill(element, h("p.hint", {}, summary), h("ol.occurrences", {}, all.map(row)), more);
    } catch (error) {
      fill(element, h("p.error", { role: "alert" }, error.message));
    }
  }

  host.onchange(debounced(300, () => element.isConnected && load()));
  return { element, open: () => load() };
}
