"""How likely a spelling is at all, for the stages that weigh one account of it against another."""

import numpy as np

from normalizer.decoder.hypotheses import CHANNEL, LEXICAL, SOURCE
from normalizer.numeric.sequences import Array
from normalizer.ranking.nbest import ANALYSIS_SCORE, IS_ANALYSED, SPLITS, NBest
from normalizer.ranking.search import Search

_NEW_WORD = -5.0
"""ln P that a word of running text is one that the analyser does not know."""
_SPLIT = -10.0
"""A split's analysis is scored by its rarest word. This is for the other, and the lost space."""
_NEVER = -100.0


def word_likelihood(search: Search, nbest: NBest, *, may_split: bool = True) -> Array:
    """ln P of each original, as some scribe's spelling of an ordinary word, or of two."""
    parts, features = nbest.candidates.parts, nbest.features
    prior = parts[:, LEXICAL]
    if search.analyser:
        analysed = features[:, ANALYSIS_SCORE] + _SPLIT * features[:, SPLITS]
        analysed = np.where(features[:, IS_ANALYSED] > 0, analysed, -np.inf)
        prior = np.logaddexp(analysed, parts[:, SOURCE] + _NEW_WORD)
    if not may_split:
        prior = prior + _NEVER * (features[:, SPLITS] > 0)
    return np.logaddexp.reduceat(parts[:, CHANNEL] + prior, nbest.candidates.first[:-1])
