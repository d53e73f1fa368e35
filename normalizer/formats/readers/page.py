"""PAGE XML (PRImA), as Transkribus and eScriptorium write it."""

import re
from collections.abc import Iterable, Iterator
from math import inf
from pathlib import PureWindowsPath

from normalizer.formats.document import Document
from normalizer.formats.lines import Lines
from normalizer.formats.safe_xml import Element, local_name, parse_source, root_name
from normalizer.formats.source import Source

_CUSTOM_INDEX = re.compile(r"readingOrder\s*\{[^}]*?index:\s*(\d+)")
_BLOCKS = ("{*}TextRegion", "{*}TableCell")
_PARTS = {"TextLine": ("{*}Word", " "), "Word": ("{*}Glyph", "")}


def recognizes(source: Source) -> bool:
    return root_name(source) == "PcGts"


def read(source: Source) -> Document:
    lines = Lines()
    for page in parse_source(source, "PcGts").iter("{*}Page"):
        lines.start_page(PureWindowsPath(page.get("imageFilename", "")).stem)
        for region in _regions(page):
            for line in _lines(region):
                lines.add(line)
            lines.end_block()
    return lines.document(source, "page")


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


def _lines(region: Element) -> list[str]:
    """A region's own text repeats that of its lines or nested regions, if those have any."""
    lines = [_text(line) for line in _in_order(region.iterchildren("{*}TextLine"))]
    if any(lines):
        return lines
    if any(
        text.text for inner in region.iterdescendants(*_BLOCKS) for text in inner.iter("{*}Unicode")
    ):
        return []
    return [line.strip() for line in _own_text(region).strip().splitlines()]


def _text(element: Element) -> str:
    """A line's or a word's own text, or else that of its parts."""
    text = " ".join(_own_text(element).split())
    if text or local_name(element) not in _PARTS:
        return text
    tag, separator = _PARTS[local_name(element)]
    return separator.join(filter(None, map(_text, _in_order(element.iterchildren(tag)))))


def _own_text(element: Element) -> str:
    """Of several transcriptions, the one with the lowest index is the main one."""
    for version in _in_order(element.iterchildren("{*}TextEquiv")):
        if text := version.findtext("{*}Unicode") or version.findtext("{*}PlainText"):
            return text
    return ""


def _in_order(elements: Iterable[Element]) -> list[Element]:
    found = list(elements)
    return sorted(found, key=_index) if len(found) > 1 else found


def _index(element: Element) -> float:
    custom = _CUSTOM_INDEX.search(element.get("custom", ""))
    try:
        return int(element.get("index") or (custom[1] if custom else ""))
    except ValueError:
        return inf
