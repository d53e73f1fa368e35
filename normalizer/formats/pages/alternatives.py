"""Writing normalized text back into the files of a recognized manuscript."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from typing import BinaryIO

from lxml.etree import SubElement, tostring
from msgspec import Struct

from normalizer.formats.archive import Archive
from normalizer.formats.edition import Edition
from normalizer.formats.pages.layout import Line
from normalizer.formats.safe_xml import Element, legal_text, local_name
from normalizer.formats.source import Source


class Alternative(Struct, gc=False):
    text: str
    confidence: str
    """That of its least certain unit; empty if it has none."""


class Alternatives:
    """The normalization of any stretch of a line. A word that was joined or broken stands whole
    where it starts, and leaves nothing where it goes on."""

    def __init__(self, edition: Edition) -> None:
        self._starts: list[int] = []
        self._forms: list[str] = []
        self._confidences: list[str] = []
        end = 0
        for unit in edition.spaced(edition.units):
            self._starts.append(unit.start)
            self._forms.append(" " * (unit.start > end) + unit.normalized)
            self._confidences.append(edition.confidence(unit))
            end = unit.end

    def of_line(self, line: Line) -> Alternative:
        return self._between(line.start, line.start + len(line.text))

    def of_words(
        self, line: Line, words: Iterable[tuple[Element, str]]
    ) -> Iterator[tuple[Element, Alternative]]:
        """Those of the words that can be found in the line. A drop capital goes with the first."""
        position = line.capital
        for element, written in words:
            if (start := line.text.find(written, position)) < 0:
                continue
            position = start + len(written)
            start = 0 if start == line.capital else start
            yield element, self._between(line.start + start, line.start + position)

    def _between(self, start: int, end: int) -> Alternative:
        low = bisect_left(self._starts, start)
        high = bisect_left(self._starts, end, low)
        text = "".join(self._forms[low:high]).strip()
        text = text if text.isalpha() else legal_text(" ".join(text.split()))
        return Alternative(text, min(self._confidences[low:high]) if high > low else "")


def new_child(parent: Element, name: str, after: Iterable[str], **attributes: str) -> Element:
    """An element in its parent's namespace, put after the last child with one of these names."""
    tag = parent.tag
    child = SubElement(parent, tag[: tag.find("}") + 1] + name, attributes)
    if len(parent) > 1:
        earlier = [index for index, each in enumerate(parent[:-1], 1) if local_name(each) in after]
        parent.insert(max(earlier, default=0), child)
    return child


def serialized(root: Element) -> bytes:
    return bytes(tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8") + b"\n")


def write_files(source: Source, contents: Mapping[str, bytes], stream: BinaryIO) -> None:
    """`contents` has each file by its name in the source's archive, or one without a name."""
    if "" in contents:
        stream.write(contents[""])
    else:
        Archive(source).rewrite(contents, stream)
