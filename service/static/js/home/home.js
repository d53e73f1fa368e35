import { fill, h } from "../dom.js";
import { header } from "../header.js";
import { t } from "../i18n.js";
import { library } from "./library.js";
import { trial } from "./trial.js";

export function showHome(root, collection, signal) {
  const shelf = library(collection, signal);
  const brand = h("h1.brand", {}, h("img", { src: "static/icon.svg", alt: "" }), t("product"));
  const main = h("main.home", {}, h("div.columns", {}, trial(shelf.collection), shelf.element));
  fill(root, header(signal, brand), main);
}
