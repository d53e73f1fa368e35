"""Putting the lines of pages in an order in which each flow can be read on its own.

The main text is never interrupted. The other regions wait until it reaches a break.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from normalizer.formats.document import Place
from normalizer.formats.pages.flows import CONTINUED, DROP_CAPITAL, HEADING, MAIN
from normalizer.formats.safe_xml import Element
from normalizer.text.marks import ends_in_broken_word

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""

_SENTENCE_END = re.compile(r"[.!?]\W{0,3}\Z")


@dataclass(eq=False)
class Page:
    label: str
    manuscript: str = ""
    """Nothing runs on from one manuscript of an archive into the next."""


@dataclass(eq=False, slots=True)
class Line:
    text: str
    page: Page
    region: object
    """The same object for all lines of a region."""
    kind: str = MAIN
    element: Element | None = None
    """Where the normalized line can be written back."""
    words: Sequence[tuple[Element, str]] = ()
    """Elements for parts of the text, in order, each with what was read of it."""
    label: str = ""
    start: int = -1
    """Its offset in the document's text, once it is laid out."""
    capital: int = 0
    """How many characters of `text` came from a drop capital."""

    @property
    def flow(self) -> str:
        return MAIN if self.kind in (HEADING, DROP_CAPITAL) else self.kind


def number_lines(lines: Iterable[Line]) -> None:
    """Each flow of a page counts its own lines, the empty ones too."""
    counts: Counter[tuple[Page, str]] = Counter()
    for line in lines:
        flow = line.flow
        counts[line.page, flow] += line.kind != DROP_CAPITAL
        number = max(1, counts[line.page, flow])
        line.label = f"{number} ({flow})" if flow else str(number)


def attach_drop_capitals(lines: list[Line], boxes: dict[Line, Box]) -> list[Line]:
    """Put each drop capital before the line that stands beside it, or else comes next."""
    taken = set()
    for _, group in groupby(lines, lambda line: line.page):
        page = [line for line in group if line.flow == MAIN]
        for index, capital in enumerate(page):
            if capital.kind != DROP_CAPITAL or len(capital.text.split()) != 1:
                continue
            hosts = [line for line in page if line.kind != DROP_CAPITAL and not line.capital]
            later = (line for line in page[index:] if line in hosts)
            if host := _beside(capital, hosts, boxes) or next(later, None):
                host.text, host.capital = capital.text + host.text, len(capital.text)
                taken.add(capital)
    return [line for line in lines if line not in taken]


def _beside(capital: Line, lines: list[Line], boxes: dict[Line, Box]) -> Line | None:
    if capital not in boxes:
        return None
    left, top, right, bottom = boxes[capital]

    def touches(box: Box) -> bool:
        starts_near = left <= box[0] <= right + (right - left)
        return starts_near and box[2] > right and top <= (box[1] + box[3]) / 2 <= bottom

    near = [line for line in lines if line in boxes and touches(boxes[line])]
    return min(near, key=lambda line: boxes[line][1], default=None)


def lay_out(lines: Iterable[Line], page_break: str = "") -> tuple[str, list[Place]]:
    """The text, with a blank line wherever no word or sentence runs on, and its places."""
    pieces: list[str] = []
    places = []
    length = 0
    begun: set[Page] = set()
    for passage in _passages(lines):
        separator = "\n" if pieces else ""
        for line in passage:
            separator += page_break if begun and line.page not in begun else ""
            begun.add(line.page)
            line.start = length + len(separator)
            places.append(Place.of_line(line.start, line.page.label, line.label))
            pieces += (separator, line.text, "\n")
            length, separator = line.start + len(line.text) + 1, ""
    return "".join(pieces), places


def _passages(lines: Iterable[Line]) -> list[list[Line]]:
    passages: list[list[Line]] = []
    waiting: list[list[Line]] = []
    latest: dict[str, list[Line]] = {}
    for line in lines:
        passage = latest.get(line.flow)
        if passage and _runs_on(passage[-1], line):
            passage.append(line)
            continue
        latest[line.flow] = [line]
        if line.flow != MAIN:
            waiting.append(latest[line.flow])
            continue
        # Regions of earlier pages are not put in the middle of this one.
        turns_page = not passage or passage[-1].page is not line.page
        if waiting and (turns_page or waiting[0][0].page is line.page):
            passages += waiting
            waiting = []
        passages.append(latest[MAIN])
    return passages + waiting


def _runs_on(before: Line, after: Line) -> bool:
    """Whether `after` continues the text of `before`, the previous line of its flow."""
    if before.region is after.region:
        return True
    if before.page.manuscript != after.page.manuscript:
        return False
    if ends_in_broken_word(before.text):
        return after.flow in (MAIN, *CONTINUED)
    if before.kind != MAIN or after.kind != MAIN or _SENTENCE_END.search(before.text[-4:]):
        return False
    return before.page is not after.page or after.text[:1].islower()
