// The front page's box: paste a text and see it normalized. Nothing is stored.

import { annotator, ensureName } from "../annotator.js";
import { request } from "../api.js";
import { button, fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { notify } from "../notices.js";
import { newKey, outbox } from "../outbox.js";
import { debounced, turns } from "../timing.js";
import {
  candidateList,
  isPunctuation,
  legend,
  oneLine,
  overlaps,
  reference,
  stateBadge,
  tile,
} from "../words.js";
import { popover } from "./popover.js";
import { addDocuments } from "./upload.js";

const SAMPLE = `Vala egy zegen ember az varoſban, kÿnek harom leanÿa vala.
Es monda o̗ nekÿk: zeretem az igaſſagot, mert ygen nagÿ kenÿo̗ru̇leteſſeg az.`;
/** A longer text is better read as a document, which is drawn page by page. */
const MOST_CHARACTERS = 10_000;

/** These outlive the view, so that changing the language keeps the text and the picked units. */
let draft = "";
let picks = [];

/** A pick moves with its word as the text is edited around it, and goes if the word is edited. */
function edit(text) {
  const [old, now] = [[...draft], [...text]];
  const shortest = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shortest && old[head] === now[head]) head++;
  while (tail < shortest - head && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const shift = now.length - old.length;
  picks = picks.flatMap((pick) => {
    if (pick.end <= head) return [pick];
    const moved = { ...pick, start: pick.start + shift, end: pick.end + shift };
    return pick.start >= old.length - tail ? [moved] : [];
  });
  draft = text;
}

const pickOf = (unit) => picks.find(({ start, end }) => start === unit.start && end === unit.end);

/** The collection may have taught other word boundaries, so each picked word is cut out first. */
function savePicks(document, picked) {
  const add = (step, seen) => {
    const signed = { ...step, key: newKey(), annotator: annotator() };
    outbox.add({ document, step: signed, seen, patch: [] });
  };
  const words = picked.map((pick) => ({
    ...pick,
    document,
    revision: "",
    note: null,
    status: "suggested",
  }));
  for (const { start, end } of words) add({ action: "recut", start, end }, []);
  const choice = (word) => ({ ...reference(word), form: word.normalized });
  if (words.length) add({ action: "choose", words: words.map(choice) }, words);
}

export function trial(collection) {
  let shownPicks = () => [];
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
  box.addEventListener("input", () => edit(box.value));
  const keep = button(t("trial.keep"), async () => {
    keep.disabled = true;
    const picked = shownPicks();
    if (picked.length) await ensureName();
    const firstWords = box.value
      .trim()
      .slice(0, 60)
      .split(/[\s/\\.]+/, 4)
      .join(" ");
    const file = new File([box.value], `${firstWords.toWellFormed()}.txt`);
    const [added] = await addDocuments([file], collection(), { from: "text" });
    if (added) savePicks(added.id, picked);
    keep.disabled = false;
  });
  const sample = button(t("trial.sample"), () => {
    edit((box.value = SAMPLE));
    normalize();
  });

  async function normalize() {
    const isLatest = turn();
    keep.disabled = !draft.trim();
    if (keep.disabled) return fill(output, h("p.hint", {}, t("trial.empty")));
    const text = [...draft].slice(0, MOST_CHARACTERS).join("");
    try {
      const json = { text, n: 9, explain: true };
      const { units } = await request("POST", "normalize", { json });
      const cut = text !== draft && h("p.hint", {}, t("trial.cut"));
      if (!isLatest() || !draft.startsWith(text)) return;
      for (const unit of units) {
        if (pickOf(unit))
          Object.assign(unit, { normalized: pickOf(unit).normalized, status: "confirmed" });
      }
      shownPicks = () =>
        picks.filter((pick) => units.some((unit) => unit.original === pick.original));
      fill(output, cut, result([...text], units));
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
      const { start, end, original } = unit;
      picks = [
        ...picks.filter((pick) => !overlaps(pick, unit)),
        { start, end, original, normalized: form },
      ];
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
    await navigator.clipboard.writeText(plain).then(
      () => notify(t("trial.copied")),
      () => notify(t("trial.uncopied"), { problem: true }),
    );
  }

  const copier = navigator.clipboard && button(t("trial.copy"), copy, ".quiet");
  const footer = h("div.actions", {}, legend(["doubtful", "foreign"]), copier);
  return [h("p.hint", {}, t("trial.click")), text, details.element, footer];
}
