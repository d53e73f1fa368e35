"""The clause stage: how well a candidate fits the five words on each side of it.

A word is a bag of hashed keys: itself, its edges and its tag. The fit is the dot product of the sum
of the candidate's embeddings and the sum of its neighbours'. It estimates their mutual information,
so it says nothing of how common the candidate is.
"""

from dataclasses import dataclass

import numpy as np

from normalizer.context.passage import Lattice
from normalizer.grammar.analyser import Analyser
from normalizer.kernels import inlined, kernel, routine
from normalizer.numeric.sequences import WHOLE, Array, Sequences, digests, mix, mix_all
from normalizer.numeric.shapes import expect, require
from normalizer.ranking.nbest import NBest

REACH = 5
WIDTH = 32
STEP = 1 / 128
"""Embeddings are stored in a byte, in steps of this size."""

_EDGES = (WHOLE, -2, -4, 5, -1, -3)
"""After the tag, each key is a hash of so many letters from the start, or from the end."""
KEYS = 1 + len(_EDGES)
_NEAR = 2
"""Up to this distance a neighbour's place matters. Beyond it, only its side does."""
_NEAR_KEYS, _FAR_KEYS = 5, 2
MOST_CONTEXT_ROWS = 2 * (_NEAR * _NEAR_KEYS + (REACH - _NEAR) * _FAR_KEYS)


@dataclass(frozen=True)
class Clause:
    embeddings: Array

    def check(self) -> None:
        slots = len(expect(self, "embeddings", np.int8, None, WIDTH))
        require(slots and not slots & (slots - 1), "the embeddings do not number a power of two")


def word_keys(forms: Sequences, analyser: Analyser | None) -> Array:
    """[form, key]"""
    tags = analyser.tag_digests(forms) if analyser else np.zeros(forms.size, np.int64)
    keys = np.stack([tags, *(digests(forms, edge) for edge in _EDGES)], axis=1)
    return mix_all(keys, np.arange(KEYS) << 40)


@inlined
def row_of(key: int, place: int, slots: int) -> int:
    """`place` is 0 for the candidate itself."""
    return mix(key, place) & (slots - 1)


@routine
def context_rows(keys: Array, before: Array, after: Array, slots: int, rows: Array) -> int:
    """Fill `rows` with the embeddings of the words on both sides, and return their number."""
    count = 0
    for side in (-1, 1):
        for distance in range(min(len(before) if side < 0 else len(after), REACH)):
            word = before[len(before) - 1 - distance] if side < 0 else after[distance]
            for key in range(_NEAR_KEYS if distance < _NEAR else _FAR_KEYS):
                rows[count] = row_of(keys[word, key], side * (1 + min(distance, _NEAR)), slots)
                count += 1
    return count


@routine
def summed(embeddings: Array, rows: Array, total: Array) -> None:
    for column in range(WIDTH):
        total[column] = 0
    for row in rows:
        for column in range(WIDTH):
            total[column] += embeddings[row, column]


@routine
def fit(embeddings: Array, keys: Array, context: Array) -> float:
    total = np.float32(0)
    for key in keys:
        row = row_of(key, 0, len(embeddings))
        for column in range(WIDTH):
            total += embeddings[row, column] * context[column]
    return total  # type: ignore[return-value]


@kernel
def _fits(
    embeddings: Array, keys: Array, text: Array, run: Array, first: Array, nodes: Array
) -> Array:
    """`run` has where the unbroken run of words around each position starts and ends."""
    fits = np.zeros(len(nodes), np.float32)
    rows, context = np.empty(MOST_CONTEXT_ROWS, np.int64), np.empty(WIDTH, np.float32)
    for position in range(len(text)):
        if first[position + 1] - first[position] > 1:
            before, after = text[run[0, position] : position], text[position + 1 : run[1, position]]
            count = context_rows(keys, before, after, len(embeddings), rows)
            summed(embeddings, rows[:count], context)
            for node in range(first[position], first[position + 1]):
                fits[node] = fit(embeddings, keys[nodes[node]], context) * STEP**2
    return fits


def clause_fits(
    clause: Clause | None, analyser: Analyser | None, nbest: NBest, lattice: Lattice
) -> Array:
    """The fit of each node that has a rival. The neighbours stand as their likeliest forms."""
    passage, likely = lattice.passage, lattice.likely.candidate
    if clause is None or not passage.follows.any():
        return np.zeros(len(lattice.entry), np.float32)
    keys = word_keys(nbest.candidates.forms.take(likely), analyser)
    text = likely.searchsorted(nbest.best())[passage.word]
    edges = np.flatnonzero(np.concatenate([[True], ~passage.follows[1:], [True]]))
    run = np.stack([edges[:-1], edges[1:]]).repeat(np.diff(edges), axis=1)
    return _fits(clause.embeddings, keys, text, run, lattice.first, lattice.entry)
