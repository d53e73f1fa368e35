"""Training a network on examples, each a choice among the scores of its rows."""

from typing import NamedTuple

import numpy as np

from normalizer.kernels import inlined, kernel, routine, unsigned
from normalizer.numeric.network import (
    Network,
    Rows,
    activate,
    add_row,
    dot_row,
    half_precision,
    log_softmax,
    output_score,
    standardize,
)
from normalizer.numeric.sequences import Array

NONE = -1
"""The answer of an example whose right choice is not listed. Its score is always 0."""


class Examples(NamedTuple):
    first_row: Array
    """Example `e` has the rows `first_row[e]:first_row[e + 1]`."""
    outputs: Array
    """[example, 2]: the range of outputs that compete."""
    answers: Array
    """The index of the right one among rows × outputs, or NONE."""


class Hyperparameters(NamedTuple):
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
def _nudge(matrix: Array, row: int, factor: float, source: Array) -> None:
    for column in range(len(source)):
        matrix[unsigned(row), column] += np.float32(factor) * source[column]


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
            add_row(work.second_gradient, shortfall, network.outputs, outputs[0] + index)
            _nudge(network.outputs, outputs[0] + index, rate * shortfall, second)
            network.output_bias[outputs[0] + index] += rate * shortfall
    if not moved:
        return
    for unit in range(len(second)):
        work.second_gradient[unit] *= second[unit] > 0
    for unit in range(len(first)):
        work.first_gradient[unit] = 0
        if first[unit] > 0:
            work.first_gradient[unit] = dot_row(network.hidden, unit, work.second_gradient)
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
    settings: Hyperparameters,
    rate: float,
    rest: float,
) -> None:
    start = examples.first_row[example]
    count = examples.first_row[example + 1] - start
    outputs = examples.outputs[example]
    width = outputs[1] - outputs[0]
    shown = 0
    for key in range(rows.keys.shape[1]):
        if np.random.random() >= settings.key_dropout:
            for row in range(count):
                work.keys[row, shown] = rows.keys[start + row, key]
            shown += 1
    for row in range(count):
        work.key_counts[row] = shown
        keys = work.keys[row, :shown]
        standardize(network, rows.numbers[start + row], work.numbers[row])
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
        _learn_row(network, work, row, outputs, rate, settings.key_rate)


@kernel
def _descend(
    network: Network,
    rows: Rows,
    examples: Examples,
    order: Array,
    work: _Workspace,
    settings: Hyperparameters,
    rest: float,
) -> None:
    np.random.seed(0)  # Numba keeps this generator per thread.
    for step in range(len(order)):
        rate = settings.rate * (1 - step / len(order))
        _learn_example(network, rows, examples, order[step], work, settings, rate, rest)


def descend(
    network: Network, rows: Rows, examples: Examples, order: Array, settings: Hyperparameters
) -> None:
    """Change the network by one step for each example in `order`, at a rate that falls to 0."""
    width, outputs = rows.numbers.shape[1], len(network.outputs)
    most = int(np.diff(examples.first_row).max(initial=1))
    work = _Workspace(
        numbers=np.empty((most, width), np.float32),
        first=np.empty((most, settings.first_width), np.float32),
        second=np.empty((most, settings.second_width), np.float32),
        keys=np.empty((most, rows.keys.shape[1]), np.int32),
        key_counts=np.empty(most, np.int32),
        scores=np.empty(most * outputs, np.float32),
        first_gradient=np.empty(settings.first_width, np.float32),
        second_gradient=np.empty(settings.second_width, np.float32),
    )
    # Kernels are compiled for each mixture of whole and real numbers.
    settings = Hyperparameters(*settings[:3], *map(float, settings[3:]))
    _descend(network, rows, examples, order, work, settings, 0.0 if outputs == 1 else -np.inf)


def fit(
    rows: Rows, examples: Examples, settings: Hyperparameters, *, weights: Array, outputs: int = 1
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
        numbers=noise(max(width, 1) ** -0.5, width, settings.first_width),
        embeddings=noise(0 if is_ranker else 0.1, settings.slots, settings.first_width),
        hidden=noise(settings.first_width**-0.5, settings.first_width + 1, settings.second_width),
        outputs=noise(0.05 * bool(len(weights)), outputs, settings.second_width),
        output_bias=np.zeros(outputs, np.float32),
    )
    repeats = (weights * settings.epochs + random.random(len(weights))).astype(np.int64)
    order = random.permutation(np.arange(len(weights), dtype=np.int32).repeat(repeats))
    initial = network.embeddings.copy()
    descend(network, rows, examples, order, settings)
    # A key that training never saw says nothing.
    network.embeddings[(network.embeddings == initial).all(axis=1)] = 0
    return Network(*map(half_precision, network))


def fit_ranker(
    rows: Rows, first_row: Array, answers: Array, settings: Hyperparameters, weights: Array
) -> Network:
    outputs = np.tile(np.array([0, 1], np.int32), (len(answers), 1))
    examples = Examples(first_row, outputs, answers.astype(np.int32))
    return fit(rows, examples, settings, weights=weights)
