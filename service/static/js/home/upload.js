import { request } from "../api.js";
import { dialog, textInput } from "../dialogs.js";
import { field, h } from "../dom.js";
import { t } from "../i18n.js";
import { notify, whileBusy } from "../notices.js";

const BRACKETS = ["[]", "{}", "<>", "()"];
const MEANINGS = ["undecided", "restored", "deleted"];
const FORMATS = ["text", "tokens", "docx", "tsv", "csv", "xlsx", "tei", "conllu", "page", "alto"];

/** Uploads a file and, if `open`, goes to it. A file that is refused can be read another way. */
export async function addDocument(file, options = {}, open = true) {
  const form = new FormData();
  form.append("file", file);
  for (const [name, value] of Object.entries(options)) if (value) form.append(name, value);
  const from = location.hash;
  try {
    const busy = t("upload.busy", { name: file.name });
    const { id, notes } = await whileBusy(busy, request("POST", "documents", { form }));
    for (const note of notes) notify(`${file.name}: ${note}`);
    if (open && location.hash === from) location.hash = `#/documents/${id}`;
    else notify(t("upload.done", { name: file.name }));
  } catch (error) {
    const again = await askOptions(file, options, error.message);
    if (again) await addDocument(file, again, open);
  }
}

export async function addDocuments(files, options) {
  for (const file of files) await addDocument(file, options, files.length === 1);
}

/** The reading options: `element` asks for them, and `values()` has the answers. */
export function readingOptions(given = {}) {
  const select = (choices, label, isGiven) =>
    h(
      "select",
      {},
      choices.map((value) => h("option", { value, selected: isGiven(value) }, label(value))),
    );
  const controls = {
    from: select(
      ["", ...FORMATS],
      (value) => value || t("upload.recognize"),
      (value) => value === given.from,
    ),
    column: textInput({ value: given.column, placeholder: t("upload.recognize") }),
    encoding: textInput({ value: given.encoding, placeholder: t("upload.recognize") }),
  };
  const meanings = BRACKETS.map((kind) =>
    select(
      MEANINGS,
      (value) => t(`brackets.${value}`),
      (value) => given.brackets?.includes(`${kind}=${value}`),
    ),
  );
  const fields = [
    meanings.map((control, index) =>
      field(t("upload.brackets", { kind: [...BRACKETS[index]].join(" ") }), control),
    ),
    Object.entries(controls).map(([name, control]) => field(t(`upload.${name}`), control)),
  ];
  const values = () => ({
    brackets: meanings.map(({ value }, index) => `${BRACKETS[index]}=${value}`).join(),
    ...Object.fromEntries(Object.entries(controls).map(([name, { value }]) => [name, value.trim()])),
  });
  return { element: h("div.filters", {}, fields.flat()), values };
}

function askOptions(file, options, message) {
  const { element, values } = readingOptions(options);
  return dialog({
    title: t("upload.failed", { name: file.name }),
    body: [h("p.error", { role: "alert" }, message), element],
    submit: t("save.again"),
    result: values,
  });
}
