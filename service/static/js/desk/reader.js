// The scrolling text. Every page has a box, but only those in sight or at the cursor have words,
// so the length of the document does not matter.

import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { debounced, throttled } from "../timing.js";
import { isPunctuation, tile } from "../words.js";

const MARGIN_PIXELS = 500;
const ESTIMATE = { row: 68, word: 85, heading: 70 };

const looks = (word) =>
  JSON.stringify(word, [
    "original",
    "source",
    "normalized",
    "status",
    "doubtful",
    "foreign",
    "note",
  ]);

export class Reader {
  /** The word under the cursor, with any typed text as its form. */
  #pinned = null;
  #inSight = [];
  /** By page number: what it was last drawn from, and its `tiles` by the words' starts. */
  #drawn = new Map();
  #glance = throttled(40, () => this.#inSight.forEach((number) => this.store.pages.glance(number)));
  /** Fresh suggestions are fetched only when scrolling or deciding pauses. */
  #loadSoon = debounced(200, () => {
    for (const number of this.#needed()) this.store.pages.prefetch(number);
  });

  constructor(store, editor, signal) {
    Object.assign(this, { store, editor });
    this.boxes = [];
    this.sheets = h("div.sheets.interlinear", { lang: "hu" }, editor);
    const onscroll = () => this.#look();
    this.element = h("main.reader", { "aria-label": t("reader"), onscroll }, this.sheets);
    store.isNeeded = (number) => this.#needed().includes(number);
    store.on("document", () => this.#layOut());
    store.on("outdated", this.#loadSoon);
    const resizes = new ResizeObserver(() => this.#look());
    resizes.observe(this.element);
    signal.addEventListener("abort", () => resizes.disconnect());
  }

  /** The editor stays in its place, and so keeps the focus. */
  #layOut() {
    for (const box of this.boxes) box.remove();
    this.boxes = this.store.pages.outline.map(() => h("section.page"));
    this.editor.before(...this.boxes);
    this.#drawn.clear();
    this.#pinned = null;
    this.#inSight = [];
    this.element.scrollTop = 0;
    const perRow = Math.max(3, this.sheets.clientWidth / ESTIMATE.word - 1);
    this.store.pages.outline.forEach(({ lines, progress }, index) => {
      const rows = lines * Math.ceil(progress.words / lines / perRow || 1);
      this.boxes[index].style.height = `${ESTIMATE.heading + rows * ESTIMATE.row}px`;
    });
  }

  pin(word) {
    const [isFirst, turnedPage] = [!this.#pinned, word.page !== this.#pinned?.page];
    this.#pinned = word;
    this.#draw();
    if (isFirst) this.#look();
    if (!turnedPage) return;
    if (this.boxes[word.page]) this.store.pages.glance(word.page + 1);
    this.#loadSoon();
  }

  tileOf(word) {
    const { start, page } = this.store.pages.current(word) ?? word;
    return this.#drawn.get(page)?.tiles.get(start)?.element;
  }

  wordOf(element) {
    const start = Number(element.dataset.start);
    const page = this.boxes.indexOf(element.closest(".page")) + 1;
    return this.store.pages.current({ start, page });
  }

  /** Scrolls only when the word nears an edge, and then far enough to leave the text still. */
  reveal(word) {
    const frame = this.element.getBoundingClientRect();
    const box = this.tileOf(word)?.getBoundingClientRect();
    const room = Math.min(90, frame.height / 5);
    if (box && (box.top < frame.top + room / 2 || box.bottom > frame.bottom - room)) {
      this.element.scrollTop += box.top - frame.top - frame.height / 3;
    }
  }

  /** The words drawn in the same row as `word`: a long line wraps into several. */
  rowOf(word) {
    const top = (other) => this.tileOf(other)?.offsetTop;
    const level = top(word);
    return this.store.pages.words(word.page).filter((other) => top(other) === level);
  }

  /** The nearest word in the row above (-1) or below (1). */
  across(word, direction) {
    const from = (this.tileOf(word) ?? this.editor).getBoundingClientRect();
    const distance = (box) =>
      1000 * Math.abs(box.top - from.top) + Math.abs(box.left + box.right - from.left - from.right);
    return [word.page, word.page + direction]
      .flatMap((number) => (this.#drawn.has(number) ? this.store.pages.words(number) : []))
      .filter((other) => !isPunctuation(other))
      .map((other) => ({ other, box: this.tileOf(other).getBoundingClientRect() }))
      .filter(({ box }) => direction * (box.top - from.top) > from.height / 2)
      .sort((a, b) => distance(a.box) - distance(b.box))[0]?.other;
  }

  #needed() {
    const page = this.#pinned?.page;
    const near = page ? [page, page + 1, page - 1] : [];
    return [...new Set([...near, ...this.#inSight])].filter((number) => this.boxes[number - 1]);
  }

  /** The index of the first box that ends below `top`. */
  #boxAt(top) {
    let [low, high] = [0, this.boxes.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.boxes[middle].offsetTop + this.boxes[middle].offsetHeight > top) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  #look() {
    if (!this.#pinned) return;
    const { scrollTop, clientHeight } = this.element;
    const first = this.#boxAt(scrollTop - MARGIN_PIXELS);
    const last = this.#boxAt(scrollTop + clientHeight + MARGIN_PIXELS);
    this.#inSight = Array.from({ length: last - first + 1 }, (_, index) => first + index + 1);
    this.#draw();
    this.#glance();
    this.#loadSoon();
  }

  /** Brings the pages up to date without moving what the annotator is looking at. */
  #draw() {
    if (!this.#pinned) return;
    const { scrollTop, clientHeight } = this.element;
    const cursorBox = this.boxes[this.#pinned.page - 1];
    const below = cursorBox.offsetTop - scrollTop;
    const cursorInSight = below < clientHeight && below + cursorBox.offsetHeight > 0;
    const anchor = cursorInSight ? cursorBox : this.boxes[this.#boxAt(scrollTop)];
    const top = anchor.offsetTop;

    const needed = this.#needed();
    for (const number of this.#drawn.keys()) if (!needed.includes(number)) this.#clear(number);
    for (const number of needed) if (this.store.pages.words(number)) this.#drawPage(number);

    if (anchor.offsetTop !== top) this.element.scrollTop = scrollTop + anchor.offsetTop - top;
    this.placeEditor();
  }

  #clear(number) {
    const box = this.boxes[number - 1];
    box.style.height = `${box.offsetHeight}px`;
    fill(box);
    this.#drawn.delete(number);
  }

  #drawPage(number) {
    const stored = this.store.pages.words(number);
    const pinned = this.#pinned.page === number ? this.#pinned : null;
    const drawn = this.#drawn.get(number);
    if (drawn?.stored === stored && drawn.pinned === pinned) return;

    const words = stored.map((word) =>
      word.start === pinned?.start && word.end === pinned.end ? pinned : word,
    );
    const layout = words.map((word) => word.start).join();
    const tiles = new Map();
    for (const word of words) {
      const old = drawn?.tiles.get(word.start);
      const unchanged = old && (old.word === word || looks(old.word) === looks(word));
      const element = unchanged ? old.element : tile(word);
      if (old && !unchanged) old.element.replaceWith(element);
      tiles.set(word.start, { word, element });
    }
    if (layout !== drawn?.layout) this.#fillPage(number, words, tiles);
    this.#drawn.set(number, { stored, pinned, layout, tiles });
  }

  #fillPage(number, words, tiles) {
    const labels = this.store.pages.lines(number);
    const lines = [...Map.groupBy(words, (word) => word.line)].map(([line, members]) =>
      h(
        "div.line",
        {},
        h("span.line-label", { title: labels[line] }, labels[line]),
        h(
          "div.words",
          {},
          members.map((word) => tiles.get(word.start).element),
        ),
      ),
    );
    const { label } = this.store.pages.outline[number - 1];
    const name = t("page.number", { number });
    const hasOwnLabel = label && label !== String(number);
    const heading = h("h2", {}, hasOwnLabel ? [label, h("span", {}, name)] : name);
    fill(this.boxes[number - 1], heading, lines).style.height = "";
  }

  /** The editor floats over its word, so that redrawing never disturbs focus or a dead key. */
  placeEditor() {
    const element = this.tileOf(this.#pinned);
    const previous = this.sheets.querySelector("[aria-current]");
    if (previous !== element) previous?.removeAttribute("aria-current");
    if (!element) return;
    element.setAttribute("aria-current", "true");
    const frame = this.sheets.getBoundingClientRect();
    const whole = element.getBoundingClientRect();
    const lower = element.lastChild.getBoundingClientRect();
    Object.assign(this.editor.style, {
      left: `${whole.left - frame.left}px`,
      top: `${lower.top - frame.top}px`,
      width: `${whole.width}px`,
      height: `${lower.height}px`,
    });
  }
}
