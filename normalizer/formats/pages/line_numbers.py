"""Line numbers that an edition writes at the start of its lines, such as `12/1` or `5`.

They become loci, and blanks in the text, so that offsets still point into the file. A number counts
only as part of a series: a line may also start with a year or a sum.
"""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from normalizer.formats.document import Document, Place

_LABEL = re.compile(
    r"(?m)(?:^|(?<=\n\f))[ \t\xa0]*+[\[(]?(?:(?P<page>\d{1,4}[rvab]?)[/:.,])?(?P<line>\d{1,5})"
    r"[.:)\]]?(?=[ \t\xa0]++\S)"
)
_YEARS = range(1000, 2100)
_WIDEST_STEP = 10
"""Editions number every line, or every fifth or tenth."""


@dataclass(frozen=True)
class LineNumbers:
    """What it takes to write the numbers before the normalized lines again."""

    labels: dict[int, str]
    """By the number of line feeds before them. Each has the blanks that it had before it."""

    def restored(self, text: str) -> str:
        lines = text.split("\n")
        for index, label in self.labels.items():
            line = lines[index].removeprefix("\f")
            page_break = "\f" * (line != lines[index])
            lines[index] = page_break + label + line.removeprefix(" " * len(label))
        return "\n".join(lines)


class _Label(NamedTuple):
    match: re.Match[str]
    page: str
    number: int
    line: int
    """How many lines with text come before it."""


def take_line_numbers(document: Document) -> Document:
    text = document.text
    labels = _series(text)
    if not labels:
        return document
    pieces: list[str] = []
    written = {}
    position = line_feeds = 0
    for label in labels:
        start, end = label.match.span()
        line_feeds += text.count("\n", position, start)
        written[line_feeds] = label.match[0]
        pieces += (text[position:start], " " * (end - start))
        position = end
        document.source.notes.set_aside("line numbers, which became loci", label.match[0])
    blanked = "".join(pieces) + text[position:]
    places = _places(document, {label.match.start(): label for label in labels})
    return replace(document, content=blanked, loci=places, markup=LineNumbers(written))


def _series(text: str) -> list[_Label]:
    found = []
    position = line = 0
    for match in _LABEL.finditer(text):
        line += _filled_lines(text[position : match.start()])
        position = match.start()
        found.append(_Label(match, match["page"] or "", int(match["line"]), line))
    # Verse numbers count by one, however many lines a verse takes; so do the items of a list.
    is_dense = 2 * len(found) > line + _filled_lines(text[position:]) if found else False
    linked: dict[_Label, None] = {}
    for distance in (1, 2):  # A stray number between two line numbers does not end the series.
        for before, after in zip(found, found[distance:], strict=False):
            starts_series = before.page or before.number not in _YEARS
            if (starts_series or before in linked) and _follows(before, after, is_dense):
                linked[before] = linked[after] = None
    return [label for label in found if label in linked]


def _follows(before: _Label, after: _Label, is_dense: bool) -> bool:
    step, lines = after.number - before.number, after.line - before.line
    if before.page != after.page:
        return bool(before.page and after.page) and after.number <= lines <= _WIDEST_STEP
    if is_dense:
        return step in (1, lines)
    return step == lines <= _WIDEST_STEP and step > 1 and after.number % 5 == 0


def _filled_lines(text: str) -> int:
    return sum(bool(line.strip()) for line in re.split(r"[\n\f]", text))


def _places(document: Document, labels: dict[int, _Label]) -> list[Place]:
    """A line without a number continues the count, or the verse, of the lines before it."""
    ordered = list(labels.values())
    counted = sum(b.number - a.number == b.line - a.line > 1 for a, b in pairwise(ordered))
    counts_lines = 2 * counted >= len(ordered) - 1
    places = []
    page, number = "", 0
    for place, end in zip(
        document.places, [*(each.start for each in document.places[1:]), None], strict=True
    ):
        if label := labels.get(place.start):
            page, number = label.page, label.number
        elif counts_lines and number and document.text[place.start : end].strip():
            number += 1
        is_main = place.line.isdecimal()
        renumbered = Place.of_line(place.start, page or place.page, number)
        places.append(renumbered if is_main and (label or number) else place)
    return places
