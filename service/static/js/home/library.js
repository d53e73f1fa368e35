// The collections: one of them at a time, with its documents, its search and its consistency list.

import { request } from "../api.js";
import { askText } from "../dialogs.js";
import { fill, h, iconButton } from "../dom.js";
import { askCollectionExport } from "../export.js";
import { t } from "../i18n.js";
import { consistencyPane } from "../lists/consistency.js";
import { searchPane } from "../lists/search.js";
import { report } from "../notices.js";
import { recall, remember } from "../preferences.js";
import { collectionName, documentsPane } from "./documents.js";

const FIRST = 1;

export function library(wanted, signal) {
  let id = wanted || recall("collection") || FIRST;
  let collections = [];
  const choice = h("select.script", {
    "aria-label": t("collection.label"),
    onchange: () => open(Number(choice.value)),
  });

  async function refresh() {
    collections = await request("GET", "collections");
    if (!collections.some((each) => each.id === id)) id = FIRST;
    remember("collection", id);
    const option = (each) =>
      h("option", { value: each.id, selected: each.id === id }, collectionName(each));
    fill(choice, collections.map(option));
    return collections;
  }

  async function open(other) {
    id = other;
    history.replaceState(null, "", `#/collections/${id}`);
    show("documents");
  }

  async function name(title, method, path, value) {
    const given = await askText({ title, label: t("library.name"), value, maxlength: 200 });
    if (given)
      await request(method, path, { json: { name: given } }).then(({ id }) => open(id), report);
  }

  const host = {
    path: () => `collections/${id}`,
    latest: (word) => word,
    onchange: () => {},
    visit: ({ document, start }) => (location.hash = `#/documents/${document}/${start}`),
  };
  const panes = {
    documents: documentsPane(() => id, refresh, signal),
    search: searchPane(host),
    consistency: consistencyPane(host, (reading) => show("search", reading)),
  };
  const tab = (pane) =>
    h("button", { type: "button", role: "tab", onclick: () => show(pane) }, t(`tab.${pane}`));
  const tabs = new Map(Object.keys(panes).map((pane) => [pane, tab(pane)]));
  const body = h("div", { role: "tabpanel" });

  function show(pane, subject) {
    for (const [other, each] of tabs) each.setAttribute("aria-selected", String(other === pane));
    fill(body, panes[pane].element);
    panes[pane].open(subject);
  }

  const present = () => choice.selectedOptions[0]?.textContent;
  const bar = h(
    "div.collection",
    {},
    choice,
    iconButton("pen", t("collection.rename"), () =>
      name(t("collection.rename"), "PATCH", host.path(), present()),
    ),
    iconButton("download", t("collection.export"), () => askCollectionExport(id)),
    iconButton("plus", t("collection.new"), () => name(t("collection.new"), "POST", "collections")),
  );
  show("documents");
  const heading = h("h2", {}, t("collection.label"));
  const tablist = h("div.tabs", { role: "tablist" }, [...tabs.values()]);
  return {
    element: h("section.card.library", {}, heading, bar, tablist, body),
    collection: () => id,
  };
}
