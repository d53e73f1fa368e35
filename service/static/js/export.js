// Asks for a format, and downloads a document or a collection in it.

import { download } from "./api.js";
import { dialog } from "./dialogs.js";
import { h } from "./dom.js";
import { t } from "./i18n.js";
import { report, whileBusy } from "./notices.js";
import { outbox } from "./outbox.js";
import { recall, remember } from "./preferences.js";

const EXPORTS = ["tsv", "csv", "xlsx", "tei", "html", "text", "conllu", "vertical", "jsonl"];
/** These are written only into the file that a document came from. */
const IN_PLACE = ["page", "alto"];

export function askExport({ id, format }) {
  const own = IN_PLACE.filter((each) => each === format);
  return ask(t("command.export"), `documents/${id}/export`, [...EXPORTS, ...own, "pairs"]);
}

export function askCollectionExport(id) {
  const offered = [...EXPORTS, "pairs", "model"];
  return ask(t("collection.export"), `collections/${id}/export`, offered, t("export.archive"));
}

async function ask(title, path, offered, hint) {
  const last = offered.find((format) => format === recall("export")) ?? offered[0];
  const option = (value) => {
    const radio = {
      type: "radio",
      name: "to",
      value,
      checked: value === last,
      autofocus: value === last,
    };
    const [name, description] = t(`export.${value}`).split(": ");
    return h("label", {}, h("input", radio), h("strong", {}, name), h("small", {}, description));
  };
  const list = h(
    "div.formats",
    { role: "radiogroup", "aria-label": t("upload.from") },
    offered.map(option),
  );
  const tags = h("input", { type: "checkbox", name: "tags" });
  const to = await dialog({
    title,
    body: [hint && h("p.hint", {}, hint), list, h("label.option", {}, tags, t("export.tags"))],
    submit: t("export.submit"),
    result: () => list.querySelector(":checked").value,
  });
  if (!to) return;
  remember("export", to);
  const query = { to, tags: tags.checked };
  const exporting = outbox.emptied().then(() => download(path, query));
  await whileBusy(t("export.busy"), exporting).catch(report);
}
