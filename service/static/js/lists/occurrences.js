// A word in its context, as the concordance, the search and the review queue show it.

import { button, h } from "../dom.js";
import { t } from "../i18n.js";
import { oneLine, tile } from "../words.js";

/** An item of the server's, whose word now knows its document. */
export const located = (item) => ({ ...item, word: { ...item.word, document: item.document } });

export function locus({ word, page = word.page, page_label, line_label }) {
  const line = line_label && t("line.label", { label: line_label });
  return [page_label || t("page.number", { number: page }), line].filter(Boolean).join(", ");
}

export const fullLocus = (place) => `${place.document_name}, ${locus(place)}`;

export function occurrenceButton(occurrence, onclick, remark) {
  const { word, before, after } = occurrence;
  return h(
    "li",
    { "data-place": `${word.document}:${word.start}` },
    h(
      "button.occurrence",
      { type: "button", onclick },
      tile(word),
      h("span.context.script", {}, before, " ", h("mark", {}, oneLine(word.original)), " ", after),
      h("small", {}, remark ?? fullLocus(occurrence)),
    ),
  );
}

/** The first of `count` places, each of which leads to its word. */
export function placeLinks({ places, count }, visit, showAll) {
  const link = (place) => {
    const label = [fullLocus(place), place.annotator && `(${place.annotator})`].join(" ").trim();
    return button(label, () => visit(place), ".link");
  };
  const more = count > places.length && button(t("places.all", { count }), showAll, ".link");
  return h("div.places", {}, places.map(link), more);
}
