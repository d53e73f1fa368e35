import { meter } from "./dom.js";
import { percent, t } from "./i18n.js";

export function progressMeter({ words, checked, automatic }) {
  return meter({ checked: checked / words, automatic: automatic / words });
}

export function progressText({ words, checked, automatic, doubtful, flagged }) {
  const counts = Object.entries({ automatic, doubtful, flagged })
    .filter(([, count]) => count)
    .map(([name, count]) => t(`progress.${name}`, { count }));
  return [t("progress.checked", { share: percent(checked / words) }), ...counts].join(" · ");
}
