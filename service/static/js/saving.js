// Shows how saving goes: the state in the header, and a notice for each failure or conflict.

import { annotator } from "./annotator.js";
import { fill, h, icon } from "./dom.js";
import { t } from "./i18n.js";
import { notify } from "./notices.js";
import { newKey, outbox } from "./outbox.js";

export const saveState = h("span.save-state");

let removeFailure = null;

export function watchSaving() {
  outbox.addEventListener("change", showSaveState);
  outbox.addEventListener("refused", ({ detail: { entry } }) => {
    if (entry.refusal.conflicts?.length) showConflict(entry);
    else showRefusal(entry);
  });
  outbox.resume();
}

export function showSaveState() {
  const count = outbox.waiting.length;
  const state = outbox.failure ? "failed" : count ? "saving" : "saved";
  saveState.dataset.state = state;
  fill(saveState, icon(outbox.failure ? "close" : "check"), t(`save.${state}`, { count }));
  if (!outbox.failure) {
    removeFailure?.();
    removeFailure = null;
  } else {
    const message = [h("strong", {}, t("save.retrying")), h("p", {}, outbox.failure.message)];
    removeFailure ??= notify(message, { problem: true, lasting: true });
  }
}

function resend(entry, changes = {}) {
  const step = { ...entry.step, ...changes, key: newKey(), annotator: annotator() };
  const starts = new Set(step.words?.map((word) => word.start));
  const patch = entry.patch
    .filter((word) => step.action !== "choose" || starts.has(word.start))
    .map((word) => ({ ...word, revision: step.key }));
  if (step.words?.length !== 0) outbox.add({ document: entry.document, step, patch });
  outbox.forget(entry);
}

const reading = (word) =>
  `${word.original} → ${word.normalized}` + (word.note == null ? "" : ` ⚑ ${word.note}`);

function showRefusal(entry) {
  const message = [
    h("strong", {}, t("save.refused")),
    h("p.script", {}, entry.patch.slice(0, 5).map(reading).join(", ")),
    h("p", {}, entry.refusal.message),
  ];
  const actions = {
    [t("save.again")]: () => resend(entry),
    [t("save.discard")]: () => outbox.forget(entry),
  };
  notify(message, { actions, problem: true, lasting: true });
}

function showConflict(entry) {
  const { conflicts } = entry.refusal;
  const overlaps = (a, b) => a.start < b.end && b.start < a.end;
  const contested = (mine) => conflicts.some((theirs) => overlaps(mine, theirs.word));
  const row = (name, word) => [h("dt", {}, name), h("dd.script", {}, reading(word))];
  const message = [
    h("strong", {}, t("conflict.title")),
    h(
      "dl",
      {},
      conflicts.slice(0, 5).map(({ word, annotator: name }) => row(name, word)),
      entry.patch
        .filter(contested)
        .slice(0, 5)
        .map((word) => row(t("conflict.mine"), word)),
    ),
  ];

  const wanted = entry.step.words ?? [entry.step.word];
  const rival = (mine) => conflicts.find((theirs) => theirs.start === mine.start);
  const renewed = (mine) => ({ ...mine, revision: rival(mine)?.word.revision ?? mine.revision });
  const actions = {
    [t("conflict.keep")]: () => {
      // The step was refused whole; its uncontested choices still stand.
      if (entry.step.action !== "choose") outbox.forget(entry);
      else resend(entry, { words: wanted.filter((mine) => !rival(mine)) });
    },
  };
  // A choice made for other word boundaries cannot be laid over the new ones.
  const sameSpan = (a, b) => a.start === b.start && a.end === b.end;
  if (conflicts.every(({ word }) => entry.patch.some((mine) => sameSpan(mine, word)))) {
    actions[t("conflict.overrule")] = () => {
      const { word, words } = entry.step;
      resend(entry, { word: word && renewed(word), words: words?.map(renewed) });
    };
  }
  notify(message, { actions, problem: true, lasting: true });
}
