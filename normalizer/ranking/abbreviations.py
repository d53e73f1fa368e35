"""The abbreviation stage: contractions of the words in a language's table."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from normalizer.channel.spelling import plain
from normalizer.numeric.sequences import Array, Strings
from normalizer.numeric.shapes import require
from normalizer.ranking.nbest import IS_ANALYSED, IS_UNCHANGED, WORD_SEEN, NBest
from normalizer.ranking.stems import Stem, cuts

_LISTED, _UNLISTED = 0.9, 0.7
"""How likely an expansion is right. That of a contraction which the table lacks is doubtful."""
_ORDINARY_FROM = np.log1p(5)
"""A spelling that the training pairs have so often is what they say it is."""
_STRONG = np.log(0.5)
_CONSONANT = "[bcdfghjklmnpqrstxzſ]"
VOWELLESS = re.compile(f"{_CONSONANT}+")
_CONTRACTED = re.compile(f"{_CONSONANT}+$|.*{_CONSONANT}{{3}}")


@dataclass(frozen=True)
class Abbreviations:
    short: Strings
    """As keys of originals."""
    full: Strings

    def stems(self, nbest: NBest) -> list[Stem]:
        """Each word's longest listed abbreviation, or else a contraction that is not listed."""
        found, listed, contraction = [], self._listed, self._contraction
        best = nbest.features[nbest.best()]
        is_strong = (best[:, IS_ANALYSED] > 0) & (nbest.score[nbest.best()] > _STRONG)
        for word in np.flatnonzero(best[:, WORD_SEEN] < _ORDINARY_FROM).tolist():
            key, is_word = nbest.keys[word], best[word, IS_ANALYSED]
            if key[:2] not in self._openings or (is_word and best[word, IS_UNCHANGED]):
                continue
            for cut in cuts(key, 2):
                if key[:cut] in listed:
                    # A word that is merely cut short takes no ending: the rest may be its own.
                    # And a spelling with vowels may as well begin an ordinary word.
                    takes_ending = plain(key[:cut])[-1:] == plain(listed[key[:cut]][-1])
                    may_be_own = is_strong[word] and not _CONTRACTED.match(plain(key[:cut]))
                    if cut == len(key) or (takes_ending and not may_be_own):
                        found.append(Stem(word, listed[key[:cut]], key[cut:], _LISTED))
                    break
                letters = plain(key[:cut])
                if (
                    not is_word
                    and _CONTRACTED.match(letters)
                    and (match := contraction.fullmatch(letters))
                ):
                    found.append(
                        Stem(word, self._words[(match.lastindex or 1) - 1], key[cut:], _UNLISTED)
                    )
                    break
        return found

    def unresolved(self, nbest: NBest) -> Array:
        """Whether each word has no vowel, and neither the table nor training says what it means."""
        first = nbest.candidates.first[:-1]
        is_open = (np.maximum.reduceat(nbest.least, first) == 0) & (
            nbest.features[first, WORD_SEEN] < _ORDINARY_FROM
        )
        return is_open & np.array([bool(VOWELLESS.fullmatch(key)) for key in nbest.keys])

    @cached_property
    def _listed(self) -> dict[str, str]:
        return dict(zip(self.short.texts(), self.full.texts(), strict=True))

    @cached_property
    def _words(self) -> list[str]:
        return list(dict.fromkeys(self.full.texts()))

    @cached_property
    def _openings(self) -> frozenset[str]:
        words = map(plain, self._words)
        contracted = {word[0] + letter for word in words for letter in word[1:]}
        return frozenset(contracted.union(short[:2] for short in self._listed))

    @cached_property
    def _contraction(self) -> re.Pattern[str]:
        """A contraction keeps a word's first and last letter, and drops at least three others."""
        patterns = (
            f"((?=.{{3,{len(word) - 3}}}$){word[0]}{'?'.join(word[1:-1])}?{word[-1]})"
            if len(word) > 5 and word.isalpha()
            else "((?!))"
            for word in map(plain, self._words)
        )
        return re.compile("|".join(patterns))

    def check(self) -> None:
        require(len(self.short.starts) == len(self.full.starts), "the columns differ in length")
        require(self.full.texts() and all(self.full.texts()), "an abbreviation has no meaning")
