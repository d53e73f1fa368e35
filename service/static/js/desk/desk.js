// The view of a document, put together from its parts. Lists lead on to the collection's others.

import { annotator, ensureName } from "../annotator.js";
import { request } from "../api.js";
import { textInput } from "../dialogs.js";
import { fill, h, icon } from "../dom.js";
import { header } from "../header.js";
import { t } from "../i18n.js";
import { recall, remember } from "../preferences.js";
import { progressMeter, progressText } from "../progress.js";
import { debounced } from "../timing.js";
import { commands } from "./commands.js";
import { Cursor } from "./cursor.js";
import { Panel } from "./panel.js";
import { Reader } from "./reader.js";
import { Steps } from "./steps.js";
import { Store } from "./store.js";
import { toolbar } from "./toolbar.js";
import { Typeahead } from "./typeahead.js";

export async function showDesk(root, id, start, signal) {
  await ensureName();
  if (signal.aborted) return;
  const store = new Store(signal);
  const editor = textInput({ class: "editor", maxlength: 200 });
  const reader = new Reader(store, editor, signal);
  const typeahead = new Typeahead(editor, signal);
  const cursor = new Cursor(store, reader, typeahead);
  const desk = { store, reader, cursor, steps: new Steps(store, cursor) };
  const onpick = (form) => {
    typeahead.cancel();
    actions.choose(form);
  };
  desk.panel = new Panel(desk, onpick, signal);
  const actions = commands(desk);
  typeahead.press = actions.press;
  addEventListener("keydown", actions.onkeydown, { signal });

  const workspace = h("div.workspace", {}, reader.element, desk.panel.element);
  const parts = [documentHeader(store, signal), toolbar(desk, actions), workspace];
  const begin = () => {
    desk.panel.show("word");
    followPointer(desk, root);
    keepPosition(desk, signal);
  };
  cursor.addEventListener("move", begin, { once: true });

  let failure = null;
  await cursor.jump(async () => {
    const query = { annotator: annotator() };
    const [, position] = await Promise.all([
      store.open(id),
      request("GET", `documents/${id}/position`, { query, timeout: 10_000 }),
      document.fonts.load("1em Junicode").catch(() => {}),
    ]).catch((error) => {
      throw (failure = error);
    });
    fill(root, parts);
    return { document: id, start: startBeforeReload(id) ?? start ?? position.start };
  });
  if (!cursor.word && !signal.aborted) throw failure ?? new Error(t("error.unreachable"));
}

function documentHeader(store, signal) {
  const progress = h("div.progress");
  const title = h("h1.script");
  const label = t("desk.back");
  const back = h("a.back", { href: "#/", title: label, "aria-label": label }, icon("back"));
  store.on("summary", () => {
    const { name, collection, progress: counts } = store.pages.summary;
    fill(progress, progressMeter(counts), h("small", {}, progressText(counts)));
    fill(title, name);
    back.href = `#/collections/${collection}`;
    if (!signal.aborted) document.title = `${name} – ${t("product")}`;
  });
  return header(signal, back, title, progress);
}

/** Clicks on words and buttons leave the keyboard with the editor. */
function followPointer({ reader, cursor }, root) {
  root.addEventListener("mousedown", (event) => {
    // The current word's original can be selected, to copy it.
    const isFree = event.target.closest("input, select, label, a, [aria-current] .original");
    if (event.button || isFree || !event.target.closest(".sheets, button")) return;
    event.preventDefault();
    const tile = event.target.closest(".sheets .word");
    if (tile) cursor.go(reader.wordOf(tile));
    cursor.focus();
  });
  root.addEventListener("mouseup", () => {
    if (document.activeElement === document.body && getSelection().isCollapsed) cursor.focus();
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
  const save = ({ document, start } = cursor.word) => {
    const json = { annotator: annotator(), start };
    request("PUT", `documents/${document}/position`, { json, keepalive: true }).catch(() => {});
  };
  const saveSoon = debounced(1000, () => signal.aborted || save());
  let address = location.hash;
  const showAddress = () => {
    if (location.hash !== address) return;
    address = `#/documents/${cursor.word.document}/${cursor.word.start}`;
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
    remember("place", { document: store.pages.id, start: cursor.word.start });
  };
  let last = cursor.word;
  showAddressSoon();
  cursor.addEventListener("move", () => {
    if (last.document !== cursor.word.document) {
      save(last);
      showAddress();
    }
    last = cursor.word;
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
