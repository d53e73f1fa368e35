"""A run of words, and the lattice of their likely candidates."""

from typing import NamedTuple

import numpy as np

from normalizer.numeric.sequences import Array, owners, spread
from normalizer.ranking.pruning import Likely


class Passage(NamedTuple):
    """Every array has one entry per word, in text order."""

    word: Array
    """Its number in the n-best lists."""
    follows: Array
    """It comes after the previous word with no break between."""
    paused: Array
    """Punctuation stands before it."""
    joinable: Array
    """It may be one modern word with the next."""

    def runs(self) -> Array:
        """[2, position]: where the unbroken run of words around each one starts and ends."""
        edges = np.flatnonzero(np.concatenate([[True], ~self.follows[1:], [True]]))
        return np.stack([edges[:-1], edges[1:]]).repeat(np.diff(edges), axis=1)

    def take(self, positions: Array | slice) -> Passage:
        return Passage(*(column[positions] for column in self))


class Lattice(NamedTuple):
    """A node for each likely candidate of each word of a passage."""

    passage: Passage
    likely: Likely
    first: Array
    """The word at position `t` has the nodes `first[t]:first[t + 1]`."""
    position: Array
    """For each node, that of its word in the passage."""
    entry: Array
    """For each node, its index in `likely`."""
    candidate: Array
    """For each node, its number in the n-best lists."""


def lattice_of(passage: Passage, likely: Likely) -> Lattice:
    entry, first = spread(likely.first, passage.word)
    return Lattice(passage, likely, first, owners(first), entry, likely.candidate[entry])
