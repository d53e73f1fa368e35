// Shows how saving goes: the state in the header, and a notice for each failure or conflict.

import { isAgreed, overruling, yielding } from "./conflicts.js";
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

/** Replaces a refused entry with a new `step`, if there is one. */
function resend(entry, step) {
  if (step) {
    const key = newKey();
    const named = [step.word, ...(step.words ?? [])].map((word) => word?.start);
    const patch = entry.patch
      .filter((word) => !step.words || named.includes(word.start))
      .map((word) => ({ ...word, revision: key }));
    outbox.add({ ...entry, refusal: null, step: { ...step, key }, patch });
  }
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
    [t("save.again")]: () => resend(entry, entry.step),
    [t("save.discard")]: () => outbox.forget(entry),
  };
  notify(message, { actions, problem: true, lasting: true });
}

function showConflict(entry) {
  const { conflicts } = entry.refusal;
  const keepTheirs = () => resend(entry, yielding(entry, conflicts));
  if (isAgreed(entry, conflicts)) {
    const [{ annotator: name, word }] = conflicts;
    notify(t("conflict.agreed", { name, reading: reading(word) }));
    return keepTheirs();
  }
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

  const actions = { [t("conflict.keep")]: keepTheirs };
  const mine = overruling(entry, conflicts);
  if (mine) actions[t("conflict.overrule")] = () => resend(entry, mine);
  notify(message, { actions, problem: true, lasting: true });
}
