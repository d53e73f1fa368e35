import { button, fill, h } from "../dom.js";
import { dateAndTime, t } from "../i18n.js";
import { debounced } from "../timing.js";
import { oneLine } from "../words.js";

const BATCH = 50;

export function historyPane(store, cursor) {
  const list = h("ol.occurrences");
  const more = button(t("more"), () => load(steps));
  const element = h("div", {}, list, more);
  let steps = [];

  function row(step) {
    const visit = () => step.start != null && cursor.go({ start: step.start });
    const count = step.words > 1 && ` · ${t("count.words", { count: step.words })}`;
    const content = [
      h("span", {}, h("strong", {}, t(`action.${step.action}`)), count),
      step.original != null &&
        step.action !== "accept" &&
        h("span.script", {}, `${oneLine(step.original)} → ${step.normalized}`),
      h("small", {}, `${step.annotator} · ${dateAndTime(step.time)}`),
    ];
    return h("li", {}, h("button.step", { type: "button", onclick: visit }, content));
  }

  async function load(earlier = []) {
    more.hidden = true;
    try {
      const batch = await store.get("steps", { before: earlier.at(-1)?.id, limit: BATCH });
      steps = [...earlier, ...batch];
      more.hidden = batch.length < BATCH;
      fill(list, steps.length ? steps.map(row) : h("li.hint", {}, t("history.empty")));
    } catch (error) {
      fill(list, h("li.error", {}, error.message));
    }
  }

  const reloadIfNewer = () =>
    element.isConnected && steps[0]?.id !== store.summary.revision && load();
  store.on("summary", debounced(300, reloadIfNewer));
  return { element, open: () => load() };
}
