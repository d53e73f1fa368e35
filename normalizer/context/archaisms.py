"""The archaism stage: what may change in a text that is all but modern.

The choice stage leaves most of such a text alone, but also its few old spellings (`arcz`, `ugy`),
and now and then it takes a rare word for an old spelling. A table says which spellings are old.
"""

from dataclasses import dataclass

import numpy as np

from normalizer.context.posteriors import Posteriors
from normalizer.numeric.sequences import Array, Strings, owners, spread
from normalizer.numeric.shapes import require
from normalizer.ranking.nbest import ANALYSIS_SCORE, IN_MODERN, IS_ANALYSED, IS_UNCHANGED, NBest

_COMMONER, _LIKELIER = 1.3, 3.0
"""A spelling that has an analysis gives way only to a word that is so much commoner in modern text,
or so much likelier by the analyser, in natural logarithms."""
_COMMON, _FAR_COMMONER = 3.5, 3.0
"""One that modern text has so often is a word too, unless the other is far commoner."""
_SURE = 0.95
_CLEAR = 0.7


@dataclass(frozen=True)
class Archaisms:
    modern: Strings
    old: Strings
    """How older spelling may write each of those."""

    def applied(
        self, nbest: NBest, posteriors: Posteriors, words: Array, is_open: Array
    ) -> tuple[Posteriors, Array]:
        """With today's spelling for the open words that have an old one, and which those are."""
        chances = self._chances(nbest, np.unique(words[is_open]))
        is_old = is_open & (np.add.reduceat(chances, nbest.candidates.first[:-1])[words] > 0)
        return posteriors.mixed(_SURE * is_old, chances), is_old

    def _chances(self, nbest: NBest, words: Array) -> Array:
        """For each candidate, the chance that one of these words is its old spelling."""
        listed, starts = spread(nbest.candidates.first, words)
        forms, word, features = nbest.forms(listed), owners(starts), nbest.features[listed]
        written = np.full(len(words), -1)
        written[word[features[:, IS_UNCHANGED] > 0]] = np.flatnonzero(features[:, IS_UNCHANGED])
        own = written[word]
        lines, age = "\n".join(forms), np.zeros(len(forms))
        for modern, old in zip(self.modern.texts(), self.old.texts(), strict=True):
            age += np.char.count(forms, old)
            lines = (
                lines.replace(old, modern) if len(old) > len(modern) else lines.replace(modern, old)
            )
        folded, lead = np.array(lines.split("\n"), object), features - features[own]
        least = np.where(features[own, IN_MODERN] > _COMMON, _FAR_COMMONER, _COMMONER)
        is_likelier = (lead[:, ANALYSIS_SCORE] > _LIKELIER) & (lead[:, IN_MODERN] >= 0)
        is_better = (lead[:, IS_ANALYSED] > 0) | (
            (age < age[own]) & (is_likelier | (lead[:, IN_MODERN] > least))
        )
        is_twin = (own >= 0) & (folded == folded[own]) & (features[:, IS_ANALYSED] > 0) & is_better
        weight = np.exp(nbest.score[listed].astype(np.float64)) * is_twin
        chances = np.zeros(len(nbest.score))
        chances[listed] = weight / np.maximum(np.bincount(word, weight)[word], 1e-300)
        return chances

    def check(self) -> None:
        require(len(self.modern.starts) == len(self.old.starts), "the columns differ in length")


def doubtful_changes(nbest: NBest, posteriors: Posteriors, is_word: Array) -> Array:
    """Whether each word would change, though not clearly from a non-word to a word."""
    starts, features = posteriors.first[:-1], nbest.features[posteriors.candidate]
    top = np.maximum.reduceat(posteriors.probability, starts)
    stays = np.add.reduceat(posteriors.probability * features[:, IS_UNCHANGED], starts)
    is_clear = (features[:, IS_ANALYSED] > 0) & (posteriors.probability > _CLEAR)
    return (stays < top) & (is_word | ~np.logical_or.reduceat(is_clear, starts))
