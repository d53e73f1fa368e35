"""The stems that corrections teach: after `bernald` → *Bernát*, `bernaldnak` is *Bernátnak*."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from normalizer.channel.spelling import plain
from normalizer.numeric.sequences import Array
from normalizer.ranking.morphology import LONGEST_ENDING, are_endings
from normalizer.ranking.nbest import IS_ANALYSED, NBest
from normalizer.ranking.search import Search
from normalizer.ranking.stems import Stem, cuts
from normalizer.text.keys import original_key

_SHORTEST = 3
_STRONG = np.log(0.5)
_SURE = 0.85


class TaughtStems:
    def __init__(self, search: Search) -> None:
        self._search = search
        self._meanings: dict[str, Counter[tuple[str, str]]] = {}
        """For each spelling of a stem, what it means, with what the model had read it as."""
        self._modern = Counter[str]()

    def has(self, modern: str) -> bool:
        return self._modern[modern] > 0

    def count(
        self, nbest: NBest, forms: Sequence[str], chosen: Array, best: Array, step: int
    ) -> None:
        """Takes each word's confirmed form, its candidate, and the model's. A word that the model
        knows and is sure of teaches nothing, and neither does a correction of the ending alone."""
        is_weak = (chosen == best) & (nbest.score[chosen] < _STRONG)
        is_new = (chosen != best) | is_weak | (nbest.features[chosen, IS_ANALYSED] == 0)
        guesses = np.where(is_weak, "", nbest.forms(best))[is_new].tolist()
        taught = [
            (stem, meaning, guess[: len(guess) - len(forms[word]) + len(meaning)], forms[word])
            for word, guess in zip(np.flatnonzero(is_new).tolist(), guesses, strict=True)
            for stem, meaning in self._stems(nbest.keys[word], forms[word])
        ]
        for (stem, meaning, guess, _), lemmas in zip(
            taught, self._lemmas([each[3] for each in taught]), strict=True
        ):
            is_lemma = not lemmas or meaning == lemmas[0]
            if is_lemma and not (lemmas and guess.startswith(meaning[:-1])) and " " not in stem:
                self._meanings.setdefault(stem, Counter())[meaning, guess] += step
                self._meanings[stem] = +self._meanings[stem]
                self._modern[meaning] += step

    def _stems(self, key: str, form: str) -> list[tuple[str, str]]:
        """The pair itself, and the pair without the longest ending that both sides spell alike."""
        longest = min(len(key) - _SHORTEST, len(form) - _SHORTEST, LONGEST_ENDING)
        lengths = [n for n in range(longest, 1, -1) if key[-n:] == plain(original_key(form[-n:]))]
        endings = self._search.alphabet.encode([form[-length:] for length in lengths])
        fitting = np.array(lengths)[are_endings(self._search.models.morphology, endings)]
        return [(key, form), *((key[:-length], form[:-length]) for length in fitting[:1].tolist())]

    def _lemmas(self, forms: list[str]) -> list[list[str]]:
        """The likeliest lemma of each form, if it has one."""
        analyser, alphabet = self._search.analyser, self._search.alphabet
        if analyser is None:
            return [[] for _ in forms]
        readings = analyser.readings(alphabet.encode(forms), alphabet, 1)
        return [readings.lemma[low:high] for low, high in pairwise(readings.first.tolist())]

    def find(self, nbest: NBest, choices: Mapping[str, Counter[str]]) -> list[Stem]:
        """For each word that training has not seen, the longest stem that was taught.

        A strong reading gives way only if it repeats the very mistake that was corrected.
        """
        found = []
        words = np.flatnonzero(~nbest.is_seen() & bool(self._meanings))
        best = nbest.best()[words]
        is_strong = (nbest.score[best] > _STRONG) & (nbest.features[best, IS_ANALYSED] > 0)
        for word, own, strong in zip(
            words.tolist(), nbest.forms(best), is_strong.tolist(), strict=True
        ):
            key = nbest.keys[word]
            for cut in cuts(key, _SHORTEST):
                if meanings := self._meanings.get(key[:cut]):
                    meaning, guess = max(sorted(meanings), key=meanings.__getitem__)
                    confirmed = choices.get(key[:cut], Counter())
                    is_usual = 2 * confirmed[meaning] >= confirmed.total()
                    if is_usual and (
                        not strong or (len(guess) > _SHORTEST and own.startswith(guess[:-1]))
                    ):
                        found.append(Stem(word, meaning, key[cut:], _SURE))
                    break
        return found
