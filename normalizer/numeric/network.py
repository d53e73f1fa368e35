"""A small feed-forward network, the one learner behind the tagger and every ranker.

A row of input is some real numbers and some hashed keys. Two rectified layers turn it into
scores. The tagger chooses among many outputs of one row, a ranker among one output of many rows.

Rows are computed one at a time, so a score never depends on what else is in the batch.
"""

from typing import Any, NamedTuple

import numpy as np

from normalizer.kernels import inlined, kernel, routine, unsigned
from normalizer.numeric.sequences import Array
from normalizer.numeric.shapes import expect, require

Four = tuple[Any, Any, Any, Any]


class Network(NamedTuple):
    mean: Array
    scale: Array
    numbers: Array
    """[number, first layer]"""
    embeddings: Array
    """[slot, first layer]; the number of slots is a power of two."""
    hidden: Array
    """[first layer + bias, second layer]"""
    outputs: Array
    """[output, second layer]"""
    output_bias: Array

    def check(self) -> None:
        inputs, first = expect(self, "numbers", np.float32, None, None).shape
        outputs, second = expect(self, "outputs", np.float32, None, None).shape
        expect(self, "mean", np.float32, inputs)
        expect(self, "scale", np.float32, inputs)
        slots = len(expect(self, "embeddings", np.float32, None, first))
        require(slots.bit_count() == 1, "the number of embeddings is no power of two")
        expect(self, "hidden", np.float32, first + 1, second)
        expect(self, "output_bias", np.float32, outputs)


class Rows(NamedTuple):
    numbers: Array
    """float32 [row, number]"""
    keys: Array
    """int32 [row, key]; the low bits pick the embedding."""
    prior: Array
    """float32 [row]: a score that the network only corrects, which keeps small corpora safe."""


@inlined
def add_row(target: Array, factor: float | np.float32, matrix: Array, row: int) -> None:
    for column in range(len(target)):
        target[column] += np.float32(factor) * matrix[unsigned(row), column]


@inlined
def dot_row(matrix: Array, row: int, vector: Array) -> float:
    total = np.float32(0)
    for column in range(len(vector)):
        total += matrix[unsigned(row), column] * vector[column]
    return total  # type: ignore[return-value]


@inlined
def standardize(network: Network, numbers: Array, target: Array) -> None:
    for index in range(len(numbers)):
        value = (numbers[index] - network.mean[index]) * network.scale[index]
        target[index] = min(max(value, np.float32(-6)), np.float32(6))


@inlined
def _add_four(target: Array, matrix: Array, factors: Four, rows: Four) -> None:
    """Four rows in one pass over `target`, which takes half the time of four passes."""
    a, b, c, d = unsigned(rows[0]), unsigned(rows[1]), unsigned(rows[2]), unsigned(rows[3])
    for column in range(len(target)):
        target[column] += (factors[0] * matrix[a, column] + factors[1] * matrix[b, column]) + (
            factors[2] * matrix[c, column] + factors[3] * matrix[d, column]
        )


@inlined
def _multiply_add(target: Array, vector: Array, matrix: Array) -> None:
    whole = len(vector) & ~3
    for row in range(0, whole, 4):
        factors = vector[row], vector[row + 1], vector[row + 2], vector[row + 3]
        _add_four(target, matrix, factors, (row, row + 1, row + 2, row + 3))
    for row in range(whole, len(vector)):
        add_row(target, vector[row], matrix, row)


@inlined
def _rectify(layer: Array) -> None:
    for unit in range(len(layer)):
        layer[unit] = max(layer[unit], np.float32(0))


@routine
def activate(network: Network, numbers: Array, keys: Array, first: Array, second: Array) -> None:
    """Fill the two layers for one row of standardized numbers."""
    for unit in range(len(first)):
        first[unit] = 0
    _multiply_add(first, numbers, network.numbers)
    one, mask, whole = np.float32(1), len(network.embeddings) - 1, len(keys) & ~3
    for at in range(0, whole, 4):
        slots = keys[at] & mask, keys[at + 1] & mask, keys[at + 2] & mask, keys[at + 3] & mask
        _add_four(first, network.embeddings, (one, one, one, one), slots)
    for at in range(whole, len(keys)):
        add_row(first, one, network.embeddings, keys[at] & mask)
    _rectify(first)
    for unit in range(len(second)):
        second[unit] = network.hidden[len(first), unit]
    _multiply_add(second, first, network.hidden)
    _rectify(second)


@inlined
def output_score(network: Network, output: int, second: Array) -> float:
    return dot_row(network.outputs, output, second) + network.output_bias[output]


@inlined
def log_softmax(scores: Array, rest: float) -> float:
    """Turn scores into log probabilities beside one more score, `rest`, and return that one's."""
    top = np.float32(rest)
    for index in range(len(scores)):
        top = max(top, scores[index])
    total = np.exp(np.float32(rest) - top)
    for index in range(len(scores)):
        if scores[index] - top > -14:
            total += np.exp(scores[index] - top)
    top += np.log(total)
    for index in range(len(scores)):
        scores[index] -= top
    return rest - top


@kernel
def choose(network: Network, rows: Rows, first_row: Array) -> tuple[Array, Array]:
    """The log probability of each row within its group, and of none of them, which scores 0."""
    numbers = np.empty(rows.numbers.shape[1], np.float32)
    first = np.empty(network.embeddings.shape[1], np.float32)
    second = np.empty(network.outputs.shape[1], np.float32)
    scores = np.empty(len(rows.prior), np.float32)
    none = np.empty(len(first_row) - 1, np.float32)
    _choose(network, rows, first_row, numbers, first, second, scores, none)
    return scores, none


@routine
def _choose(
    network: Network,
    rows: Rows,
    first_row: Array,
    numbers: Array,
    first: Array,
    second: Array,
    scores: Array,
    none: Array,
) -> None:
    for row in range(len(scores)):
        standardize(network, rows.numbers[row], numbers)
        activate(network, numbers, rows.keys[row], first, second)
        scores[row] = rows.prior[row] + output_score(network, 0, second)
    for group in range(len(none)):
        none[group] = log_softmax(scores[first_row[group] : first_row[group + 1]], 0.0)


def half_precision(values: Array) -> Array:
    """Round to what 16 bits hold, which is how a model then stores the array."""
    return values.astype(np.float16).astype(np.float32)
