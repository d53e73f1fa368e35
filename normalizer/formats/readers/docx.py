"""Word documents (ECMA-376), with tracked changes accepted."""

import re
from collections.abc import Iterator
from itertools import pairwise

from normalizer.formats.archive import Archive, holds_folder
from normalizer.formats.document import Document
from normalizer.formats.notes import STRUCK_OUT
from normalizer.formats.pages import flows
from normalizer.formats.pages.layout import Line, Page, lay_out, number_lines
from normalizer.formats.pages.line_numbers import take_line_numbers
from normalizer.formats.pages.word_styles import Styles, attribute
from normalizer.formats.safe_xml import Element, local_name, parse
from normalizer.formats.source import Source
from normalizer.text.marks import ends_in_broken_word

_MAIN_PART = re.compile(r"word/document\d*\.xml")
_OTHER_PART = re.compile(r"word/(header|footer|footnotes|endnotes|comments)\d*\.xml")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "cr": "\n", "noBreakHyphen": "-", "softHyphen": "\u00ad"}
_SKIPPED = {"pPr", "rPr", "sdtPr", "moveFrom", "Fallback"}
"""Properties, and the second copies of moved text and of text boxes."""
_SET_ASIDE = {"del": STRUCK_OUT, "rt": "phonetic guides"}
_REFERENCES = ("footnoteReference", "endnoteReference")


def recognizes(source: Source) -> bool:
    return source.extension == ".docx" or holds_folder(source, "word/")


def read(source: Source) -> Document:
    archive = Archive(source)

    def part(name: str) -> Element:
        return parse(source, archive.read(name))

    body = part(next(filter(_MAIN_PART.fullmatch, archive.names), "word/document.xml"))
    styles = Styles(part("word/styles.xml") if "word/styles.xml" in archive.names else None)
    walk = _Walk(source, styles, body)
    for name in sorted(archive.names):
        if other := _OTHER_PART.fullmatch(name):
            walk.other_part(other[1], part(name))
    if len(walk.pages) == 1:
        walk.pages[0].label = ""
    lines = _without_padding(walk.lines)
    number_lines(lines)
    text, places = lay_out(lines, page_break="\f")
    return take_line_numbers(Document(source, "docx", text, places))


def _without_padding(lines: list[Line]) -> list[Line]:
    """Empty paragraphs break the main text, but not those that only fill a page or set off a table
    in the middle of a word."""
    padding: set[Line] = set()
    main = [line for line in lines if not line.flow]
    filled = [index for index, line in enumerate(main) if line.text.strip()]
    for first, last in pairwise(filled):
        before, after = main[first], main[last]
        is_apart = before.page is not after.page or before.region is not after.region
        if is_apart and ends_in_broken_word(before.text):
            padding.update(main[first + 1 : last])
    return [line for line in lines if line.text.strip() or not (line.flow or line in padding)]


