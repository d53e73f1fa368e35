"""Readings for a word that the analyser does not know, from the known words that end as it does."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from normalizer.numeric.sequences import Array, Strings
from normalizer.numeric.shapes import expect, require

LONGEST_ENDING = 5
SHORTEST_STEM = 2

Reading = tuple[str, str, float]
"""A lemma, a tag, and −ln of their probability."""


@dataclass(frozen=True)
class Guesser:
    """Each row says that a word with `ending` has `tag`, and a lemma with `cited` in its place."""

    ending: Strings
    cited: Strings
    tag: Strings
    cost: Array

    def guess(self, word: str) -> list[Reading]:
        """By the longest ending that has rows."""
        for cut in range(max(len(word) - LONGEST_ENDING, SHORTEST_STEM), len(word)):
            if rows := self._rows.get(word[cut:]):
                return [(word[:cut] + cited, tag, cost) for cited, tag, cost in rows]
        return [(word, tag, cost) for _, tag, cost in self._rows.get("", [("", "X", 0.0)])]

    @cached_property
    def _rows(self) -> dict[str, list[Reading]]:
        rows: dict[str, list[Reading]] = {}
        readings = zip(self.cited.texts(), self.tag.texts(), self.cost.tolist(), strict=True)
        for ending, reading in zip(self.ending.texts(), readings, strict=True):
            rows.setdefault(ending, []).append(reading)
        return rows

    def check(self) -> None:
        rows = len(expect(self, "cost", np.float32, None))
        columns = (self.ending, self.cited, self.tag)
        require(
            all(len(each.starts) == rows + 1 for each in columns), "the columns differ in length"
        )
