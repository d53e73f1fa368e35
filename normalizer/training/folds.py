"""Holding out parts of a corpus, so that rankers learn from words that are new to the models.

With several texts, whole texts are held out, and the rankers learn what a new scribe is like.
With one or two, short stretches from all over them are.
"""

from typing import NamedTuple

import numpy as np

from normalizer.numeric.sequences import Array
from normalizer.training.corpus import BREAK

FOLDS = 4
_STRETCH = 20
_MOST_HELD_OUT = 120_000
"""Words per fold; more would add time but no accuracy."""


class Fold(NamedTuple):
    seen: list[Array]
    held_out: list[Array]


def _stretches(text: Array, chosen: Array) -> Array:
    """The chosen part of a text, with a break wherever something is left out."""
    resumes = chosen & ~np.append(True, chosen[:-1])
    return np.insert(text[chosen], resumes[chosen].nonzero()[0], BREAK)


def split(texts: list[Array]) -> list[Fold]:
    sizes = np.array([(text >= 0).sum() for text in texts])
    if len(texts) > 2 and sizes.max() <= sizes.sum() / 2:
        # Dealt out by size, so that the folds are alike.
        fold_of = np.argsort(np.argsort(-sizes, kind="stable")) % FOLDS
        parts = [np.full(len(text), fold) for text, fold in zip(texts, fold_of, strict=True)]
    else:
        stretch = int(np.clip(sizes.sum() // (10 * FOLDS), 1, _STRETCH))
        parts = [np.cumsum(text >= 0) // stretch % FOLDS for text in texts]
    folds = []
    for fold in range(FOLDS):
        seen, held_out = (
            [
                _stretches(text, chosen)
                for text, part in zip(texts, parts, strict=True)
                if (text[chosen := (part == fold) == is_held_out] >= 0).any()
            ]
            for is_held_out in (False, True)
        )
        if seen and held_out:
            folds.append(Fold(seen, [text[: _MOST_HELD_OUT // len(held_out)] for text in held_out]))
    return folds or [Fold(texts, texts)]
