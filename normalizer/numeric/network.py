"""A small feed-forward network, the one learner behind the tagger and every ranker.

A row of input is some real numbers and some hashed keys. Two rectified layers turn it into
scores. An example is a choice among the scores of its rows: the tagger chooses among many
outputs of one row, a ranker among one output of many rows.

Rows are computed one at a time, so a score never depends on what else is in the batch.
"""

from typing import Any, NamedTuple

import numpy as np

from normalizer.kernels import inlined, kernel, routine
from normalizer.numeric.sequences import Array

Four = tuple[Any, Any, Any, Any]

NONE = -1
"""The answer of an example whose right choice is not listed. Its score is always 0."""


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


class Rows(NamedTuple):
    numbers: Array
    """float32 [row, number]"""
    keys: Array
    """int32 [row, key]; the low bits pick the embedding."""
    prior: Array
    """float32 [row]: a score that the network only corrects, which keeps small corpora safe."""


class Examples(NamedTuple):
    first_row: Array
    """Example `e` has the rows `first_row[e]:first_row[e + 1]`."""
    outputs: Array
    """[example, 2]: the range of outputs that compete."""
    answers: Array
    """The index of the right one among rows × outputs, or NONE."""


class Recipe(NamedTuple):
    first_width: int
    second_width: int
    slots: int
    epochs: float
    rate: float
    key_dropout: float = 0.0
    """The share of keys hidden in training, so that the network copes with unseen ones."""
    key_rate: float = 1.0
    """The embeddings' learning rate, as a multiple of `rate`."""


@inlined
def _add(target: Array, factor: float, matrix: Array, row: int) -> None:
    for column in range(len(target)):
        target[column] += np.float32(factor) * matrix[np.uint32(row), column]


@inlined
def _nudge(matrix: Array, row: int, factor: float, source: Array) -> None:
    for column in range(len(source)):
        matrix[np.uint32(row), column] += np.float32(factor) * source[column]


@inlined
def _dot(matrix: Array, row: int, vector: Array) -> float:
    total = np.float32(0)
    for column in range(len(vector)):
        total += matrix[np.uint32(row), column] * vector[column]
    return total  # type: ignore[return-value]


@inlined
def _standardize(network: Network, numbers: Array, target: Array) -> None:
    for index in range(len(numbers)):
        value = (numbers[index] - network.mean[index]) * network.scale[index]
        target[index] = min(max(value, np.float32(-6)), np.float32(6))


@inlined
def _add_four(target: Array, matrix: Array, factors: Four, rows: Four) -> None:
    """Four rows in one pass over `target`, which takes half the time of four passes."""
    a, b, c, d = np.uint32(rows[0]), np.uint32(rows[1]), np.uint32(rows[2]), np.uint32(rows[3])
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
        _add(target, vector[row], matrix, row)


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
        _add(first, one, network.embeddings, keys[at] & mask)
    _rectify(first)
    for unit in range(len(second)):
        second[unit] = network.hidden[len(first), unit]
    _multiply_add(second, first, network.hidden)
    _rectify(second)


@inlined
def output_score(network: Network, output: int, second: Array) -> float:
    return _dot(network.outputs, output, second) + network.output_bias[output]  # type: ignore[no-any-return]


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
    return rest - top  # type: ignore[return-value]


@kernel
def choose(network: Network, rows: Rows, first_row: Array) -> tuple[Array, Array]:
    """The log probability of each row within its group, and of NONE in each group."""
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
        _standardize(network, rows.numbers[row], numbers)
        activate(network, numbers, rows.keys[row], first, second)
        scores[row] = rows.prior[row] + output_score(network, 0, second)
    for group in range(len(none)):
        none[group] = log_softmax(scores[first_row[group] : first_row[group + 1]], 0.0)


class _Workspace(NamedTuple):
    numbers: Array
    first: Array
    second: Array
    keys: Array
    key_counts: Array
    scores: Array
    first_gradient: Array
    second_gradient: Array


@routine
def _learn_row(
    network: Network,
    work: _Workspace,
    row: int,
    outputs: Array,
    rate: float,
    key_rate: float,
) -> None:
    """One gradient step, given in `work.scores` how far each output's probability falls short."""
    numbers, first, second = work.numbers[row], work.first[row], work.second[row]
    width = outputs[1] - outputs[0]
    for unit in range(len(second)):
        work.second_gradient[unit] = 0
    moved = False
    for index in range(width):
        shortfall = work.scores[row * width + index]
        if abs(shortfall) > 1e-3:
            moved = True
            _add(work.second_gradient, shortfall, network.outputs, outputs[0] + index)
            _nudge(network.outputs, outputs[0] + index, rate * shortfall, second)
            network.output_bias[outputs[0] + index] += rate * shortfall
    if not moved:
        return
    for unit in range(len(second)):
        work.second_gradient[unit] *= second[unit] > 0
    for unit in range(len(first)):
        work.first_gradient[unit] = 0
        if first[unit] > 0:
            work.first_gradient[unit] = _dot(network.hidden, unit, work.second_gradient)
            _nudge(network.hidden, unit, rate * first[unit], work.second_gradient)
    _nudge(network.hidden, len(first), rate, work.second_gradient)
    for index in range(len(numbers)):
        _nudge(network.numbers, index, rate * numbers[index], work.first_gradient)
    for index in range(work.key_counts[row]):
        slot = work.keys[row, index] & (len(network.embeddings) - 1)
        _nudge(network.embeddings, slot, rate * key_rate, work.first_gradient)


