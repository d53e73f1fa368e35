"""Estimating back-off n-gram models, of letters, links or words.

Modified Kneser-Ney follows Chen & Goodman (1998); Good-Turing with back-off follows Katz (1987).
Both take their discounts from counts of counts, which a small alphabet or corpus leaves empty
or out of order. Such an order gets fixed discounts instead.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from normalizer.numeric.sequences import END, START, Array, Sequences, offsets, owners, ranges
from normalizer.numeric.trie import trie_of
from normalizer.source.ngram import NgramModel

Smoothing = Literal["kneser-ney", "good-turing"]

_FIXED_DISCOUNTS = np.array([0, 0.5, 1.0, 1.5])
_KATZ_RELIABLE_ABOVE = 5
_NEVER_PRUNED = 3
_HIGHEST_REQUIRED_COUNT = 20


class Ngrams(NamedTuple):
    """The n-grams of all orders in breadth-first order, after the empty one, which is number 0."""

    parent: Array
    symbol: Array
    suffix: Array
    order: Array
    score: Array
    backoff: Array

    def automaton(self) -> NgramModel:
        return NgramModel(
            trie_of(self.parent[1:], self.symbol[1:]),
            self.score.astype(np.float32),
            self.backoff.astype(np.float32),
            self.suffix.astype(np.int32),
        )


class Counts(NamedTuple):
    """The n-grams of one order. `parent` and `suffix` index the order below."""

    parent: Array
    symbol: Array
    suffix: Array
    count: Array  # type: ignore[assignment]
    weight: Array
    """The sum, over its occurrences, of the weights of the strings."""
    opens: Array
    """It begins with START, so nothing can precede it."""


def count_ngrams(
    strings: Sequences, symbols: int, order: int, weights: Array | None = None
) -> list[Counts]:
    lengths = strings.lengths
    starts = offsets(lengths + 2)
    stream = np.full(starts[-1], END, np.int64)
    stream[starts[:-1]] = START
    stream[ranges(starts[:-1] + 1, lengths)[0]] = strings.symbols
    string = owners(starts)
    weight = np.ones(len(stream)) if weights is None else weights[string]
    depth = np.arange(len(stream)) - starts[string]

    every, zeros = np.arange(symbols), np.zeros(symbols, np.int64)
    count, total = np.bincount(stream, None, symbols), np.bincount(stream, weight, symbols)
    levels = [Counts(zeros, every, zeros, count, total, every == START)]
    ending_at = stream.copy()
    for length in range(2, order + 1):
        ends = np.flatnonzero(depth >= length - 1)
        if not len(ends):
            break
        keys, rank = np.unique(ending_at[ends - 1] * symbols + stream[ends], return_inverse=True)
        suffix = np.empty(len(keys), np.int64)
        suffix[rank] = ending_at[ends]
        parent = keys // symbols
        count, total = np.bincount(rank), np.bincount(rank, weight[ends])
        levels.append(
            Counts(parent, keys % symbols, suffix, count, total, levels[-1].opens[parent])
        )
        ending_at[ends] = rank
    return levels


def kept_ngrams(levels: list[Counts], least: Sequence[int]) -> Array:
    """Marks, in `Ngrams` order, those seen often enough. `least` is by order and never falls."""
    masks = [level.count >= _least(least, index) for index, level in enumerate(levels)]
    return np.concatenate([[True], *masks])


def least_to_fit(levels: list[Counts], size: int) -> list[int]:
    """Counts to require, by order, so that at most `size` n-grams are kept if that can be done.

    They are raised one at a time from the highest order down, sparing the three lowest.
    """
    least = [1] * len(levels)
    while len(levels) > _NEVER_PRUNED and least[-1] < _HIGHEST_REQUIRED_COUNT:
        for index in range(len(levels) - 1, _NEVER_PRUNED - 1, -1):
            if kept_ngrams(levels, least).sum() <= size:
                return least
            least[index] += 1
    return least


def _least(least: Sequence[int], index: int) -> int:
    return least[min(index, len(least) - 1)] if index else 0


def estimate(
    levels: list[Counts], smoothing: Smoothing = "kneser-ney", least: Sequence[int] = (1,)
) -> Ngrams:
    """Smooth the counts, leaving out rare n-grams; each context's probabilities sum to 1."""
    predicted = levels[0].symbol != START
    lower = np.array([1 / predicted.sum()])
    probabilities, backoffs = [np.ones(1)], []
    for index, level in enumerate(levels):
        count = level.count
        if smoothing == "kneser-ney" and index + 1 < len(levels):
            contexts = np.bincount(levels[index + 1].suffix, minlength=len(count))
            count = np.where(level.opens, count, contexts)
        if index == 0:
            count = count * predicted
        kept = level.count >= _least(least, index)
        discount = _kneser_ney if smoothing == "kneser-ney" else _good_turing
        left = discount(count) * kept
        total = np.bincount(level.parent, count, len(lower))
        # A context whose counts are all reliable must still leave room for the unseen.
        total += np.bincount(level.parent, left, len(lower)) >= total
        own = left / total[level.parent]
        backoff: Array = 1 - np.bincount(level.parent, own, len(lower))
        if smoothing == "kneser-ney" or index == 0:
            own += backoff[level.parent] * lower[level.suffix]
        else:
            covered = np.bincount(level.parent, lower[level.suffix] * kept, len(lower))
            backoff /= np.maximum(1 - covered, 1e-12)
        probabilities.append(own)
        backoffs.append(backoff)
        lower = own
    backoffs.append(np.ones(len(lower)))

    sizes = [len(level) for level in probabilities]
    first = offsets(sizes)
    keep = kept_ngrams(levels, least)
    renumber = np.cumsum(keep) - 1

    def nodes(below: list[Array]) -> Array:
        numbers = np.concatenate([[0], *(first[i] + level for i, level in enumerate(below))])
        return renumber[numbers[keep]]

    return Ngrams(
        parent=nodes([level.parent for level in levels]),
        symbol=np.concatenate([[0], *(level.symbol for level in levels)])[keep],
        suffix=nodes([level.suffix for level in levels]),
        order=np.arange(len(sizes)).repeat(sizes)[keep],
        score=np.log(np.concatenate(probabilities)[keep]),
        backoff=np.log(np.concatenate(backoffs)[keep]),
    )


def _counts_of_counts(count: Array, up_to: int) -> Array:
    return np.bincount(np.minimum(count, up_to + 1), minlength=up_to + 2)[1 : up_to + 1]


def _kneser_ney(count: Array) -> Array:
    """The counts less their discounts."""
    discounts = _FIXED_DISCOUNTS
    seen = _counts_of_counts(count, 4)
    if seen.all():
        times = np.arange(1, 4)
        fitted = times - (times + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:-1]
        if (fitted > 0).all():
            discounts = np.append(0, fitted)
    return count - discounts[np.minimum(count, 3)]


def _good_turing(count: Array) -> Array:
    """The counts as Katz discounts them, up to the highest count for which his formula holds."""
    for reliable in range(_KATZ_RELIABLE_ABOVE, 1, -1):
        seen = _counts_of_counts(count, reliable + 1)
        if not seen.all() or (common := (reliable + 1) * seen[-1] / seen[0]) >= 1:
            continue
        times = np.arange(1, reliable + 1)
        ratios = ((times + 1) * seen[1:] / seen[:-1] / times - common) / (1 - common)
        if ((ratios > 0) & (ratios < 1)).all():
            return count * np.concatenate([[0], ratios, [1]])[np.minimum(count, reliable + 1)]
    return np.maximum(count - _FIXED_DISCOUNTS[1], 0)
