"""What a scribe's capitals mean."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from normalizer.numeric.sequences import Array
from normalizer.ranking.nbest import NBest
from normalizer.text.case import shape

STEM_LETTERS = 5
_USUAL_RATE, _USUAL_WORTH = 0.03, 10


class Capitals(NamedTuple):
    rate: float
    """The share of ordinary words within a sentence that have a capital."""
    capitalized: Counter[str]
    """How often each stem has one there."""
    in_lower_case: dict[str, float]
    """The share of each stem's occurrences, anywhere, that have none."""
    marked: frozenset[str]
    """The keys of the words that the source marks as names."""


def has_capital(readings: Sequence[str]) -> Array:
    return np.array([not each.islower() and shape(each) != "lower" for each in readings], np.bool_)


def capitals_of(
    nbest: NBest, words: Array, is_capital: Array, is_inner: Array, marked: Collection[str]
) -> Capitals:
    """The arrays have an entry for each word of a text. An inner word follows another directly."""
    is_ordinary = (nbest.is_seen() & ~nbest.is_name(nbest.best()))[words] & is_inner
    rate = (is_capital[is_ordinary].sum() + _USUAL_RATE * _USUAL_WORTH) / (
        is_ordinary.sum() + _USUAL_WORTH
    )
    stems = [key[:STEM_LETTERS] for key in nbest.keys]
    lower, every = (
        Counter(stems[word] for word in some.tolist()) for some in (words[~is_capital], words)
    )
    return Capitals(
        float(rate),
        Counter(stems[word] for word in words[is_capital & is_inner].tolist()),
        {stem: count / every[stem] for stem, count in lower.items()},
        frozenset(marked),
    )
