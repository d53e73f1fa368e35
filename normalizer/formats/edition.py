"""A document with its normalization: what a writer is given."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO

from normalizer.formats.document import Decision, Document, Place
from normalizer.results import Unit

LONGEST_LINE = 500
"""The most units that a writer holds at once, though a whole book may stand on one line."""


@dataclass(frozen=True)
class Edition:
    document: Document
    units: Iterable[Unit]
    """In text order. They may be computed as they are read, so a writer passes over them once."""
    decisions: Mapping[int, Decision] | None = None
    """By the start of their unit. None unless the document comes from the workbench."""

    def decision(self, unit: Unit) -> Decision | None:
        return self.decisions.get(unit.start) if self.decisions else None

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


def write_strings(pieces: Iterable[str], stream: BinaryIO) -> None:
    """Write as UTF-8, many pieces at a time."""
    remaining = iter(pieces)
    while batch := list(islice(remaining, 2000)):
        stream.write("".join(batch).encode())
