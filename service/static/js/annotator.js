import { askText } from "./dialogs.js";
import { t } from "./i18n.js";
import { recall, remember } from "./preferences.js";

export const annotator = () => recall("annotator") ?? t("name.anonymous");

export async function askName() {
  const name = await askText({
    title: t("name.title"),
    label: t("name.label"),
    hint: t("name.hint"),
    value: recall("annotator"),
    maxlength: 100,
  });
  remember("annotator", name ?? annotator());
  dispatchEvent(new Event("annotatorchange"));
}

export async function ensureName() {
  if (!recall("annotator")) await askName();
}
