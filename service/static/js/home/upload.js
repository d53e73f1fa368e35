// Uploads files and archives, shows how far they are, and asks what to do with one that fails.

import { describe, jsonLines, unreachable } from "../api.js";
import { dialog } from "../dialogs.js";
import { fill, h } from "../dom.js";
import { hasMessage, t } from "../i18n.js";
import { notify, whileBusy } from "../notices.js";
import { newKey } from "../outbox.js";
import { recall, remember } from "../preferences.js";
import { readingOptions } from "./options.js";

export function remarkText({ code, parameters }) {
  if (code !== "aside")
    return t(hasMessage(`note.${code}`) ? `note.${code}` : "note.other", parameters);
  const what = t(
    hasMessage(`aside.${parameters.what}`) ? `aside.${parameters.what}` : "aside.other",
  );
  return t("note.aside", { ...parameters, what: `${what} ${parameters.name}`.trim() });
}

/** Resolves to the documents added. If that is a single one, it is opened. */
export async function addDocuments(files, collection, options) {
  const from = location.hash;
  const status = h("span");
  const outcomes = new Map();
  const sendAll = async () => {
    for (const [index, file] of files.entries()) {
      const onprogress = (done, total) =>
        showProgress(status, file, index + done / total, files.length, done, total);
      outcomes.set(file, await send(file, collection, options, onprogress));
    }
  };
  await whileBusy(status, sendAll());

  // Questions wait until the end, so that one bad file does not hold up the others.
  const added = [];
  for (let [file, { documents, failures }] of outcomes) {
    for (let again = options; failures.length && (again = await askAgain(file, again, failures));) {
      const onprogress = (done, total) => showProgress(status, file, done / total, 1, done, total);
      ({ documents, failures } = await whileBusy(
        status,
        send(file, collection, again, onprogress),
      ));
    }
    added.push(...documents);
  }
  if (added.length === 1 && files.length === 1 && location.hash === from) {
    for (const remark of added[0].remarks) notify(remarkText(remark));
    location.hash = `#/documents/${added[0].id}`;
  } else if (added.length) notify(t("upload.done", { count: added.length }));
  return added;
}

function showProgress(status, file, value, max, done, total) {
  const counts = total > 1 ? `${done} / ${total}` : max > 1 && `${Math.floor(value)} / ${max}`;
  const bar = counts && h("label.upload-progress", {}, h("progress", { value, max }), counts);
  fill(status, t("upload.busy", { name: file.name }), bar);
}

/** The key outlives a failure and a reload, so the server adds nothing twice whoever retries. */
async function send(file, collection, options, onprogress) {
  const identity = `upload:${collection}:${file.name}:${file.size}:${file.lastModified}`;
  const key = recall(identity) ?? newKey();
  remember(identity, key);
  const form = new FormData();
  form.append("file", file);
  for (const [name, value] of Object.entries({ ...options, key }))
    if (value) form.append(name, value);
  const [documents, failures] = [[], []];
  onprogress(0, 1);
  try {
    let isComplete = false;
    for await (const line of jsonLines(`collections/${collection}/documents`, form)) {
      if (line.document) documents.push(line.document);
      else failures.push(line);
      onprogress(line.number, line.total);
      isComplete = line.number === line.total;
    }
    if (!isComplete) unreachable();
  } catch (error) {
    failures.push({ name: file.name, problem: error.body ?? {} });
  }
  if (!failures.length) remember(identity, null);
  return { documents, failures };
}

function askAgain(file, options, failures) {
  const { element, values } = readingOptions(options);
  const isArchive = failures.some(({ name }) => name !== file.name);
  const cause = ({ name, problem }) =>
    h("p", {}, isArchive && h("b", {}, `${name}: `), describe(problem));
  const columns = failures.map(({ problem }) => problem.parameters?.columns).find(Boolean);
  const option = ({ number, name, sample }, index) =>
    h(
      "label",
      {},
      h("input", {
        type: "radio",
        name: "column",
        value: number,
        required: true,
        autofocus: !index,
      }),
      h("strong", {}, name || t("upload.numbered", { number })),
      h("span.script", {}, sample),
    );
  const group = { role: "radiogroup", "aria-label": t("upload.column") };
  const picker = columns && h("div.formats", group, columns.map(option));
  const more = h("details", { open: !columns }, h("summary", {}, t("upload.options")), element);
  return dialog({
    title: t(isArchive ? "upload.partly" : "upload.failed", { name: file.name }),
    body: [h("div.error", { role: "alert" }, failures.map(cause)), picker, more],
    submit: t("save.again"),
    result: () => ({
      ...values(),
      ...(picker && { column: picker.querySelector(":checked").value }),
    }),
  });
}
