// How an uploaded file is to be read.

import { textInput } from "../dialogs.js";
import { field, h } from "../dom.js";
import { t } from "../i18n.js";

const BRACKETS = ["[]", "{}", "<>", "()"];
const MEANINGS = ["undecided", "restored", "deleted"];
const FORMATS = ["text", "tokens", "docx", "tsv", "csv", "xlsx", "tei", "conllu", "page", "alto"];
const FORMAT_NAMES = {
  ...Object.fromEntries(FORMATS.slice(2).map((format) => [format, format.toUpperCase()])),
  conllu: "CoNLL-U",
};
const ENCODINGS = [
  "utf-8",
  "utf-16",
  "windows-1250",
  "iso-8859-2",
  "windows-1252",
  "cp852",
  "mac-latin2",
];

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
      (value) => (value ? (FORMAT_NAMES[value] ?? t(`format.${value}`)) : t("upload.recognize")),
      (value) => value === given.from,
    ),
    column: textInput({ value: given.column, placeholder: t("upload.recognize") }),
    encoding: select(
      ["", ...ENCODINGS],
      (value) => value || t("upload.recognize"),
      (value) => value === given.encoding,
    ),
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
    ...Object.fromEntries(
      Object.entries(controls).map(([name, { value }]) => [name, value.trim()]),
    ),
  });
  return { element: h("div.filters", {}, fields.flat()), values };
}
