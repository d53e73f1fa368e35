// The front page's box: paste a text and see it normalized. Nothing is stored.

import { request } from "../api.js";
import { button, fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { notify, report } from "../notices.js";
import { debounced, turns } from "../timing.js";
import { candidateList, isPunctuation, legend, oneLine, stateBadge, tile } from "../words.js";
import { popover } from "./popover.js";
import { addDocument } from "./upload.js";

const SAMPLE = `Vala egy zegen ember az varoſban, kÿnek harom leanÿa vala.
Es monda o̗ nekÿk: zeretem az igaſſagot, mert ygen nagÿ kenÿo̗ru̇leteſſeg az.`;
/** A longer text is better read as a document, which is drawn page by page. */
const MOST_CHARACTERS = 10_000;

/** Outlives the view, so that changing the language keeps the text. */
let draft = "";

export function trial() {
  const turn = turns();
  const output = h("div.trial-output");
  const box = h("textarea.script", {
    rows: 4,
    spellcheck: "false",
    autocapitalize: "off",
    "aria-label": t("trial.label"),
    placeholder: t("trial.placeholder"),
    oninput: debounced(200, normalize),
  });
  const keep = button(t("trial.keep"), () => {
    const firstWords = box.value
      .trim()
      .slice(0, 60)
      .split(/[\s/\\.]+/, 4)
      .join(" ");
    addDocument(new File([box.value], `${firstWords.toWellFormed()}.txt`), { from: "text" });
  });
  const sample = button(t("trial.sample"), () => {
    box.value = SAMPLE;
    normalize();
  });

  async function normalize() {
    const isLatest = turn();
    draft = box.value;
    keep.disabled = !draft.trim();
    if (keep.disabled) return fill(output, h("p.hint", {}, t("trial.empty")));
    const text = [...draft].slice(0, MOST_CHARACTERS).join("");
    try {
      const json = { text, n: 9, explain: true };
      const { units } = await request("POST", "normalize", { json });
      const cut = text !== draft && h("p.hint", {}, t("trial.cut"));
      if (isLatest()) fill(output, cut, result([...text], units));
    } catch (error) {
      if (isLatest()) fill(output, h("p.error", { role: "alert" }, error.message));
    }
  }

  box.value = draft;
  normalize();
  const heading = [h("h2", {}, t("trial.title")), h("p.hint", {}, t("trial.intro"))];
  return h("section.card.trial", {}, heading, box, h("div.actions", {}, sample, keep), output);
}

/** `letters` are code points, which is what the units' offsets count. */
function result(letters, units) {
  const gapBefore = (index) =>
    letters.slice(units[index - 1]?.end ?? 0, units[index]?.start).join("");
  const details = popover(t("candidates"));
  const text = h("div.interlinear", { lang: "hu" });
  const tiles = [];

  function draw(index) {
    const unit = units[index];
    if (isPunctuation(unit)) return tile(unit);
    const element = tile(unit, "button");
    element.addEventListener("click", () => select(index));
    return element;
  }

  function select(index) {
    const unit = units[index];
    const onpick = (form) => {
      details.hide();
      Object.assign(unit, { normalized: form, status: "confirmed" });
      tiles[index].replaceWith((tiles[index] = draw(index)));
      tiles[index].focus();
    };
    const name = h("h3.script", {}, oneLine(unit.original));
    const list = candidateList(unit, { onpick });
    list.addEventListener("keydown", (event) => {
      const candidate = /^[1-9]$/.test(event.key) && unit.candidates[event.key - 1];
      if (candidate) onpick(candidate.form);
    });
    details.show(tiles[index], h("div.word-head", {}, name, stateBadge(unit)), list);
    list.querySelector("button")?.focus({ preventScroll: true });
  }

  units.forEach((_, index) => {
    if (!index || gapBefore(index).includes("\n")) text.append(h("div.words"));
    text.lastChild.append((tiles[index] = draw(index)));
  });

  async function copy() {
    const plain = units.map((unit, index) => gapBefore(index) + unit.normalized).join("");
    await navigator.clipboard.writeText(plain).then(() => notify(t("trial.copied")), report);
  }

  const copier = navigator.clipboard && button(t("trial.copy"), copy, ".quiet");
  const footer = h("div.actions", {}, legend(["doubtful", "foreign"]), copier);
  return [h("p.hint", {}, t("trial.click")), text, details.element, footer];
}
