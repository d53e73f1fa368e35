import { select } from "../dom.js";
import { t } from "../i18n.js";

/** Sets what the review queue, applying to all and the concordance reach. */
export function scopeChoice(store, onchange) {
  const choice = select(
    ["document", "collection"],
    (scope) => t(`scope.${scope}`),
    () => {
      store.setScope(choice.value);
      onchange();
    },
  );
  Object.assign(choice, { value: store.scope, title: t("scope.label"), className: "scope" });
  choice.ariaLabel = t("scope.label");
  store.on("scope", () => (choice.value = store.scope));
  return choice;
}
