"""Writing normalized text back into the files of a recognized manuscript."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from typing import BinaryIO, NamedTuple

from normalizer.formats.archive import Archive
from normalizer.formats.edition import Edition
from normalizer.formats.pages.layout import Line
from normalizer.formats.safe_xml import Element, legal_text, local_name
from normalizer.formats.source import Source


class Alternative(NamedTuple):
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
        for unit in edition.units:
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
        units = slice(bisect_left(self._starts, start), bisect_left(self._starts, end))
        text = "".join(self._forms[units]).strip()
        text = text if text.isalpha() else legal_text(" ".join(text.split()))
        return Alternative(text, min(self._confidences[units], default=""))


def new_child(parent: Element, name: str, after: Iterable[str], **attributes: str) -> Element:
    """An element in its parent's namespace, put after the last child with one of these names."""
    child = parent.makeelement(parent.tag.removesuffix(local_name(parent)) + name, attributes)
    earlier = [index for index, each in enumerate(parent, 1) if local_name(each) in after]
    parent.insert(max(earlier, default=0), child)
    return child


def serialized(root: Element) -> bytes:
    from lxml import etree

    return bytes(etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8") + b"\n")


def write_files(source: Source, contents: Mapping[str, bytes], stream: BinaryIO) -> None:
    """`contents` has each file by its name in the source's archive, or one without a name."""
    if "" in contents:
        stream.write(contents[""])
    else:
        Archive(source).rewrite(contents, stream)
