"""The pairs seen in training, found in three ways.

By exact spelling; by a folded spelling that unites scribes; and by the likeliest form, since
editions alternate between forms (*őtet*, *őt*) for one spelling.
"""

from typing import NamedTuple

import numpy as np

from normalizer.kernels import inlined, kernel
from normalizer.numeric.sequences import (
    WHOLE,
    Array,
    Sequences,
    concatenate,
    digests,
    mix,
    offsets,
    owners,
    string_at,
)
from normalizer.numeric.shapes import expect, expect_offsets, within

EXACT, FOLDED, ALTERNANTS = range(3)
INDICES = 3


class Index(NamedTuple):
    """The key with the `i`th digest was normalized as entries `first[i]:first[i + 1]`, commonest
    first. A last, empty range stands for every unseen key."""

    digests: Array
    first: Array
    form: Array
    count: Array  # type: ignore[assignment]

    def check(self) -> None:
        keys, entries = len(expect(self, "digests", np.int64, None)), len(self.form)
        expect_offsets(self, "first", keys + 1, entries)
        expect(self, "form", np.int32, entries)
        expect(self, "count", np.int32, entries)


class Memory(NamedTuple):
    forms: Sequences
    exact: Index
    folded: Index
    alternants: Index
    """Keyed by a form: all forms of the spellings that it is the commonest form of, and its
    variant in today's grammar."""
    fold: Array
    """The class of each original symbol; symbols of class 0 are ignored."""

    def check(self) -> None:
        for index in (self.exact, self.folded, self.alternants):
            within(index.form, "form", self.forms.size)


@inlined
def spelling_keys(word: Array, fold: Array) -> tuple[int, int]:
    """Hashes of the word, and of its symbols' classes with repetitions dropped."""
    exact = folded = last = 0
    for position in range(len(word)):
        exact = mix(exact, word[position])
        kind = fold[word[position]]
        if kind and kind != last:
            folded, last = mix(folded, kind), kind
    return exact, folded


@kernel
def all_spelling_keys(words: Sequences, fold: Array) -> Array:
    """[EXACT or FOLDED, word]"""
    keys = np.empty((2, len(words.starts) - 1), np.int64)
    for index in range(keys.shape[1]):
        keys[0, index], keys[1, index] = spelling_keys(string_at(words, index), fold)
    return keys


@inlined
def find(index: Index, key: int) -> int:
    """The key's range of entries."""
    low, high = 0, len(index.digests)
    while low < high:
        middle = (low + high) >> 1
        if index.digests[middle] < key:
            low = middle + 1
        else:
            high = middle
    return low if low < len(index.digests) and index.digests[low] == key else len(index.digests)


@kernel
def commonest_forms(exact: Index, words: Sequences, fold: Array) -> Array:
    """The number of each word's commonest form, or -1 for an unseen word."""
    forms = np.empty(len(words.starts) - 1, np.int32)
    for index in range(len(forms)):
        place = find(exact, spelling_keys(string_at(words, index), fold)[0])
        forms[index] = exact.form[exact.first[place]] if place < len(exact.digests) else -1
    return forms


@inlined
def total_count(index: Index, place: int) -> int:
    total = 0
    for entry in range(index.first[place], index.first[place + 1]):
        total += index.count[entry]
    return total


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
    forms = moderns.take(np.sort(first))
    exact, folded = (_index(keys, form, counts) for keys in all_spelling_keys(originals, fold))
    usual = commonest_forms(exact, originals, fold)
    varies = np.isin(usual, usual[usual != form])
    alternants = _index(digests(forms, WHOLE)[usual[varies]], form[varies], counts[varies])
    return Memory(forms, exact, folded, alternants, fold)


def with_alternants(memory: Memory, forms: Sequences, others: Sequences) -> Memory:
    """Each form gains the other one as an alternant that no pair has shown."""
    index, every = memory.alternants, concatenate([memory.forms, others])
    _, first, form = np.unique(digests(every, WHOLE), return_index=True, return_inverse=True)
    kept = np.sort(first)
    alternants = _index(
        np.append(index.digests[owners(index.first)], digests(forms, WHOLE)),
        np.append(index.form, kept.searchsorted(first[form[memory.forms.size :]])),
        np.append(index.count, np.zeros(forms.size)),
    )
    return memory._replace(forms=every.take(kept), alternants=alternants)
