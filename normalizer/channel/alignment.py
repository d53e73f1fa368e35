"""Aligning pairs letter by letter, by expectation maximization.

Each symbol of an original stands for a label: up to `LONGEST_LABEL` modern letters, or none.
A symbol with its label is a link. Every alignment of a pair has equally many links, so
likelihood favours neither long labels nor short ones.
"""

from typing import NamedTuple

import numpy as np

from normalizer.kernels import kernel, routine
from normalizer.numeric.sequences import SPACE, Array, Sequences, owners, string_at

LONGEST_LABEL = 3
_ITERATIONS = 6
# How much less likely a link starts out, by the length of its label, than a letter kept as it is.
_INITIAL = np.array([0.1, 0.02, 0.0005, 0.00001])
_SPARSITY = np.array([1, 1, 0.3, 0.1])


class Labelling(NamedTuple):
    """Every way to cut labels out of a batch of modern strings."""

    labels: Array
    """[label, LONGEST_LABEL] symbols, padded with zeros. Label 0 is empty."""
    starting_at: Array
    """[packed modern position, length]: the label there."""


def labelling(moderns: Sequences) -> Labelling:
    size = len(moderns.symbols)
    room = moderns.starts[1:][owners(moderns.starts)] - np.arange(size)
    padded = np.append(moderns.symbols, np.zeros(LONGEST_LABEL)).astype(np.int64)
    keys = np.zeros((size + 1, LONGEST_LABEL + 1), np.int64)
    for length in range(1, LONGEST_LABEL + 1):
        letter = padded[length - 1 :][:size] << 16 * (LONGEST_LABEL - length)
        keys[:size, length] = (keys[:size, length - 1] | letter) * (room >= length)
    distinct = np.unique(keys)
    shifts = 16 * np.arange(LONGEST_LABEL - 1, -1, -1)
    labels = (distinct[:, None] >> shifts & 0xFFFF).astype(np.uint16)
    return Labelling(labels, np.searchsorted(distinct, keys).astype(np.int32))


def initial_table(labels: Array, resembles: Array) -> Array:
    """[original symbol, label] weights from `resembles[original symbol, modern symbol]`."""
    lengths = np.count_nonzero(labels, axis=1)
    alike = resembles[:, labels].any(axis=2)
    table = _INITIAL[lengths] * np.where(alike, 50, 1)
    table[SPACE, lengths > 0] *= 0.01
    table[~resembles.any(axis=1), 0] = 1
    return table


@routine
def _fill(original: Array, labels: Array, table: Array, best_only: bool, chart: Array) -> None:
    """`chart[i, j]` becomes the weight of explaining `j` modern letters by `i` symbols."""
    for j in range(len(labels)):
        chart[0, j] = j == 0
    for i in range(len(original)):
        for j in range(len(labels)):
            total = 0.0
            for length in range(min(j, LONGEST_LABEL) + 1):
                weight = chart[i, j - length] * table[original[i], labels[j - length, length]]
                total = max(total, weight) if best_only else total + weight
            chart[i + 1, j] = total


@routine
def _collect(
    original: Array, labels: Array, table: Array, chart: Array, share: Array, counts: Array
) -> None:
    """Add each link's posterior to `counts`, passing each cell's share back to its sources."""
    for i in range(len(original) + 1):
        for j in range(len(labels)):
            share[i, j] = 0
    share[len(original), len(labels) - 1] = chart[len(original), len(labels) - 1] > 1e-300
    for i in range(len(original) - 1, -1, -1):
        for j in range(len(labels)):
            if share[i + 1, j] > 1e-7:
                for length in range(min(j, LONGEST_LABEL) + 1):
                    label = labels[j - length, length]
                    part = chart[i, j - length] * table[original[i], label] / chart[i + 1, j]
                    share[i, j - length] += part * share[i + 1, j]
                    counts[original[i], label] += part * share[i + 1, j]


@kernel
def _expected_counts(
    originals: Sequences, starts: Array, starting_at: Array, table: Array, chart: Array
) -> Array:
    counts, share = np.zeros_like(table), np.empty_like(chart)
    for pair in range(len(starts) - 1):
        original, labels = (
            string_at(originals, pair),
            starting_at[starts[pair] : starts[pair + 1] + 1],
        )
        _fill(original, labels, table, False, chart)
        _collect(original, labels, table, chart, share, counts)
    return counts


@kernel
def _best_labels(
    originals: Sequences, starts: Array, starting_at: Array, table: Array, chart: Array
) -> tuple[Array, Array]:
    chosen = np.zeros(len(originals.symbols), np.int32)
    aligned = np.zeros(len(starts) - 1, np.bool_)
    for pair in range(len(starts) - 1):
        original, labels = (
            string_at(originals, pair),
            starting_at[starts[pair] : starts[pair + 1] + 1],
        )
        _fill(original, labels, table, True, chart)
        j = len(labels) - 1
        aligned[pair] = chart[len(original), j] > 0
        for i in range(len(original) * aligned[pair] - 1, -1, -1):
            best, best_length = 0.0, 0
            for length in range(min(j, LONGEST_LABEL) + 1):
                weight = chart[i, j - length] * table[original[i], labels[j - length, length]]
                # Ties, as in `ss` for `s`, always give the label to the earlier symbol.
                if weight > best * 1.000001:
                    best, best_length = weight, length
            j -= best_length
            chosen[originals.starts[pair] + i] = labels[j, best_length]
    return chosen, aligned


def _chart(originals: Sequences, moderns: Sequences) -> Array:
    return np.empty((originals.lengths.max(initial=0) + 1, moderns.lengths.max(initial=0) + 1))


def learn_table(originals: Sequences, moderns: Sequences, cuts: Labelling, initial: Array) -> Array:
    """P(label | original symbol), starting from the `initial` weights."""
    table, chart = initial, _chart(originals, moderns)
    sparsity = _SPARSITY[np.count_nonzero(cuts.labels, axis=1)]
    for _ in range(_ITERATIONS):
        counts = _expected_counts(originals, moderns.starts, cuts.starting_at, table, chart)
        counts = counts * sparsity + initial * 0.1
        table = counts / counts.sum(axis=1, keepdims=True)
    return table


def align(
    originals: Sequences, moderns: Sequences, cuts: Labelling, table: Array
) -> tuple[Array, Array]:
    """The best label of each packed original symbol, and which pairs could be aligned at all."""
    chart = _chart(originals, moderns)
    return _best_labels(originals, moderns.starts, cuts.starting_at, table, chart)
