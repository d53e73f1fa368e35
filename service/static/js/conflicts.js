// What can still be done with a step that was refused because some of its words had changed.

import { isChecked } from "./words.js";

const rivalOf = (mine, conflicts) => conflicts.find((theirs) => theirs.start === mine.start);

/** The step laid over the changes; null if it was made for other word boundaries. */
export function overruling({ step, seen }, conflicts) {
  const fits = (a, b) =>
    a.start === b.start &&
    a.end === b.end &&
    (step.action !== "split" || a.original === b.original);
  if (!conflicts.every(({ word }) => seen.some((mine) => fits(mine, word)))) return null;
  const renewed = (mine) => ({
    ...mine,
    revision: rivalOf(mine, conflicts)?.word.revision ?? mine.revision,
  });
  return { ...step, word: step.word && renewed(step.word), words: step.words?.map(renewed) };
}

/** Whether the others decided just as the refused step would have, so nothing is in dispute. */
export function isAgreed({ step, patch }, conflicts) {
  const same = (theirs) => (mine) =>
    ["start", "end", "original", "normalized"].every((name) => mine[name] === theirs[name]);
  return (
    step.action === "choose" &&
    conflicts.every(({ word }) => isChecked(word) && patch.some(same(word)))
  );
}

/** The step without its contested words; null if nothing is left of it. */
export function yielding({ step }, conflicts) {
  const words = step.words?.filter((mine) => !rivalOf(mine, conflicts));
  const stands = { choose: words?.length, apply: step.word && !rivalOf(step.word, conflicts) };
  return stands[step.action] ? { ...step, words } : null;
}
