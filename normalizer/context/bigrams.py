"""The bigram stage: how well a candidate goes with the words beside it."""

from dataclasses import dataclass

import numpy as np

from normalizer.context.passage import Lattice
from normalizer.numeric.sequences import Array, offsets, owners, ranges
from normalizer.ranking.nbest import SPLITS, NBest, Scorer
from normalizer.source.word_model import WordModel

MODELS = ("words", "endings")
BIGRAMS = tuple(f"bigrams.{model}.{side}" for model in MODELS for side in ("before", "after"))

_NEIGHBOUR_ABOVE = 0.15
"""A less likely candidate is scored by its neighbours, but does not score them."""
_SETTLED_ABOVE = 0.995
_SPLIT_ABOVE = np.log(0.01)


@dataclass(frozen=True)
class Bigrams(Scorer):
    words: WordModel
    """Lists the common words of the training pairs."""
    endings: WordModel | None = None
    """Lists few words, and has learned from modern text too. A clause model makes it needless."""

    def load(self) -> None:
        self.words.load()
        if self.endings:
            self.endings.load()

    def rescore(self, nbest: NBest) -> NBest:
        """A word's splits share their probability anew, by how well their own words go together."""
        splits = np.flatnonzero((nbest.features[:, SPLITS] > 0) & (nbest.score > _SPLIT_ABOVE))
        word = nbest.candidates.first.searchsorted(splits, side="right")
        has_several = np.bincount(word)[word] > 1
        splits, word = splits[has_several], word[has_several]
        if not len(splits):
            return nbest
        words = [each for form in nbest.forms(splits) for each in form.split(" ")[:2]]
        left = np.arange(0, len(words), 2)
        before = np.exp(nbest.score[splits].astype(np.float64))
        fit = np.exp(self.words.affinity(words, left, left + 1))
        usual = np.bincount(word, before * fit)[word] / np.bincount(word, before)[word]
        score = nbest.score.copy()
        score[splits] += np.log(fit / usual)
        return nbest._replace(score=score)


def affinities(bigrams: Bigrams | None, nbest: NBest, left: Array, right: Array) -> Array:
    """[model, pair]: the pointwise mutual information of pairs of candidates."""
    if bigrams is None or not len(left):
        return np.zeros((len(MODELS), len(left)))
    is_asked = np.bincount(np.append(left, right)) > 0
    words = nbest.forms(is_asked.nonzero()[0])
    first = offsets(is_asked)
    last = np.arange(len(words))
    for index in [index for index, form in enumerate(words) if " " in form]:
        words[index], *_, final = words[index].split(" ")
        last[index] = len(words)
        words.append(final)
    fits = np.zeros((len(MODELS), len(left)))
    for row, model in enumerate(filter(None, (bigrams.words, bigrams.endings))):
        fits[row] = model.affinity(words, last[first[left]], first[right])
    return fits


def bigram_features(bigrams: Bigrams | None, nbest: NBest, lattice: Lattice) -> Array:
    """[node, feature]: how well each node fits the word before it and the word after it, averaged
    over their own likely candidates."""
    position, probability = lattice.position, lattice.likely.probability[lattice.entry]
    top = np.maximum.reduceat(probability, lattice.first[:-1])[position]
    influence = probability * (probability >= np.minimum(top, _NEIGHBOUR_ABOVE))
    is_open = top < _SETTLED_ABOVE

    later = lattice.passage.follows[position].nonzero()[0]
    before = lattice.first[position[later] - 1]
    left, starts = ranges(before, lattice.first[position[later]] - before)
    right = later[owners(starts)]
    needed = (is_open[right] & (influence[left] > 0)) | (is_open[left] & (influence[right] > 0))
    left, right = left[needed], right[needed]

    scores = np.zeros((len(position), len(BIGRAMS)), np.float32)
    fits = np.exp(affinities(bigrams, nbest, lattice.candidate[left], lattice.candidate[right]))
    for index, fit in enumerate(fits):
        for side, (own, other) in enumerate([(right, left), (left, right)]):
            weight = influence[other] * is_open[own]
            total = np.bincount(own, weight * fit, len(position)) + 1e-9
            mean = total / (np.bincount(own, weight, len(position)) + 1e-9)
            scores[:, 2 * index + side] = np.log(mean)
    return scores
