"""PAGE XML (PRImA), as Transkribus and eScriptorium write it: a file, or a ZIP export."""

import re
from collections.abc import Iterable, Iterator
from math import inf
from pathlib import PureWindowsPath

from normalizer.formats.document import Document
from normalizer.formats.notes import STRUCK_OUT, Notes
from normalizer.formats.pages import custom
from normalizer.formats.pages.files import document_of, holds, page_files
from normalizer.formats.pages.flows import TABLE_CELL, kind_of
from normalizer.formats.pages.layout import Box, Line, Page, number_lines
from normalizer.formats.safe_xml import Element, local_name
from normalizer.formats.source import Source

ROOT = "PcGts"
NORMALIZED = "normalized"
"""The `comments` of a `TextEquiv` that holds our output, and so is no transcription."""

_CUSTOM_INDEX = re.compile(r"readingOrder\s*\{[^}]*?index:\s*(\d+)")
_POINT = re.compile(r"(-?\d{1,9})(?:\.\d+)?,(-?\d{1,9})")
_BLOCKS = ("{*}TextRegion", "{*}TableCell")
_PARTS = {"TextLine": ("{*}Word", " "), "Word": ("{*}Glyph", "")}


def recognizes(source: Source) -> bool:
    return holds(source, ROOT)


def read(source: Source) -> Document:
    files = page_files(source, ROOT)
    lines: list[Line] = []
    for file in files:
        for element in file.root.iter("{*}Page"):
            label = PureWindowsPath(element.get("imageFilename", "")).stem or file.stem
            page, transcriber = Page(label, file.folder), _Transcriber(element, source.notes)
            for region in _regions(element):
                lines += transcriber.lines(region, page)
    number_lines(lines)
    return document_of(source, "page", files, lines, _box)


def words_of(line: Element) -> list[tuple[Element, str]]:
    return [(word, _text(word).strip()) for word in _in_order(line.iterchildren("{*}Word"))]


class _Transcriber:
    """Reads the lines of one page as its editor would have them read."""

    def __init__(self, page: Element, notes: Notes) -> None:
        self._notes = notes
        self._continued = ""
        styles = page.iterfind(".//{*}TextStyle[@strikethrough]")
        self._struck = {s.getparent() for s in styles if s.get("strikethrough") in ("true", "1")}
        tagged = page.xpath(".//*[local-name()='Word'][contains(@custom, 'offset')]")
        self._with_edited_words = {word.getparent() for word in (*self._struck, *tagged)}

    def lines(self, region: Element, page: Page) -> list[Line]:
        """A region's own text repeats that of its lines or nested regions, if those have any."""
        kind = _kind(region)
        elements = _in_order(region.iterchildren("{*}TextLine"))
        texts = [_text(element) for element in elements]
        if any(map(str.strip, texts)):
            return [
                Line(_spaced(self._edited(line, text)), page, region, _own_kind(line) or kind, line)
                for line, text in zip(elements, texts, strict=True)
            ]
        nested = region.iterdescendants(*_BLOCKS)
        if any(text.text for inner in nested for text in inner.iter("{*}Unicode")):
            return []
        written = self._edited(region, _own_text(region)).strip().splitlines()
        return [Line(_spaced(text), page, region, kind, region) for text in written]

    def _edited(self, element: Element, text: str) -> str:
        for other in _versions(element)[1:]:
            self._notes.set_aside("alternative transcriptions", other)
        edits = custom.edits(element.get("custom", ""), text)
        if self._struck and not self._struck.isdisjoint((element, element.getparent())):
            edits = [custom.Edit(0, len(text), "", STRUCK_OUT)]
        elif element in self._with_edited_words:
            edits += self._word_edits(element, text)
        repeated, self._continued = self._continued, ""
        for index, edit in enumerate(edits):
            if edit.continued and edit.end >= len(text.rstrip()):
                self._continued = edit.reading
            if edit.continued and edit.start == 0 and edit.reading == repeated:
                edits[index] = edit._replace(reading="")
        return custom.edited(text, edits, self._notes) if edits else text

    def _word_edits(self, line: Element, text: str) -> Iterator[custom.Edit]:
        position = 0
        for word, written in words_of(line):
            if (start := text.find(written, position)) < 0:
                continue
            position = start + len(written)
            if word in self._struck:
                yield custom.Edit(start, position, "", STRUCK_OUT)
            for edit in custom.edits(word.get("custom", ""), written):
                yield edit._replace(start=start + edit.start, end=start + edit.end)


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _kind(region: Element) -> str:
    for holder in (region, *region.iterancestors()):
        if local_name(holder) in ("TableRegion", "TableCell"):
            return TABLE_CELL
        if local_name(holder).endswith("Region") and (kind := _own_kind(holder)):
            return kind
    return ""


def _own_kind(element: Element) -> str:
    return kind_of(custom.structure(element.get("custom", ""))) or kind_of(element.get("type", ""))


def _box(element: Element) -> Box | None:
    """A drop capital's line may be a mere baseline, so its region is measured."""
    if len(_text(element).strip()) <= 2 and len(element.getparent().findall("{*}TextLine")) == 1:
        element = element.getparent()
    coordinates = element.find("{*}Coords")
    points = [] if coordinates is None else _POINT.findall(coordinates.get("points", ""))
    if not points:
        return None
    across, down = ([int(value) for value in axis] for axis in zip(*points, strict=True))
    return min(across), min(down), max(across), max(down)


def _regions(page: Element) -> Iterable[Element]:
    """The regions that the reading order lists, then the others; each once."""
    regions = [child for child in page.iter() if local_name(child).endswith(("Region", "Cell"))]
    by_id = {region.get("id"): region for region in regions}
    order = page.find("{*}ReadingOrder")
    listed = [] if order is None else [by_id[key] for key in _references(order) if key in by_id]
    placed = set(listed)

    def with_nested(region: Element) -> Iterator[Element]:
        yield region
        for child in _in_order(child for child in region if child in nestable):
            yield from with_nested(child)

    nestable = set(regions) - placed
    rest = _in_order(child for child in page if child in nestable)
    return dict.fromkeys(part for region in listed + rest for part in with_nested(region))


def _references(group: Element) -> Iterator[str]:
    for member in _in_order(group.iterchildren("{*}*")):
        yield member.get("regionRef", "")
        yield from _references(member)


def _text(element: Element) -> str:
    """A line's or a word's own text, or else that of its parts."""
    text = _own_text(element)
    if text or local_name(element) not in _PARTS:
        return text
    tag, separator = _PARTS[local_name(element)]
    parts = (_text(part).strip() for part in _in_order(element.iterchildren(tag)))
    return separator.join(filter(None, parts))


def _own_text(element: Element) -> str:
    return next(iter(_versions(element)), "")


def _versions(element: Element) -> list[str]:
    """Of several transcriptions, the one with the lowest index is the main one."""
    texts = []
    for version in _in_order(element.iterchildren("{*}TextEquiv")):
        # `Unicode` is the last child, and is preferred to the `PlainText` before it.
        for child in reversed(version) if version.get("comments") != NORMALIZED else ():
            if (text := child.text) and not text.isspace() and local_name(child):
                texts.append(text)
                break
    return texts


def _in_order(elements: Iterable[Element]) -> list[Element]:
    found = list(elements)
    return sorted(found, key=_index) if len(found) > 1 else found


def _index(element: Element) -> float:
    index = element.get("index")
    if not index and (tags := element.get("custom")) and (listed := _CUSTOM_INDEX.search(tags)):
        index = listed[1]
    try:
        return int(index) if index else inf
    except ValueError:
        return inf
