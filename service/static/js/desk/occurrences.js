// A word in its context, as the concordance, the search and the review queue show it.

import { h } from "../dom.js";
import { t } from "../i18n.js";
import { oneLine, tile } from "../words.js";

export function locus({ word, page_label, line_label }) {
  return [page_label || t("page.number", { number: word.page }), line_label]
    .filter(Boolean)
    .join(", ");
}

export function occurrenceButton(occurrence, onclick, remark) {
  const { word, before, after } = occurrence;
  return h(
    "li",
    {},
    h(
      "button.occurrence",
      { type: "button", onclick },
      tile(word),
      h("span.context.script", {}, before, " ", h("mark", {}, oneLine(word.original)), " ", after),
      h("small", {}, remark ?? locus(occurrence)),
    ),
  );
}