@routine
def _learn_example(
    network: Network,
    rows: Rows,
    examples: Examples,
    example: int,
    work: _Workspace,
    recipe: Recipe,
    rate: float,
    rest: float,
) -> None:
    start = examples.first_row[example]
    count = examples.first_row[example + 1] - start
    outputs = examples.outputs[example]
    width = outputs[1] - outputs[0]
    shown = 0
    for key in range(rows.keys.shape[1]):
        if np.random.random() >= recipe.key_dropout:
            for row in range(count):
                work.keys[row, shown] = rows.keys[start + row, key]
            shown += 1
    for row in range(count):
        work.key_counts[row] = shown
        keys = work.keys[row, :shown]
        _standardize(network, rows.numbers[start + row], work.numbers[row])
        activate(network, work.numbers[row], keys, work.first[row], work.second[row])
        for index in range(width):
            score = output_score(network, outputs[0] + index, work.second[row])
            work.scores[row * width + index] = rows.prior[start + row] + score
    scores = work.scores[: count * width]
    log_softmax(scores, rest)
    for index in range(len(scores)):
        probability = np.exp(scores[index]) if scores[index] > -8 else 0.0
        scores[index] = (index == examples.answers[example]) - probability
    for row in range(count):
        _learn_row(network, work, row, outputs, rate, recipe.key_rate)


@kernel
def _descend(
    network: Network,
    rows: Rows,
    examples: Examples,
    order: Array,
    work: _Workspace,
    recipe: Recipe,
    rest: float,
) -> None:
    np.random.seed(0)  # Numba keeps this generator per thread.
    for step in range(len(order)):
        rate = recipe.rate * (1 - step / len(order))
        _learn_example(network, rows, examples, order[step], work, recipe, rate, rest)


def fit(
    rows: Rows, examples: Examples, recipe: Recipe, *, weights: Array, outputs: int = 1
) -> Network:
    """Train by stochastic gradient descent. An epoch shows an example `weights[e]` times.

    A network with one output is a ranker, whose rows compete with NONE.
    """
    random = np.random.default_rng(0)

    def noise(deviation: float, *shape: int) -> Array:
        return (deviation * random.standard_normal(shape)).astype(np.float32)

    width = rows.numbers.shape[1]
    sample = rows.numbers[:: len(rows.prior) // 200_000 + 1].astype(np.float64)
    if not len(sample):
        sample = np.zeros((1, width))
    deviation = sample.std(axis=0)
    is_ranker = outputs == 1
    network = Network(
        mean=sample.mean(axis=0).astype(np.float32),
        # A number that never varied in training is ignored.
        scale=((deviation > 1e-6) / np.maximum(deviation, 0.2)).astype(np.float32),
        numbers=noise(max(width, 1) ** -0.5, width, recipe.first_width),
        embeddings=noise(0 if is_ranker else 0.1, recipe.slots, recipe.first_width),
        hidden=noise(recipe.first_width**-0.5, recipe.first_width + 1, recipe.second_width),
        outputs=noise(0.05 * bool(len(weights)), outputs, recipe.second_width),
        output_bias=np.zeros(outputs, np.float32),
    )
    repeats = (weights * recipe.epochs + random.random(len(weights))).astype(np.int64)
    order = random.permutation(np.arange(len(weights), dtype=np.int32).repeat(repeats))
    most = int(np.diff(examples.first_row).max(initial=1))
    work = _Workspace(
        numbers=np.empty((most, width), np.float32),
        first=np.empty((most, recipe.first_width), np.float32),
        second=np.empty((most, recipe.second_width), np.float32),
        keys=np.empty((most, rows.keys.shape[1]), np.int32),
        key_counts=np.empty(most, np.int32),
        scores=np.empty(most * outputs, np.float32),
        first_gradient=np.empty(recipe.first_width, np.float32),
        second_gradient=np.empty(recipe.second_width, np.float32),
    )
    # Kernels are compiled for each mixture of whole and real numbers.
    recipe = Recipe(*recipe[:3], *map(float, recipe[3:]))  # type: ignore[arg-type]
    initial = network.embeddings.copy()
    _descend(network, rows, examples, order, work, recipe, 0.0 if is_ranker else -np.inf)
    network.embeddings[(network.embeddings == initial).all(axis=1)] = (
        0  # An unseen key says nothing.
    )
    return Network(*map(half_precision, network))


def fit_ranker(
    rows: Rows, first_row: Array, answers: Array, recipe: Recipe, weights: Array
) -> Network:
    outputs = np.tile(np.array([0, 1], np.int32), (len(answers), 1))
    examples = Examples(first_row, outputs, answers.astype(np.int32))
    return fit(rows, examples, recipe, weights=weights)


def half_precision(values: Array) -> Array:
    """Round to what 16 bits hold, which is how a model then stores the array."""
    return values.astype(np.float16).astype(np.float32)


def untrained() -> Network:
    """Stands for a network that the training data gave no occasion for."""
    flat, table = np.zeros(0, np.float32), np.zeros((0, 0), np.float32)
    return Network(flat, flat, table, table, table, table, flat)


def is_trained(network: Network) -> bool:
    return len(network.outputs) > 0
