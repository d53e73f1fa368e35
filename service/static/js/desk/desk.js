// The view of one document, put together from its parts.

import { annotator, ensureName } from "../annotator.js";
import { request } from "../api.js";
import { textInput } from "../dialogs.js";
import { fill, h, icon } from "../dom.js";
import { header } from "../header.js";
import { t } from "../i18n.js";
import { recall, remember } from "../preferences.js";
import { progressMeter, progressText } from "../progress.js";
import { saveState } from "../saving.js";
import { debounced } from "../timing.js";
import { commands } from "./commands.js";
import { Cursor } from "./cursor.js";
import { Panel } from "./panel.js";
import { Reader } from "./reader.js";
import { Steps } from "./steps.js";
import { Store } from "./store.js";
import { toolbar } from "./toolbar.js";

export async function showDesk(root, id, start, signal) {
  await ensureName();
  const path = `documents/${id}`;
  const [summary, outline, position] = await Promise.all([
    request("GET", path),
    request("GET", `${path}/pages`),
    request("GET", `${path}/position`, { query: { annotator: annotator() } }),
    document.fonts.load("1em Junicode").catch(() => {}),
  ]);
  if (signal.aborted) return;

  const store = new Store(summary, outline, signal);
  const reader = new Reader(store, textInput({ class: "editor", maxlength: 200 }), signal);
  const cursor = new Cursor(store, reader);
  const desk = { store, reader, cursor, steps: new Steps(store, cursor) };
  desk.panel = new Panel(desk, (form) => actions.choose(form));
  const actions = commands(desk);
  const workspace = h("div.workspace", {}, reader.element, desk.panel.element);
  fill(root, documentHeader(store, signal), toolbar(desk, actions), workspace);
  document.title = `${summary.name} – ${t("product")}`;
  reader.layOut();

  await cursor.go({ start: startBeforeReload(id) ?? start ?? position.start });
  if (!cursor.word) throw new Error(t("error.unreachable"));
  if (signal.aborted) return;
  desk.panel.show("word");
  addEventListener("keydown", actions.onkeydown, { signal });
  followPointer(desk, root);
  keepPosition(desk, signal);
}

function documentHeader(store, signal) {
  const progress = h("div.progress");
  const draw = () => {
    const counts = store.summary.progress;
    fill(progress, progressMeter(counts), h("small", {}, progressText(counts)));
  };
  store.on("summary", draw);
  draw();
  const back = { href: "#/", title: t("desk.back"), "aria-label": t("desk.back") };
  const title = h("h1.script", {}, store.summary.name);
  return header(signal, h("a.back", back, icon("back")), title, progress, saveState);
}

/** Clicks on words and buttons leave the keyboard with the editor. */
function followPointer({ reader, cursor }, root) {
  root.addEventListener("mousedown", (event) => {
    if (
      event.button ||
      event.target.closest("input, select, label, a, .original:is([aria-current] *)")
    )
      return;
    if (!event.target.closest(".sheets, button")) return;
    event.preventDefault();
    const tile = event.target.closest(".sheets .word");
    if (tile) cursor.go(reader.wordOf(tile));
    cursor.focus();
  });
}

/** A reload takes the address as it was when asked for, which may lag behind the cursor. */
function startBeforeReload(id) {
  const place = recall("place");
  remember("place", null);
  const wasReloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
  return wasReloaded && place?.document === id ? place.start : undefined;
}

/** The address has the word for a reload or a link; the server has it for another day. */
function keepPosition({ store, cursor, steps }, signal) {
  const save = () => {
    const json = { annotator: annotator(), start: cursor.word.start };
    request("PUT", `documents/${store.id}/position`, { json, keepalive: true }).catch(() => {});
  };
  const saveSoon = debounced(1000, () => signal.aborted || save());
  let address = location.hash;
  const showAddress = () => {
    if (location.hash !== address) return;
    address = `#/documents/${store.id}/${cursor.word.start}`;
    history.replaceState(null, "", address);
  };
  // Browsers limit how often the address may change, and a held key would pass the limit.
  const showAddressSoon = debounced(300, () => signal.aborted || showAddress());
  const leave = () => {
    if (cursor.isDirty) steps.choose(cursor.form);
    save();
  };
  const unload = () => {
    leave();
    remember("place", { document: store.id, start: cursor.word.start });
  };
  showAddressSoon();
  cursor.addEventListener("move", () => {
    showAddressSoon();
    saveSoon();
  });
  addEventListener("pagehide", unload, { signal });
  signal.addEventListener("abort", () => {
    leave();
    // Changing the language draws the view again from the address.
    showAddress();
  });
}
