"""The probabilities of each word's candidates in its place, and ways to overrule them."""

from typing import NamedTuple

import numpy as np

from normalizer.numeric.sequences import Array, owners, spread
from normalizer.ranking.nbest import NBest


class Posteriors(NamedTuple):
    """The word at position `t` has the entries `first[t]:first[t + 1]`, in no particular order."""

    first: Array
    candidate: Array
    probability: Array

    def mixed(self, share: Array, other: Array) -> Posteriors:
        """Each word gives this share of its probability to another account of it, in which the
        candidates of the n-best lists have the probabilities `other`."""
        share = share[owners(self.first)]
        return self._replace(
            probability=(1 - share) * self.probability + share * other[self.candidate]
        )

    def at_least(self, least: Array) -> Posteriors:
        """No entry has less than `least`, which is 0 for all but one entry of a word."""
        is_lifted, word = self.probability < least, owners(self.first)
        scale = np.ones(len(self.first) - 1)
        scale[word[is_lifted]] = (1 - least[is_lifted]) / (1 - self.probability[is_lifted])
        return self._replace(probability=np.where(is_lifted, least, self.probability * scale[word]))


def out_of_context(nbest: NBest, words: Array) -> Posteriors:
    candidate, first = spread(nbest.candidates.first, words)
    return Posteriors(first, candidate, np.exp(nbest.score[candidate].astype(np.float64)))
