"""The pairs seen in training, by exact spelling and by a folded one that unites scribes."""

from typing import NamedTuple

import numpy as np

from normalizer.kernels import inlined, kernel
from normalizer.numeric.sequences import (
    WHOLE,
    Array,
    Sequences,
    digests,
    mix,
    offsets,
    string_at,
)


class Index(NamedTuple):
    """The spelling with the `i`th digest was normalized as entries `first[i]:first[i + 1]`,
    commonest first. A last, empty range stands for every unseen spelling."""

    digests: Array
    first: Array
    form: Array
    count: Array  # type: ignore[assignment]


class Memory(NamedTuple):
    forms: Sequences
    exact: Index
    folded: Index
    fold: Array
    """The class of each original symbol; symbols of class 0 are ignored."""


@kernel
def spelling_digests(words: Sequences, fold: Array) -> tuple[Array, Array]:
    """Hashes of each word, and of its symbols' classes with repetitions dropped."""
    exact = np.zeros(len(words.starts) - 1, np.int64)
    folded = np.zeros_like(exact)
    for index in range(len(exact)):
        last = 0
        for symbol in string_at(words, index):
            exact[index] = mix(exact[index], symbol)
            if fold[symbol] and fold[symbol] != last:
                last = fold[symbol]
                folded[index] = mix(folded[index], last)
    return exact, folded


def find(index: Index, keys: Array) -> Array:
    """The range of entries of each key."""
    place = index.digests.searchsorted(keys)
    return np.where(index.digests.take(place, mode="clip") == keys, place, len(index.digests))


@inlined
def total_count(index: Index, place: int) -> int:
    total = 0
    for entry in range(index.first[place], index.first[place + 1]):
        total += index.count[entry]
    return total


@inlined
def pair_count(forms: Sequences, index: Index, place: int, form: Array) -> int:
    for entry in range(index.first[place], index.first[place + 1]):
        seen = string_at(forms, index.form[entry])
        if len(seen) == len(form):
            position = len(form) - 1
            while position >= 0 and seen[position] == form[position]:
                position -= 1
            if position < 0:
                return index.count[entry]  # type: ignore[no-any-return]
    return 0


def _index(keys: Array, forms: Array, counts: Array) -> Index:
    distinct, spelling = np.unique(keys, return_inverse=True)
    pairs, pair = np.unique(spelling << 32 | forms, return_inverse=True)
    totals = np.bincount(pair, counts).astype(np.int32)
    pairs, totals = (array[np.lexsort((-totals, pairs >> 32))] for array in (pairs, totals))
    first = offsets(np.bincount(pairs >> 32, minlength=len(distinct) + 1))
    return Index(distinct, first, (pairs & 0xFFFFFFFF).astype(np.int32), totals)


def build_memory(originals: Sequences, moderns: Sequences, counts: Array, fold: Array) -> Memory:
    _, first, form = np.unique(digests(moderns, WHOLE), return_index=True, return_inverse=True)
    # Forms keep the order of the pairs, which compresses far better than that of their hashes.
    form = np.argsort(np.argsort(first))[form]
    exact, folded = spelling_digests(originals, fold)
    return Memory(
        moderns.take(np.sort(first)),
        _index(exact, form, counts),
        _index(folded, form, counts),
        fold,
    )
