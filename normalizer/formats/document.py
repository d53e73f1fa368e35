"""The document model that every reader gives and every writer takes."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter

from msgspec import Struct

from normalizer.formats.source import Source
from normalizer.results import Unit

STATUSES = ("suggested", "automatic", "confirmed", "edited")
CHECKED = ("confirmed", "edited")
"""The statuses that say that a person has looked at the word."""

_CITATION = re.compile(r"(?:p\. (.+?) )?l\. (.+)")


class Place(Struct, frozen=True, gc=False):
    """A manuscript line, a verse or a table row. It reaches to the start of the next place."""

    start: int
    page: str
    """The page, folio or chapter; empty if the source has none."""
    line: str
    locus: str
    """Page and line as they are cited."""
    cells: tuple[str, ...] = ()
    """A table row's other cells, one for each of `Document.columns`."""

    @classmethod
    def of_line(cls, start: int, page: str, line: str | int) -> Place:
        # Written out, because a spreadsheet reads `3/12` and `3:12` as a date or a time.
        return cls(start, page, str(line), f"p. {page} l. {line}" if page else f"l. {line}")

    @classmethod
    def of_locus(cls, start: int, locus: str, cells: tuple[str, ...]) -> Place | None:
        """The place that `of_line` cites so, if it does."""
        cited = _CITATION.fullmatch(locus)
        return cited and cls(start, cited[1] or "", cited[2], locus, cells)


class Decision(Struct, frozen=True):
    """How an annotator dealt with a unit."""

    status: str
    annotator: str = ""
    note: str = ""
    transcription: str = ""
    """The corrected original; empty if the transcription stands."""


@dataclass(frozen=True)
class TableLayout:
    """What it takes to write a table again with only its text column changed."""

    above: list[list[str]]
    text_column: int
    own_columns: frozenset[int] = frozenset()
    """Those of `Document.columns` that came back as the units' forms and decisions."""


@dataclass(frozen=True)
class Document:
    """A manuscript's text, and where each part of it stands. Reading a source again gives an
    equal document, so the source's bytes are all that needs storing."""

    source: Source
    format: str
    content: str | tuple[str, ...]
    """Running text, or units that are never joined or cut; a blank line is a break in both."""
    loci: list[Place] | None = None
    """The places, if the source has others than the lines of its text."""
    columns: tuple[str, ...] = ()
    """The names of a table's other columns."""
    table: TableLayout | None = None
    settled: Sequence[Unit] = ()
    """Parts of the text that the source itself has normalized or marked as foreign, in order."""
    decisions: Mapping[int, Decision] = field(default_factory=dict)
    """What the source says that annotators did, by the start of a settled unit."""
    names: tuple[str, ...] = ()
    """The distinct written words that the source marks as names."""
    markup: object = field(default=None, compare=False, repr=False)
    """The parsed file, for a writer that edits that format in place."""
    title: str = ""
    """The name that a user has given it in place of its file's."""

    @cached_property
    def text(self) -> str:
        """The string that the offsets of places and units point into."""
        return self.content if isinstance(self.content, str) else "\n".join(self.content)

    @cached_property
    def places(self) -> list[Place]:
        """In text order. The first starts at 0."""
        return self.loci or line_places(self.text)

    @cached_property
    def other_columns(self) -> list[int]:
        """Those of `columns` that an output carries along."""
        own = self.table.own_columns if self.table else ()
        return [index for index in range(len(self.columns)) if index not in own]

    @cached_property
    def has_cited_places(self) -> bool:
        """Whether each locus gives its page and line back when it is read again."""
        return all(
            Place.of_line(0, place.page, place.line).locus == place.locus for place in self.places
        )

    def place_at(self, offset: int) -> Place:
        return self.places[max(0, bisect_right(self.places, offset, key=attrgetter("start")) - 1)]


def line_places(text: str) -> list[Place]:
    """A place for each line of a text. Form feeds, if it has any, separate pages."""
    places = []
    page = 1 if "\f" in text else 0
    start = number = 0
    for line in text.removesuffix("\n").split("\n"):
        for index, part in enumerate(line.split("\f")):
            if index:
                page, number = page + 1, 0
            number += 1
            places.append(Place.of_line(start, str(page or ""), number))
            start += len(part) + 1
    return places
