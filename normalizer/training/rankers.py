"""Tuning the decoder's weights and training the word rankers, on held-out words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from normalizer.numeric.fitting import NONE, Recipe, fit_ranker
from normalizer.numeric.network import Network, Rows
from normalizer.numeric.sequences import WHOLE, Array, digests, offsets, owners, spread
from normalizer.ranking.features import MORPHOLOGY_COLUMNS
from normalizer.ranking.shortlists import locate
from normalizer.ranking.speller import Speller
from normalizer.training.corpus import Corpus
from normalizer.training.speller import INITIAL_WEIGHTS

RECIPE = Recipe(32, 16, slots=4096, epochs=5.0, rate=0.004, key_dropout=0.3, key_rate=3)
_FREQUENCY_POWER = 0.6
_NEWTON_STEPS = 8
_TRUST_IN_INITIAL_WEIGHTS = 50.0


class Lessons(NamedTuple):
    """Groups of rows, with the right one of each."""

    rows: Rows
    first: Array
    answers: Array
    weights: Array


def combined(lessons: Sequence[Lessons]) -> Lessons:
    rows, first, answers, weights = zip(*lessons, strict=True)
    return Lessons(
        Rows(*map(np.concatenate, zip(*rows, strict=True))),
        offsets(np.concatenate([np.diff(starts) for starts in first])),
        np.concatenate(answers),
        np.concatenate(weights),
    )


def learn(lessons: Lessons, recipe: Recipe) -> Network:
    return fit_ranker(lessons.rows, lessons.first, lessons.answers, recipe, lessons.weights)


def word_lessons(corpus: Corpus, speller: Speller, counts: Array) -> tuple[Lessons, Array]:
    """A lesson for each pair with a count, and the score parts of the candidates."""
    pairs = np.flatnonzero(counts)
    _, found, rows, _ = speller.candidates([corpus.originals[pair] for pair in pairs])
    gold = digests(corpus.alphabet.encode([corpus.moderns[pair] for pair in pairs]), WHOLE)
    right = locate(found, np.arange(len(pairs)), gold)
    answers = np.where(right >= 0, right - found.first[:-1], NONE)
    return Lessons(rows, found.first, answers, counts[pairs] ** _FREQUENCY_POWER), found.parts


def tune_weights(lessons: Lessons, parts: Array) -> Array:
    """The decoder weights under which the right forms are likeliest, by Newton's method."""
    answered = np.flatnonzero(lessons.answers != NONE)
    if not len(answered):
        return INITIAL_WEIGHTS
    rows, first = spread(lessons.first, answered)
    group = owners(first)
    behind = (
        parts[rows].astype(np.float64) - parts[rows][first[:-1] + lessons.answers[answered]][group]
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


def without_morphology(lessons: Lessons) -> Lessons:
    """A network ignores a column that never varies."""
    numbers = lessons.rows.numbers.copy()
    numbers[:, MORPHOLOGY_COLUMNS] = 0
    return lessons._replace(rows=lessons.rows._replace(numbers=numbers))
