// The panel beside the text: the cursor's word above one of its tabs.

import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { consistencyPane } from "../lists/consistency.js";
import { searchPane } from "../lists/search.js";
import { historyPane } from "./history.js";
import { inspector } from "./inspector.js";
import { Review } from "./review.js";

function reminder() {
  const keys = { Enter: "confirm", "?": "help" };
  const item = ([key, name]) => h("span", {}, h("kbd", {}, key), " ", t(`tool.${name}`));
  return h("p.reminder", {}, Object.entries(keys).map(item));
}

export class Panel {
  constructor(desk, onpick, signal) {
    const { store, cursor } = desk;
    const host = {
      path: (scope) => store.path(scope),
      latest: (word) => store.latest(word),
      onchange: (listener) => store.on("revision", listener),
      place: () => cursor.word,
      preview: (place) => cursor.jump(place),
      visit(place) {
        cursor.focus();
        cursor.jump(place);
      },
    };
    this.review = new Review(store, cursor, signal);
    this.panes = {
      word: { open: () => cursor.focus() },
      review: this.review,
      search: searchPane(host),
      consistency: consistencyPane(host, (reading) => this.show("search", reading)),
      history: historyPane(store, cursor),
    };
    const tab = (name) =>
      h(
        "button",
        { type: "button", role: "tab", onclick: () => this.show(name) },
        t(`tab.${name}`),
      );
    this.tabs = new Map(Object.keys(this.panes).map((name) => [name, tab(name)]));
    this.pane = h("div.pane");
    this.element = h(
      "aside.panel",
      { "aria-label": t("panel") },
      h("div.tabs", { role: "tablist" }, [...this.tabs.values()]),
      h("div.panel-body", { role: "tabpanel" }, inspector(desk, onpick), this.pane, reminder()),
    );
  }

  show(name, subject) {
    this.review.close();
    this.element.dataset.tab = name;
    for (const [other, tab] of this.tabs) tab.setAttribute("aria-selected", String(other === name));
    fill(this.pane, this.panes[name].element);
    this.panes[name].open(subject);
  }

  focus() {
    this.tabs.get(this.element.dataset.tab).focus();
  }
}
