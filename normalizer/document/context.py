"""Word n-gram models, queried through KenLM over the lattice of candidates."""

import threading
from collections.abc import Callable, Container, Iterable, Sequence
from itertools import repeat
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from normalizer.document.passage import Contenders, Passage
from normalizer.numeric.sequences import Array, numbered, offsets, owners, ranges, spread
from normalizer.ranking.shortlists import SPLITS, Shortlists
from normalizer.source.arpa import LN_10

_ENDING_LETTERS = 3
_NEIGHBOUR_ABOVE = 0.15
"""A less likely candidate is scored by its neighbours, but does not score them."""
_SETTLED_ABOVE = 0.995
_SPLIT_ABOVE = np.log(0.01)


def tokens_of(words: Iterable[str], listed: Container[str]) -> list[str]:
    """A word that a model does not list stands as its ending."""
    return [word if word in listed else "~" + word[-_ENDING_LETTERS:] for word in words]


class WordModel:
    """A bigram model of words and endings. It is read when first asked, since single words
    need no context and reading takes longer than everything else in a model."""

    def __init__(self, locate: Callable[[], Path]) -> None:
        self._locate = locate
        self._lock = threading.Lock()
        self._model: Any = None

    def load(self) -> Any:
        with self._lock:
            if self._model is None:
                import kenlm

                config = kenlm.Config()
                config.show_progress = False
                config.arpa_complain = kenlm.ARPALoadComplain.NONE
                self._model = kenlm.Model(str(self._locate()), config)
        return self._model

    def affinity(self, words: Sequence[str], left: Array, right: Array) -> Array:
        """ln P(right | left) - ln P(right) for pairs of indices into `words`."""
        model = self.load()

        def scores(phrases: Iterable[bytes]) -> Array:
            return np.fromiter(map(model.score, phrases, repeat(False), repeat(False)), np.float64)

        tokens, token = numbered(tokens_of(words, model))
        encoded = np.array([each.encode() + b" " for each in tokens], object)
        pairs, pair = np.unique(token[left] << 32 | token[right], return_inverse=True)
        before, after = pairs >> 32, pairs & 0xFFFFFFFF
        alone = scores(encoded)
        together = scores(encoded[before] + encoded[after])
        return ((together - alone[before] - alone[after]) * LN_10)[pair]


def affinities(
    models: Sequence[WordModel], spell: Callable[[Array], list[str]], left: Array, right: Array
) -> Array:
    """[model, pair] for pairs of candidates; `spell` gives the forms of candidates."""
    if not len(left):
        return np.zeros((len(models), 0))
    is_asked = np.bincount(np.append(left, right)) > 0
    words = spell(is_asked.nonzero()[0])
    first = offsets(is_asked)
    last = np.arange(len(words))
    for index in [index for index, form in enumerate(words) if " " in form]:
        words[index], *_, final = words[index].split(" ")
        last[index] = len(words)
        words.append(final)
    return np.array([model.affinity(words, last[first[left]], first[right]) for model in models])


def with_fitting_splits(
    model: WordModel, spell: Callable[[Array], list[str]], lists: Shortlists
) -> Shortlists:
    """A word's splits share their probability anew, by how well their own words go together."""
    splits = np.flatnonzero((lists.facts[:, SPLITS] > 0) & (lists.score > _SPLIT_ABOVE))
    word = lists.found.first.searchsorted(splits, side="right")
    has_rival = np.bincount(word)[word] > 1
    splits, word = splits[has_rival], word[has_rival]
    if not len(splits):
        return lists
    words = [each for form in spell(splits) for each in form.split(" ")[:2]]
    left = np.arange(0, len(words), 2)
    before = np.exp(lists.score[splits].astype(np.float64))
    fit = np.exp(model.affinity(words, left, left + 1))
    usual = np.bincount(word, before * fit)[word] / np.bincount(word, before)[word]
    score = lists.score.copy()
    score[splits] += np.log(fit / usual)
    return lists._replace(score=score)


class Lattice(NamedTuple):
    """The contenders of each word of a passage: word `t` has the nodes `first[t]:first[t + 1]`."""

    first: Array
    contender: Array


def lattice_of(passage: Passage, rivals: Contenders) -> Lattice:
    contender, first = spread(rivals.first, passage.word)
    return Lattice(first, contender)


def context_scores(
    models: Sequence[WordModel],
    spell: Callable[[Array], list[str]],
    passage: Passage,
    rivals: Contenders,
    lattice: Lattice,
) -> Array:
    """[node, 2 × model]: how well each node fits the word before it and the word after it,
    summed over their own contenders."""
    token = owners(lattice.first)
    probability = rivals.probability[lattice.contender]
    top = np.maximum.reduceat(probability, lattice.first[:-1])[token]
    voice = probability * (probability >= np.minimum(top, _NEIGHBOUR_ABOVE))
    is_open = top < _SETTLED_ABOVE

    later = passage.follows[token].nonzero()[0]
    before = lattice.first[token[later] - 1]
    left, starts = ranges(before, lattice.first[token[later]] - before)
    right = later[owners(starts)]
    needed = (is_open[right] & (voice[left] > 0)) | (is_open[left] & (voice[right] > 0))
    left, right = left[needed], right[needed]
    candidate = rivals.candidate[lattice.contender]

    scores = np.zeros((len(token), 2 * len(models)), np.float32)
    for index, fit in enumerate(
        np.exp(affinities(models, spell, candidate[left], candidate[right]))
    ):
        for side, (own, other) in enumerate([(right, left), (left, right)]):
            weight = voice[other] * is_open[own]
            heard = np.bincount(own, weight * fit, len(token)) + 1e-9
            scores[:, 2 * index + side] = np.log(
                heard / (np.bincount(own, weight, len(token)) + 1e-9)
            )
    return scores