class _Walk:
    """Collects the lines of the body, and then those of the parts around it."""

    def __init__(self, source: Source, styles: Styles, body: Element) -> None:
        self.lines: list[Line] = []
        self.pages = [Page("1")]
        self._notes, self._styles = source.notes, styles
        self._page = self.pages[0]
        self._region = object()
        self._pending = ""
        """The start of a line whose paragraph does not end it."""
        self._anchored: list[Element] = []
        self._cited_on: dict[tuple[str, str], Page] = {}
        sections = [
            s for s in body.iter("{*}sectPr") if local_name(s.getparent()) != "sectPrChange"
        ]
        # A section's properties end it, but say how it starts.
        self._followed_by_page = {
            section
            for section, following in pairwise(sections)
            if attribute(following.find("{*}type"), "val") not in ("continuous", "nextColumn")
        }
        self._blocks(body, flows.MAIN)
        self._flush(flows.MAIN)

    def other_part(self, name: str, root: Element) -> None:
        if name == "comments":
            self._notes.set_aside("comments", _all_text(root))
            return
        for part in root if name.endswith("notes") else [root]:
            self._page = self._cited_on.get(
                (local_name(part), attribute(part, "id")), self.pages[0]
            )
            self._apart(part, flows.kind_of(name))

    def _apart(self, element: Element, kind: str) -> None:
        """Read an element as a region of its own."""
        outer, self._region = self._region, object()
        pending, self._pending = self._pending, ""
        self._blocks(element, kind)
        self._flush(kind)
        self._region, self._pending = outer, pending

    def _blocks(self, parent: Element, kind: str) -> None:
        for element in parent:
            name = local_name(element)
            if name == "p":
                self._paragraph(element, kind)
            elif name == "tc":
                self._apart(element, kind or flows.TABLE_CELL)
            elif name not in _SKIPPED:
                self._blocks(element, kind)
                if name == "tbl":
                    self._region = object()

    def _paragraph(self, paragraph: Element, kind: str) -> None:
        properties = paragraph.find("{*}pPr")
        style = attribute(None if properties is None else properties.find("{*}pStyle"), "val")
        if not kind and self._styles.is_on("pageBreakBefore", properties, style):
            self._turn_page(unless_new=True)
        text = "".join(self._pieces(paragraph, style)).replace("\r\n", "\n").replace("\r", "\n")
        runs_on = False
        if properties is not None:
            is_capital = attribute(properties.find("{*}framePr"), "dropCap") in ("drop", "margin")
            runs_on = is_capital or properties.find("{*}rPr/{*}del") is not None
            text += "\f" * (properties.find("{*}sectPr") in self._followed_by_page)
        *before_breaks, last = (self._pending + text).split("\f")
        self._pending = last if runs_on else ""
        for part in before_breaks:
            if part.strip():
                self._add(part.removesuffix("\n"), kind)
            self._turn_page()
        if not runs_on and (last.strip() or not before_breaks):
            self._add(last, kind)
        # A text box is anchored anywhere in a paragraph, even inside a word, so it is read after.
        text_boxes, self._anchored = self._anchored, []
        for text_box in text_boxes:
            self._apart(text_box, kind or "text box")

    def _add(self, text: str, kind: str) -> None:
        self.lines += (Line(line, self._page, self._region, kind) for line in text.split("\n"))

    def _flush(self, kind: str) -> None:
        if self._pending:
            self._add(self._pending, kind)
        self._pending = ""

    def _turn_page(self, *, unless_new: bool = False) -> None:
        if not unless_new or (self.lines and self.lines[-1].page is self._page):
            self._page = Page(str(len(self.pages) + 1))
            self.pages.append(self._page)

    def _pieces(self, parent: Element, style: str) -> Iterator[str]:
        for element in parent:
            name = local_name(element)
            if name == "t":
                yield element.text or ""
            elif name in _CHARACTERS:
                yield _CHARACTERS[name]
            elif name == "br":
                yield "\f" if attribute(element, "type") == "page" else "\n"
            elif name == "sym":
                yield _symbol(attribute(element, "char"))
            elif name == "txbxContent":
                self._anchored.append(element)
            elif name in _REFERENCES:
                self._cited_on[name.removesuffix("Reference"), attribute(element, "id")] = (
                    self._page
                )
            elif name in _SET_ASIDE:
                self._notes.set_aside(_SET_ASIDE[name], _all_text(element))
            elif name == "r" and self._styles.is_struck(element, style):
                struck = "".join(self._pieces(element, style))
                self._notes.set_aside(STRUCK_OUT, struck)
                # The line ends stay, and so does a space that parted the words around it.
                yield re.sub(r"[^\n\f]", "", struck) or " " * (struck != struck.strip())
            elif name not in _SKIPPED:
                yield from self._pieces(element, style)


def _all_text(element: Element) -> str:
    pieces = element.iter("{*}t", "{*}delText", "{*}p")
    return "".join(" " if local_name(piece) == "p" else piece.text or "" for piece in pieces)


def _symbol(code: str) -> str:
    return chr(int(code, 16)) if re.fullmatch(r"(?i)(?!d[89a-f])[\da-f]{4}", code) else "\ufffd"
