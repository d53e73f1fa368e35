"""The clause stage: how well a candidate fits the five words or signs on each side of it.

A word is a bag of hashed keys: itself, its edges and its tag. The fit is the dot product of the sum
of the candidate's embeddings and the sum of its neighbours'. It estimates their mutual information,
so it says nothing of how common the candidate is.
"""

from dataclasses import dataclass

import numpy as np

from normalizer.context.passage import Lattice, Passage
from normalizer.kernels import inlined, kernel, routine
from normalizer.numeric.sequences import WHOLE, Array, Sequences, digests, mix, mix_all, spread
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


def word_keys(forms: Sequences, tags: Array) -> Array:
    """[form, key]"""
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
    embeddings: Array, keys: Array, text: Array, bounds: Array, first: Array, asked: Array
) -> Array:
    """`bounds` has, for each place, where the text before it and that after it start and end."""
    fits = np.zeros(len(asked), np.float32)
    rows, context = np.empty(MOST_CONTEXT_ROWS, np.int64), np.empty(WIDTH, np.float32)
    for place in range(len(bounds)):
        low, start, end, high = bounds[place]
        count = context_rows(keys, text[low:start], text[end:high], len(embeddings), rows)
        summed(embeddings, rows[:count], context)
        for node in range(first[place], first[place + 1]):
            fits[node] = fit(embeddings, keys[asked[node]], context) * STEP**2
    return fits


def fits_between(
    clause: Clause | None, nbest: NBest, passage: Passage, places: Array, first: Array, asked: Array
) -> Array:
    """The fit of the candidates `asked[first[p]:first[p + 1]]` in place of the words from
    `places[0, p]` to `places[1, p]`. The neighbours stand as their likeliest forms."""
    if clause is None or not passage.follows.any():
        return np.zeros(len(asked), np.float32)
    needed, number = np.unique(np.append(nbest.best()[passage.word], asked), return_inverse=True)
    forms = nbest.candidates.forms.take(needed)
    # One more form, with no letters, stands for punctuation.
    forms = forms._replace(starts=np.append(forms.starts, forms.starts[-1:]))
    keys, words = word_keys(forms, np.append(nbest.tags[needed], 0)), len(passage.word)
    text = np.insert(number[:words], passage.paused.nonzero()[0], len(needed))
    at, (low, high) = np.arange(words) + np.cumsum(passage.paused), passage.runs()[:, places[0]]
    bounds = np.stack([at[low], at[places[0]], at[places[1] - 1] + 1, at[high - 1] + 1], axis=1)
    return _fits(clause.embeddings, keys, text, bounds, first.astype(np.int32), number[words:])


def clause_fits(clause: Clause | None, nbest: NBest, lattice: Lattice) -> Array:
    """The fit of each node that has a rival."""
    fits = np.zeros(len(lattice.entry), np.float32)
    open_words = np.flatnonzero(np.diff(lattice.first) > 1)
    nodes, first = spread(lattice.first, open_words)
    places, asked = np.stack([open_words, open_words + 1]), lattice.candidate[nodes]
    fits[nodes] = fits_between(clause, nbest, lattice.passage, places, first, asked)
    return fits
