"""A run of words, and the few candidates of each that are worth weighing in context."""

from typing import NamedTuple

import numpy as np

from normalizer.numeric.sequences import Array, offsets, owners
from normalizer.ranking.shortlists import IN_MODERN, IN_PAIRS, IS_UNCHANGED, Shortlists

_CONTENDS_ABOVE = np.log(3e-3)
_STANDS_ABOVE = -9.0
"""An unlisted word needs this ln P to contend as it stands, which in modern text it must."""
_MODERNITY_REACHES = (6, 60)
MODERNITY_COLUMNS = 3 * len(_MODERNITY_REACHES)


class Passage(NamedTuple):
    """Every array has one entry per word, in text order."""

    word: Array
    """Its number in the shortlists."""
    follows: Array
    """It comes after the previous word with no break between."""
    paused: Array
    """Punctuation stands before it."""
    joinable: Array
    """It may be one modern word with the next."""

    def take(self, positions: Array | slice) -> "Passage":
        return Passage(*(column[positions] for column in self))


class Contenders(NamedTuple):
    """Word `w` has the contenders `first[w]:first[w + 1]`, at least one."""

    first: Array
    candidate: Array
    probability: Array
    rest: Array
    """For each word, ln P that none of them is right."""


def contenders(lists: Shortlists, also: Array | None = None) -> Contenders:
    """The likely candidates, the word as it stands, and those that `also` marks."""
    is_listed = lists.facts[:, IN_MODERN] + lists.facts[:, IN_PAIRS] > 0
    may_stand = (lists.facts[:, IS_UNCHANGED] > 0) & (is_listed | (lists.score > _STANDS_ABOVE))
    contends = (lists.score > _CONTENDS_ABOVE) | may_stand
    contends[lists.best()] = True
    if also is not None:
        contends |= also
    probability = np.exp(lists.score.astype(np.float64))
    others = np.bincount(owners(lists.found.first), probability * ~contends)
    return Contenders(
        first=offsets(contends)[lists.found.first],
        candidate=contends.nonzero()[0],
        probability=probability[contends],
        rest=np.log(others + np.exp(lists.none.astype(np.float64)) + 1e-30),
    )


def modernity(lists: Shortlists, passage: Passage) -> Array:
    """For each word, how modern the spelling of the words around it already is."""
    word, facts = owners(lists.found.first), lists.facts
    unchanged = facts[:, IS_UNCHANGED]
    is_listed = facts[:, IN_MODERN] + facts[:, IN_PAIRS] > 0
    own = np.stack(
        [
            np.ones(len(passage.word)),
            np.bincount(word, unchanged * is_listed)[passage.word],
            np.bincount(word, unchanged * np.exp(lists.score))[passage.word],
        ]
    )
    running = np.zeros((3, len(passage.word) + 1))
    np.cumsum(own, axis=1, out=running[:, 1:])
    positions, columns = np.arange(len(passage.word)), []
    for reach in _MODERNITY_REACHES:
        after = running.take(positions + reach + 1, axis=1, mode="clip")
        count, listed, kept = after - running.take(positions - reach, axis=1, mode="clip") - own
        columns += [
            np.log1p(count),
            (2 * listed - count) / (count + 1),
            (2 * kept - count) / (count + 1),
        ]
    return np.stack(columns, axis=1).astype(np.float32)
