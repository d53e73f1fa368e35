"""The few candidates of each word that are worth weighing any further."""

from typing import NamedTuple

import numpy as np

from normalizer.numeric.sequences import Array, offsets, owners
from normalizer.ranking.nbest import IN_MODERN, IN_PAIRS, IS_UNCHANGED, NBest

_LIKELY_ABOVE = np.log(3e-3)
_STANDS_ABOVE = -9.0
"""An unlisted word needs this ln P to be kept as it is written, which in modern text it must."""


class Likely(NamedTuple):
    """Word `w` has the likely candidates `first[w]:first[w + 1]`, at least one."""

    first: Array
    candidate: Array
    """Its number in the n-best lists."""
    probability: Array
    rest: Array
    """For each word, ln P that none of them is right."""


def is_listed(nbest: NBest) -> Array:
    """Whether training saw each candidate, in the pairs or in modern text."""
    return nbest.features[:, IN_MODERN] + nbest.features[:, IN_PAIRS] > 0


def prune(nbest: NBest, also: Array | None = None) -> Likely:
    """Keep the likely candidates, the word as it is written, and those that `also` marks."""
    is_unchanged = nbest.features[:, IS_UNCHANGED] > 0
    may_stand = is_unchanged & (is_listed(nbest) | (nbest.score > _STANDS_ABOVE))
    is_kept = (nbest.score > _LIKELY_ABOVE) | may_stand
    is_kept[nbest.best()] = True
    if also is not None:
        is_kept |= also
    probability = np.exp(nbest.score.astype(np.float64))
    others = np.bincount(owners(nbest.candidates.first), probability * ~is_kept)
    return Likely(
        first=offsets(is_kept)[nbest.candidates.first],
        candidate=is_kept.nonzero()[0],
        probability=probability[is_kept],
        rest=np.log(others + np.exp(nbest.none.astype(np.float64)) + 1e-30),
    )
