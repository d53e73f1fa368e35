"""The line-break stage: joining words that are broken at a line end with no hyphen.

Each line end is weighed as the middle of one word and as the gap between two. How often this text
breaks its words so is estimated from all its line ends.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from normalizer.context.words import Words
from normalizer.numeric.sequences import Array, numbered
from normalizer.numeric.shapes import expect
from normalizer.ranking.likelihood import word_likelihood
from normalizer.ranking.nbest import IS_ANALYSED, IS_KNOWN, NBest, merged
from normalizer.ranking.search import Search
from normalizer.text.marks import LINE_BREAK
from normalizer.text.tokens import MAX_WORD_LENGTH

_USUAL_RATE, _IF_MARKED, _USUAL_WORTH = 0.02, 0.001, 5
"""The share of line ends that break a word unmarked, before the text is read: in any text, in one
that marks some breaks, and how many line ends that counts for."""
_SAMPLE, _WORTH_TRYING_ALL = 50, 0.05
_TRUST = 0.7
"""The likelihoods know nothing of context, and so overstate their case."""
_BETWEEN_WORDS = 4.0
"""Against a break between two familiar words. If they are a compound, the joins will find it."""
_ROUNDS = 10


@dataclass(frozen=True)
class Breaks:
    """[symbol, next symbol]: how much likelier than usual, as a logarithm, a line ends..."""

    between: Array
    """between them,"""
    before: Array
    """and before them."""

    def odds(self, search: Search, left: list[str], right: list[str]) -> Array:
        (ends, starts), (begins, first) = search.script.encode(left), search.script.encode(right)
        second = np.minimum(first[:-1] + 1, first[1:] - 1)
        opening = begins[first[:-1]]
        return self.between[ends[starts[1:] - 1], opening] + self.before[opening, begins[second]]

    def check(self) -> None:
        size = len(expect(self, "between", np.float32, None, len(self.between)))
        expect(self, "before", np.float32, size, size)


def mend_breaks(
    breaks: Breaks | None,
    search: Search,
    words: Words,
    nbest: NBest,
    rank: Callable[[list[str]], NBest],
) -> tuple[Words, NBest, Array]:
    """The text with its broken words whole, and the chance that each word's edges are right."""
    passage, sure = words.passage, np.ones(len(words.tokens))
    gaps = np.array(
        [
            gap
            for gap in words.line_ends()
            if len(nbest.keys[passage.word[gap]] + nbest.keys[passage.word[gap + 1]])
            <= MAX_WORD_LENGTH
        ],
        np.int64,
    )
    if not len(gaps):
        return words, nbest, sure
    usual = _IF_MARKED if LINE_BREAK.search(words.text) else _USUAL_RATE
    apart = word_likelihood(search, nbest)[passage.word]

    best = nbest.best()
    is_word = nbest.features[best, IS_ANALYSED if search.analyser else IS_KNOWN] > 0
    is_whole = (is_word & nbest.is_seen() & (nbest.candidates.forms.lengths[best] > 2))[
        passage.word
    ]
    is_word = is_word[passage.word]

    def weigh(tried: Array) -> tuple[NBest, Array, Array]:
        left, right = (
            [nbest.keys[word] for word in passage.word[at].tolist()] for at in (tried, tried + 1)
        )
        keys, word = numbered(map(str.__add__, left, right, strict=True))
        whole = rank(keys)
        evidence = word_likelihood(search, whole, may_split=False)[word]
        evidence -= apart[tried] + apart[tried + 1]
        evidence = _TRUST * evidence + (breaks.odds(search, left, right) if breaks else 0)
        evidence -= _BETWEEN_WORDS * (is_whole[tried] & is_whole[tried + 1])
        return whole, word, np.clip(evidence, -30, 30)

    # Searching at every line end is wasted on a text that breaks few words.
    if (
        len(gaps) > 2 * _SAMPLE
        and _rate(weigh(gaps[:: len(gaps) // _SAMPLE])[2], usual, 0) < _WORTH_TRYING_ALL
    ):
        tried = gaps[~(is_word[gaps] & is_word[gaps + 1])]
    else:
        tried = gaps
    if not len(tried):
        return words, nbest, sure
    whole, word, evidence = weigh(tried)
    chance = _chance(evidence, _rate(evidence, usual, len(gaps) - len(tried)))
    # Of two breaks in a row, around a line of one word, the first is kept.
    is_broken = chance > 0.5
    is_broken[1:] &= ~(is_broken[:-1] & (np.diff(tried) == 1))
    sure[tried] = np.where(is_broken, chance, 1 - chance)
    sure[tried + 1] *= np.where(is_broken, 1, 1 - chance)
    broken = tried[is_broken]
    joined = words.joined(broken, len(nbest.keys) + word[is_broken])
    return joined, merged([nbest, whole]), np.delete(sure, broken + 1)


def _chance(evidence: Array, rate: float) -> Array:
    return 1 / (1 + np.exp(-evidence) * (1 - rate) / rate)


def _rate(evidence: Array, usual: float, untried: int) -> float:
    """By expectation maximization."""
    rate = usual
    for _ in range(_ROUNDS):
        broken = _chance(evidence, rate).sum() + usual * _USUAL_WORTH
        rate = broken / (len(evidence) + untried + _USUAL_WORTH)
    return rate
