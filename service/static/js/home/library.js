// The list of documents, and the place to drop a new one.

import { request } from "../api.js";
import { askText } from "../dialogs.js";
import { button, fill, h, icon, iconButton } from "../dom.js";
import { dateAndTime, t } from "../i18n.js";
import { notify, report } from "../notices.js";
import { progressMeter, progressText } from "../progress.js";
import { addDocuments, readingOptions } from "./upload.js";

export function library(signal) {
  const list = h("div");

  async function refresh() {
    try {
      const [present, deleted] = await Promise.all(
        [false, true].map((deleted) => request("GET", "documents", { query: { deleted } })),
      );
      fill(
        list,
        present.length
          ? h("ul.documents", {}, present.map(row))
          : h("p.hint", {}, t("library.empty")),
        deleted.length > 0 &&
          h(
            "details.deleted",
            {},
            h("summary", {}, t("library.deleted", { count: deleted.length })),
            h("ul.documents", {}, deleted.map(deletedRow)),
          ),
      );
    } catch (error) {
      fill(list, h("p.error", { role: "alert" }, error.message));
    }
  }

  const update = ({ id }, json) =>
    request("PATCH", `documents/${id}`, { json }).then(refresh, report);

  async function rename(document) {
    const labels = { title: t("library.rename"), label: t("library.name") };
    const name = await askText({ ...labels, value: document.name, maxlength: 200 });
    if (name) update(document, { name });
  }

  async function remove(document) {
    await request("DELETE", `documents/${document.id}`);
    const actions = { [t("command.undo")]: () => update(document, { deleted: false }) };
    notify(t("library.removed", { name: document.name }), { actions });
    refresh();
  }

  function row(document) {
    const { id, name, progress, changed } = document;
    const facts = [
      t("count.words", { count: progress.words }),
      t("count.pages", { count: document.pages }),
      dateAndTime(changed),
    ];
    return h(
      "li",
      {},
      h(
        "a",
        { href: `#/documents/${id}` },
        h("strong.script", {}, name),
        h("small", {}, facts.join(" · ")),
        progressMeter(progress),
        h("small", {}, progressText(progress)),
      ),
      iconButton("pen", `${t("library.rename")}: ${name}`, () => rename(document)),
      iconButton("trash", `${t("library.delete")}: ${name}`, () => remove(document).catch(report)),
      document.notes.length > 0 &&
        h(
          "details.notes",
          {},
          h("summary", {}, t("library.notes", { count: document.notes.length })),
          document.notes.map((note) => h("p", { lang: "en" }, note)),
        ),
    );
  }

  function deletedRow(document) {
    const restore = button(t("library.restore"), () => update(document, { deleted: false }));
    return h("li", {}, h("span.script", {}, document.name), restore);
  }

  refresh();
  const heading = h("h2", {}, t("library.title"));
  return h("section.card.library", {}, heading, dropZone(refresh, signal), list);
}

function dropZone(onadded, signal) {
  const options = readingOptions();
  const add = (files) => addDocuments([...files], options.values()).then(onadded);
  const picker = h("input.visually-hidden", {
    type: "file",
    multiple: true,
    onchange: () => {
      add(picker.files);
      picker.value = "";
    },
  });
  const text = [h("strong", {}, t("library.drop")), h("small", {}, t("library.formats"))];
  const zone = h("label.drop-zone", {}, picker, icon("upload"), text);
  const light = (on) => zone.classList.toggle("lit", on);
  const ondrop = (event) => {
    light(false);
    add(event.dataTransfer.files);
  };
  addEventListener("dragover", (event) => light(event.dataTransfer.types.includes("Files")), {
    signal,
  });
  addEventListener("dragleave", () => light(false), { signal });
  addEventListener("drop", ondrop, { signal });
  return [zone, h("details", {}, h("summary", {}, t("upload.options")), options.element)];
}
