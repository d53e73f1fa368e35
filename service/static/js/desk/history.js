import { button, fill, h } from "../dom.js";
import { dateAndTime, t } from "../i18n.js";
import { debounced } from "../timing.js";
import { oneLine } from "../words.js";

const BATCH = 50;

/** The first word that a step changed, and what its form, transcription or note was before. */
function difference({ before, after }) {
  const reading = (words) => words.map((word) => oneLine(word.original)).join(" | ");
  const [old, now] = [before[0], after[0]];
  const note = (word) => (word.note == null ? t("history.unflagged") : `⚑ ${word.note}`);
  const was = (text) => h("small", {}, `${t("history.was")} `, h("span.script", {}, text));
  if (reading(before) !== reading(after)) {
    return [h("span.script", {}, reading(after)), was(reading(before))];
  }
  if (old.note !== now.note) {
    return [h("span.script", {}, `${reading(after)}: ${note(now)}`), was(note(old))];
  }
  const form = h("span.script", {}, `${reading(after)} → ${now.normalized}`);
  return [form, old.normalized !== now.normalized && was(old.normalized)];
}

export function historyPane(store, cursor) {
  const list = h("ol.occurrences");
  const more = button(t("more"), () => load(steps));
  const element = h("div", {}, list, more);
  let steps = [];
  let home = null;

  function row(step) {
    const visit = () => step.start != null && cursor.jump({ document: home, start: step.start });
    const count = step.words > 1 && ` · ${t("count.words", { count: step.words })}`;
    const content = [
      h("span", {}, h("strong", {}, t(`action.${step.action}`)), count),
      step.after.length > 0 && step.action !== "accept" && difference(step),
      h("small", {}, `${step.annotator} · ${dateAndTime(step.time)}`),
    ];
    return h("li", {}, h("button.step", { type: "button", onclick: visit }, content));
  }

  async function load(earlier = []) {
    more.hidden = true;
    try {
      const { pages } = store;
      const batch = await pages.get("steps", { before: earlier.at(-1)?.id, limit: BATCH });
      [home, steps] = [pages.id, [...earlier, ...batch]];
      more.hidden = batch.length < BATCH;
      fill(list, steps.length ? steps.map(row) : h("li.hint", {}, t("history.empty")));
    } catch (error) {
      fill(list, h("li.error", {}, error.message));
    }
  }

  const reloadIfNewer = () =>
    element.isConnected && (steps[0]?.id ?? 0) !== store.pages.summary.revision && load();
  store.on("summary", debounced(300, reloadIfNewer));
  return { element, open: () => load() };
}
