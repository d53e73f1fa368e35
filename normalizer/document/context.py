"""Word n-gram models, queried through KenLM over the lattice of candidates."""

import threading
from collections.abc import Callable, Container, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from normalizer.document.passage import Contenders, Passage
from normalizer.numeric.sequences import Array, owners, ranges, spread
from normalizer.source.arpa import LN_10

_ENDING_LETTERS = 3
_NEIGHBOUR_ABOVE = 0.05
"""A less likely candidate is scored by its neighbours, but does not score them."""
_SETTLED_ABOVE = 0.998


def ending_token(word: str) -> str:
    """What stands for a word that a model does not list."""
    return "~" + word[-_ENDING_LETTERS:]


def tokens_of(words: Iterable[str], listed: Container[str]) -> list[str]:
    return [word if word in listed else ending_token(word) for word in words]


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

    def affinity(self, forms: Sequence[str], left: Array, right: Array) -> Array:
        """ln P(right | left) - ln P(right) for pairs of indices into `forms`."""
        model = self.load()
        score = partial(model.score, bos=False, eos=False)
        firsts = lasts = tokens_of(forms, model)
        if phrases := [index for index, form in enumerate(forms) if " " in form]:
            lasts = firsts.copy()
            for index in phrases:
                words = forms[index].split(" ")
                firsts[index], lasts[index] = tokens_of([words[0], words[-1]], model)
        first_alone = np.fromiter(map(score, firsts), np.float64, len(forms))
        last_alone = first_alone.copy()
        last_alone[phrases] = [score(lasts[index]) for index in phrases]
        pairs = zip(left.tolist(), right.tolist(), strict=True)
        together = np.array(
            [model.score(f"{lasts[a]} {firsts[b]}", False, False) for a, b in pairs]
        )
        return (together - last_alone[left] - first_alone[right]) * LN_10  # type: ignore[no-any-return]


def affinities(
    models: Sequence[WordModel], spell: Callable[[Array], list[str]], left: Array, right: Array
) -> Array:
    """[model, pair] for pairs of candidates; `spell` gives the forms of candidates."""
    if not len(left):
        return np.zeros((len(models), 0))
    pairs, pair = np.unique(left.astype(np.int64) << 32 | right, return_inverse=True)
    asked, sides = np.unique(np.append(pairs >> 32, pairs & 0xFFFFFFFF), return_inverse=True)
    forms = spell(asked)
    return np.array([model.affinity(forms, *sides.reshape(2, -1))[pair] for model in models])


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
