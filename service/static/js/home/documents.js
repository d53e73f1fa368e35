// The list of a collection's documents, and the place to drop new ones.

import { request } from "../api.js";
import { dialog, textInput } from "../dialogs.js";
import { button, field, fill, h, icon, iconButton } from "../dom.js";
import { dateAndTime, t } from "../i18n.js";
import { notify, report } from "../notices.js";
import { progressMeter, progressText } from "../progress.js";
import { turns } from "../timing.js";
import { printable } from "../words.js";
import { readingOptions } from "./options.js";
import { addDocuments, remarkText } from "./upload.js";

export const collectionName = ({ name }) => name || t("collection.first");

/** `collection()` is the id of the one shown, and `loadCollections()` resolves to them all. */
export function documentsPane(collection, loadCollections, signal) {
  const list = h("div");
  const turn = turns();
  let collections = [];

  async function refresh() {
    const isLatest = turn();
    try {
      collections = await loadCollections();
      const listed = (deleted) =>
        request("GET", "documents", { query: { deleted, collection: collection() } });
      const [present, deleted] = await Promise.all([false, true].map(listed));
      if (!isLatest()) return;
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
    const limits = { required: true, pattern: ".*\\S.*", maxlength: 200 };
    const name = textInput({ value: document.name, autofocus: true, ...limits });
    const option = (each) =>
      h(
        "option",
        { value: each.id, selected: each.id === document.collection },
        collectionName(each),
      );
    const home = h("select", {}, collections.map(option));
    const answer = dialog({
      title: t("library.rename"),
      body: [field(t("library.name"), name), field(t("collection.label"), home)],
      submit: t("save"),
      result: () => ({ name: printable(name.value), collection: Number(home.value) }),
    });
    name.select();
    if (await answer) update(document, await answer);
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
          document.remarks.map((remark) => h("p", {}, remarkText(remark))),
        ),
    );
  }

  function deletedRow(document) {
    const restore = button(t("library.restore"), () => update(document, { deleted: false }));
    return h("li", {}, h("span.script", {}, document.name), restore);
  }

  const add = (files, options) => addDocuments([...files], collection(), options).then(refresh);
  return { element: h("div.shelf", {}, dropZone(add, signal), list), open: refresh };
}

function dropZone(onfiles, signal) {
  const options = readingOptions();
  const add = (files) => onfiles(files, options.values());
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
