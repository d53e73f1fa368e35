"""A document with its normalization: what a writer is given."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import BinaryIO

from msgspec.structs import replace

from normalizer.formats.document import CHECKED, Decision, Document, Place
from normalizer.formats.settled import SUREST_GUESS
from normalizer.results import AnalysedWord, Unit
from normalizer.text.tokens import tokenize

LONGEST_LINE = 500
"""The most units that a writer holds at once, though a whole book may stand on one line."""


@dataclass(frozen=True)
class Edition:
    document: Document
    units: Iterable[Unit]
    """In text order. They may be computed as they are read, so a writer passes over them once."""
    decisions: Mapping[int, Decision] | None = None
    """By the start of their unit. None unless annotators have worked on the document."""
    is_tagged: bool = False

    def decision(self, unit: Unit) -> Decision | None:
        return self.decisions.get(unit.start) if self.decisions else None

    def spaced(self, units: Iterable[Unit]) -> Iterator[Unit]:
        """With a space before the form of each unit that an annotator has split from the last."""
        left = None
        for unit in units:
            is_cut = left and left.end == unit.start and self.decisions and self._is_cut(left, unit)
            yield replace(unit, normalized=f" {unit.normalized}") if is_cut else unit
            left = unit

    def _is_cut(self, left: Unit, right: Unit) -> bool:
        """Where a file has normalized only a part of a word, the rest of it is no cut."""
        statuses = [each.status for unit in (left, right) if (each := self.decision(unit))]
        kinds = {left.kind, right.kind}
        if (
            len(statuses) < 2
            or "punctuation" in kinds
            or not left.normalized
            or not right.normalized
        ):
            return False
        is_one_token = len(tokenize(left.original + right.original)) == 1
        return kinds == {"word"} or (is_one_token and "automatic" not in statuses)

    @property
    def spells_out_places(self) -> bool:
        """Whether annotated work needs its pages and lines beside its loci, to come back whole."""
        return self.decisions is not None and not self.document.has_cited_places

    def confidence(self, unit: Unit) -> str:
        """With three decimals. A guess is never rounded up to certainty."""
        if unit.confidence <= SUREST_GUESS:
            return f"{unit.confidence:.3f}"
        decision = self.decision(unit)
        is_checked = decision is not None and decision.status in CHECKED
        is_guess = unit.kind == "word" and not is_checked and unit.start not in self._certain
        return f"{SUREST_GUESS if is_guess else 1:.3f}"

    @cached_property
    def _certain(self) -> set[int]:
        return {unit.start for unit in self.document.settled if unit.confidence == 1}

    def by_place(self) -> Iterator[tuple[Place, list[Unit]]]:
        """Every place, even an empty one, with the units that start in it. A place with more
        than `LONGEST_LINE` units comes several times."""
        places = self.document.places
        units = iter(self.units)
        unit = next(units, None)
        for index, place in enumerate(places, 1):
            end = places[index].start if index < len(places) else len(self.document.text) + 1
            here: list[Unit] = []
            while unit is not None and unit.start < end:
                if len(here) == LONGEST_LINE:
                    yield place, here
                    here = []
                here.append(unit)
                unit = next(units, None)
            yield place, here


def other_forms(unit: Unit) -> list[str]:
    return [other.form for other in unit.candidates if other.form != unit.normalized]


def tag_cells(words: Sequence[AnalysedWord] | None) -> list[str]:
    """The lemmas, the parts of speech and the features, each divided by spaces."""
    if not words:
        return ["", "", ""]
    if len(words) == 1:
        return [words[0].lemma, words[0].upos, words[0].feats]
    rows = ((word.lemma, word.upos, word.feats or "_") for word in words)
    return list(map(" ".join, zip(*rows, strict=True)))


def write_strings(pieces: Iterable[str], stream: BinaryIO) -> None:
    """Write as UTF-8, many pieces at a time."""
    remaining = iter(pieces)
    while batch := list(islice(remaining, 2000)):
        stream.write("".join(batch).encode())
