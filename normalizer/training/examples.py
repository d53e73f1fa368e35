"""Training examples for a classifier: groups of rows, with the right row of each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from normalizer.numeric.features import Classifier, Features
from normalizer.numeric.fitting import NONE, Hyperparameters, fit_ranker
from normalizer.numeric.network import Rows
from normalizer.numeric.sequences import Array, offsets


class TrainingSet(NamedTuple):
    features: Features
    first: Array
    answers: Array
    """The index of the right row within each group, or NONE."""
    weights: Array


def yes_or_no(features: Features, is_yes: Array) -> TrainingSet:
    first = np.arange(len(is_yes) + 1, dtype=np.int32)
    return TrainingSet(features, first, np.where(is_yes, 0, NONE), np.ones(len(is_yes)))


def combined(sets: Sequence[TrainingSet]) -> TrainingSet:
    features, first, answers, weights = zip(*sets, strict=True)
    rows = Rows(*map(np.concatenate, zip(*(each.rows for each in features), strict=True)))
    return TrainingSet(
        Features(features[0].names, rows),
        offsets(np.concatenate([np.diff(starts) for starts in first])),
        np.concatenate(answers),
        np.concatenate(weights),
    )


def learn(examples: TrainingSet, settings: Hyperparameters) -> Classifier:
    (names, rows), first, answers, weights = examples
    return Classifier(fit_ranker(rows, first, answers, settings, weights), names)
