"""Initials, such as the `N.` that stands for a name or a title. They cannot be resolved."""

import numpy as np

from normalizer.context.words import Words
from normalizer.numeric.sequences import Array
from normalizer.ranking.abbreviations import VOWELLESS

_LONGEST = 3


def initials(words: Words, is_capital: Array) -> Array:
    """Whether each word is a few consonants with a capital and a full stop."""
    found = np.zeros(len(is_capital), np.bool_)
    for position in is_capital.nonzero()[0].tolist():
        reading = words.tokens[position].readings[0]
        if len(reading) <= _LONGEST and VOWELLESS.fullmatch(reading.lower()):
            found[position] = words.after(position).startswith(".")
    return found
