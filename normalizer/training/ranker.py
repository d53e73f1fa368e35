"""Tuning the decoder's weights and training the word rankers, on held-out words."""

from typing import cast

import numpy as np

from normalizer.numeric.features import Features
from normalizer.numeric.fitting import NONE, Hyperparameters
from normalizer.numeric.sequences import WHOLE, Array, digests, owners, spread
from normalizer.ranking.features import MORPHOLOGICAL
from normalizer.ranking.search import Search
from normalizer.training.corpus import Corpus
from normalizer.training.examples import TrainingSet
from normalizer.training.search import INITIAL_WEIGHTS

HYPERPARAMETERS = Hyperparameters(
    32, 16, slots=4096, epochs=5.0, rate=0.004, key_dropout=0.3, key_rate=3
)
_FREQUENCY_POWER = 0.6
_NEWTON_STEPS = 8
_TRUST_IN_INITIAL_WEIGHTS = 50.0


def ranker_examples(corpus: Corpus, search: Search, counts: Array) -> tuple[TrainingSet, Array]:
    """An example for each pair with a count, and the score parts of the candidates."""
    pairs = np.flatnonzero(counts)
    nbest = search.nbest([corpus.originals[pair] for pair in pairs])
    gold = digests(corpus.alphabet.encode([corpus.moderns[pair] for pair in pairs]), WHOLE)
    right, first = nbest.locate(np.arange(len(pairs)), gold), nbest.candidates.first
    answers = np.where(right >= 0, right - first[:-1], NONE)
    features, weights = cast(Features, nbest.all_features), counts[pairs] ** _FREQUENCY_POWER
    return TrainingSet(features, first, answers, weights), nbest.candidates.parts


def tune_weights(examples: TrainingSet, parts: Array) -> Array:
    """The decoder weights under which the right forms are likeliest, by Newton's method."""
    answered = np.flatnonzero(examples.answers != NONE)
    if not len(answered):
        return INITIAL_WEIGHTS
    rows, first = spread(examples.first, answered)
    group = owners(first)
    behind = (
        parts[rows].astype(np.float64) - parts[rows][first[:-1] + examples.answers[answered]][group]
    )
    behind = np.clip(behind, -15, 15)
    weights = INITIAL_WEIGHTS.astype(np.float64)
    for _ in range(_NEWTON_STEPS):
        odds = np.exp(np.minimum(np.einsum("rp,p->r", behind, weights), 50))
        weighted = behind * (odds / np.bincount(group, odds)[group])[:, None]
        mean = np.add.reduceat(weighted, first[:-1])
        gradient = mean.sum(axis=0) + _TRUST_IN_INITIAL_WEIGHTS * (weights - INITIAL_WEIGHTS)
        hessian = np.einsum("rp,rq->pq", weighted, behind) - np.einsum("gp,gq->pq", mean, mean)
        step = np.linalg.solve(hessian + _TRUST_IN_INITIAL_WEIGHTS * np.eye(len(weights)), gradient)
        weights -= step * min(1, 0.3 / max(np.abs(step).max(), 1e-9))
    return weights.round(3).astype(np.float32)


def without_morphology(examples: TrainingSet) -> TrainingSet:
    """A network ignores a column that never varies."""
    names, rows = examples.features
    numbers = rows.numbers.copy()
    numbers[:, [names.numbers.index(name) for name in MORPHOLOGICAL]] = 0
    return examples._replace(features=Features(names, rows._replace(numbers=numbers)))
