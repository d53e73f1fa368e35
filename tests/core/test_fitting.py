"""The network's training step against finite differences, and the table of named features."""

import numpy as np
import pytest

from normalizer.numeric import fitting
from normalizer.numeric.features import stack
from normalizer.numeric.network import Network, Rows

LEARNED = ("numbers", "embeddings", "hidden", "outputs", "output_bias")


def loss(network, rows, answer, rest):
    numbers = (rows.numbers - network.mean) * network.scale
    first = np.maximum(numbers @ network.numbers + network.embeddings[rows.keys].sum(axis=1), 0)
    second = np.maximum(first @ network.hidden[:-1] + network.hidden[-1], 0)
    scores = (second @ network.outputs.T + network.output_bias + rows.prior[:, None]).ravel()
    scores = np.append(scores, rest)
    return np.logaddexp.reduce(scores) - scores[answer]


@pytest.mark.parametrize(
    ("count", "outputs", "answer"), [(4, 1, 2), (4, 1, fitting.NONE), (1, 5, 3)], ids=str
)
def test_a_step_follows_the_gradient(count, outputs, answer):
    chance = np.random.default_rng(0)

    def noise(*shape):
        return (0.5 * chance.standard_normal(shape)).astype(np.float32)

    network = Network(
        noise(3), noise(3), noise(3, 6), noise(8, 6), noise(7, 5), noise(outputs, 5), noise(outputs)
    )
    rows = Rows(noise(count, 3), chance.integers(0, 8, (count, 5), np.int32), noise(count))
    examples = fitting.Examples(
        *(np.array(values, np.int32) for values in ([0, count], [[0, outputs]], [answer]))
    )
    settings = fitting.Hyperparameters(6, 5, slots=8, epochs=1.0, rate=1e-3)
    rest = 0.0 if outputs == 1 else -np.inf
    exact = Network(*(array.astype(np.float64) for array in network))
    fitting.descend(network, rows, examples, np.zeros(1, np.int32), settings)

    for name in LEARNED:
        weights = getattr(exact, name)
        slopes = np.zeros_like(weights)
        for index in np.ndindex(weights.shape):
            for step in (1e-6, -1e-6):
                weights[index] += step
                slopes[index] += loss(exact, rows, answer, rest) / (2 * step)
                weights[index] -= step
        taken = (weights - getattr(network, name)) / settings.rate
        assert slopes.any()
        assert taken == pytest.approx(slopes, abs=0.03 * np.abs(slopes).max())


def test_features_are_stacked_in_their_declared_order_and_none_may_be_missing():
    values = {("b", "c"): np.array([[2, 3]]), "a": np.array([1])}
    assert stack(("a", "b", "c"), values).tolist() == [[1, 2, 3]]
    with pytest.raises(ValueError, match="'d'"):
        stack(("a", "b", "c", "d"), values)
