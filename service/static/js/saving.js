// Shows how saving goes: the state in the header, and one notice for all the steps refused.

import { describe } from "./api.js";
import { renewed, yielding } from "./conflicts.js";
import { button, fill, h, icon } from "./dom.js";
import { t } from "./i18n.js";
import { fullLocus } from "./lists/occurrences.js";
import { notify } from "./notices.js";
import { newKey, outbox } from "./outbox.js";
import { overlaps } from "./words.js";

const MOST_WORDS_SHOWN = 5;

export const saveState = h("span.save-state");

/** For each lasting notice, what it says and how it is removed. */
const shown = new Map();

export function watchSaving() {
  outbox.addEventListener("change", showSaveState);
  outbox.resume();
}

export function showSaveState() {
  const { waiting, refused, failure } = outbox;
  const count = refused.length + (failure ? waiting.length : 0);
  const state = count ? "failed" : waiting.length ? "saving" : "saved";
  saveState.dataset.state = state;
  fill(saveState, icon(count ? "close" : "check"), t(`save.${state}`, { count }));

  const cause =
    waiting.length && failure && (failure.body ? describe(failure.body) : failure.message);
  keep("failure", cause, () => [h("strong", {}, t("save.retrying")), h("p", {}, cause)]);
  const title = t("save.refused", { count: refused.length });
  keep("refused", refused.length && title + refused.map(({ step }) => step.key), () => [
    h("strong", {}, title),
    h("ol.refusals", {}, refused.map(refusal)),
  ]);
}

/** Draws a notice anew only if it has something else to say, so that its buttons keep still. */
function keep(name, content, draw) {
  if (shown.get(name)?.content === content) return;
  shown.get(name)?.remove?.();
  shown.set(name, {
    content,
    remove: content ? notify(draw(), { problem: true, lasting: true }) : null,
  });
}

/** Replaces a refused entry with new steps, of which the last does what is left of it. */
function resend(entry, steps) {
  for (const [index, { document, step }] of steps.entries()) {
    const named = [step.word, ...(step.words ?? [])].map((word) => word?.start);
    const isLeft = (word) =>
      index === steps.length - 1 && (!step.words || named.includes(word.start));
    const patch = entry.patch.filter(isLeft);
    outbox.add({ document, step: { ...step, key: newKey() }, seen: entry.seen, patch });
  }
  outbox.forget(entry);
}

const reading = (word) =>
  `${word.original} → ${word.normalized}` + (word.note == null ? "" : ` ⚑ ${word.note}`);

const link = (label, document, start = 0) =>
  h("a", { href: `#/documents/${document}/${start}` }, label);

function refusal(entry) {
  if (entry.refusal.conflicts?.length) return conflict(entry);
  const { document, patch } = entry;
  return h(
    "li",
    {},
    h(
      "p.script",
      {},
      link(patch.slice(0, MOST_WORDS_SHOWN).map(reading).join(", "), document, patch[0]?.start),
    ),
    h("p", {}, describe(entry.refusal)),
    h(
      "div.actions",
      {},
      button(t("save.again"), () => resend(entry, [entry])),
      button(t("save.discard"), () => outbox.forget(entry)),
    ),
  );
}

function conflict(entry) {
  const { conflicts } = entry.refusal;
  const contested = (mine) => conflicts.some((theirs) => overlaps(mine, theirs.word));
  const row = (name, word) => [h("dt", {}, name), h("dd.script", {}, reading(word))];
  const theirs = conflicts.filter(
    ({ word }, index) => word.start !== conflicts[index - 1]?.word.start,
  );
  const mine = entry.patch.filter(contested);
  const rest = yielding(entry, conflicts);
  return h(
    "li",
    {},
    link(fullLocus(conflicts[0]), conflicts[0].document, conflicts[0].start),
    h("p.hint", {}, t("conflict.title")),
    h(
      "dl",
      {},
      theirs.slice(0, MOST_WORDS_SHOWN).map(({ word, annotator }) => row(annotator, word)),
      mine.slice(0, MOST_WORDS_SHOWN).map((word) => row(t("conflict.mine"), word)),
    ),
    h(
      "div.actions",
      {},
      button(t("conflict.keep"), () => resend(entry, rest ? [{ ...entry, step: rest }] : [])),
      button(t("conflict.overrule"), () => resend(entry, renewed(entry, conflicts))),
    ),
  );
}
