"""Sets a manuscript's units in the lines and pages that the workbench shows."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from math import ceil

from msgspec import Struct

from normalizer import Unit
from normalizer.formats.document import Document

MAX_PAGE_UNITS = 250
"""A longer page of a manuscript is shown as several, because each choice rescores its page."""

_FLOWED_LINE_UNITS = 8


class Line(Struct):
    page: str
    label: str
    units: list[Unit]


def pages_of(manuscript: Document, units: Iterable[Unit]) -> Iterator[list[Line]]:
    page: list[Line] = []
    size = 0
    for line in _lines(manuscript, units):
        if page and (line.page != page[0].page or size + len(line.units) > MAX_PAGE_UNITS):
            yield page
            page, size = [], 0
        page.append(line)
        size += len(line.units)
    if page:
        yield page


def _lines(manuscript: Document, units: Iterable[Unit]) -> Iterator[Line]:
    flowed = _has_no_lines(manuscript)

    def label(unit: Unit) -> tuple[str, str]:
        place = manuscript.place_at(unit.start)
        return place.page, place.line

    for _, group in groupby(units, key=lambda unit: label(unit)[0] if flowed else label(unit)):
        members = list(group)
        parts = ceil(len(members) / (_FLOWED_LINE_UNITS if flowed else MAX_PAGE_UNITS))
        size = ceil(len(members) / parts)
        for first in range(0, len(members), size):
            yield Line(*label(members[first]), members[first : first + size])


def _has_no_lines(manuscript: Document) -> bool:
    """Whether it is a list of tokens whose only loci are its rows, one word each."""
    if isinstance(manuscript.content, str):
        return False
    lines = {(place.page, place.line) for place in manuscript.places}
    return 2 * len(lines) > sum(map(bool, manuscript.content))
