// What can still be done with a step that was refused because some of its words had changed.

import { reference, uploaded } from "./words.js";

const rivalOf = (mine, home, conflicts) =>
  conflicts.find(
    ({ start, document }) => start === mine.start && document === (mine.document ?? home),
  );

/** The steps, each with its document, that lay a step over the changes: a recut for each word
 * whose boundaries someone has moved, and then the step itself. */
export function renewed({ document: home, step, seen }, conflicts) {
  const recuts = [];
  const renew = (mine) => {
    const rival = rivalOf(mine, home, conflicts);
    if (!rival) return mine;
    const was = seen.find((word) => rivalOf(word, home, [rival]));
    const { start, end } = was;
    if (rival.word.start === start && rival.word.end === end) {
      return { ...mine, ...reference(rival.word) };
    }
    const { annotator } = step;
    recuts.push({ document: rival.document, step: { action: "recut", start, end, annotator } });
    const state = { end, original: uploaded(was), form: null, note: null };
    return { ...mine, state };
  };
  const again = { ...step, word: step.word && renew(step.word), words: step.words?.map(renew) };
  return [...recuts, { document: home, step: again }];
}

/** Whether the others have cut or transcribed the words just as the refused step would have. */
export function isAgreed({ step, patch, refusal: { conflicts = [] } }) {
  const same = (theirs) => (mine) =>
    ["start", "end", "original"].every((name) => mine[name] === theirs[name]);
  return (
    ["join", "transcribe"].includes(step.action) &&
    conflicts.length > 0 &&
    conflicts.every(({ word }) => patch.some(same(word)))
  );
}

/** The step without its contested words; null if nothing is left of it. */
export function yielding({ document: home, step }, conflicts) {
  const words = step.words?.filter((mine) => !rivalOf(mine, home, conflicts));
  const stands = {
    choose: words?.length,
    apply: step.word && !rivalOf(step.word, home, conflicts),
  };
  return stands[step.action] ? { ...step, words } : null;
}
