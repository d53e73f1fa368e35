"""The foreign stage: finding passages in another language, such as the Latin of a codex.

Looking foreign is not enough, since the oldest native spellings do too. A passage needs words that
are on the lists of the other languages.
"""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from normalizer.channel.spelling import plain
from normalizer.context.words import Words
from normalizer.kernels import kernel
from normalizer.numeric.sequences import Array, Sequences, Strings
from normalizer.numeric.shapes import expect, within
from normalizer.ranking.nbest import IN_MODERN, IS_UNCHANGED, WORD_SEEN, NBest
from normalizer.source.ngram import NgramModel, score_strings

_ENTERS, _LEAVES = 1e-4, 0.02
"""The chance, from word to word, that a foreign passage begins, and that it ends."""
_AT_PAUSE = 10
"""Both are this much likelier at punctuation."""
_OPENS_FOREIGN = 2e-3
_MOST_EVIDENCE = 4.0
"""One word says no more than this, in log odds, so a loanword or a name is no passage."""
_MOST_BY_LOOKS, _LEAST_IF_LISTED = 1.5, 3.0
_LEAST_LISTED, _LEAST_LISTED_SHARE = 2, 0.2
_NATIVE_FROM = 3.0
"""A modern word counts as native if its log count is above this."""
_IN_DATE = 0.97
_REPEATED = re.compile(r"(.)\1+")
_INTERCHANGED = str.maketrans("jyv", "iiu")
_NUMBER = r"(?:\d|\b[ivxlcdmIVXLCDMj]{2,}\b)"
_AFTER_NUMBER, _BEFORE_NUMBER = (
    re.compile(rf"{_NUMBER}\W{{0,3}}\Z"),
    re.compile(rf"\W{{0,3}}{_NUMBER}"),
)


def listed_form(key: str) -> str:
    """Without what scribes vary freely in a foreign word: `Dje` is *die*, and `May` is *Maii*."""
    return _REPEATED.sub(r"\1", plain(key).translate(_INTERCHANGED).replace("ae", "e"))


@dataclass(frozen=True)
class Languages:
    """Character models of base letters, since a scribe's accents say nothing of the language."""

    base: Array
    """The base letter of each original symbol; 0 for a mark."""
    native: NgramModel
    foreign: NgramModel
    listed: Strings | None = None
    """The foreign words, each as its `listed_form`. Without them, the looks of a passage decide."""
    dates: Strings | None = None

    @cached_property
    def is_date(self) -> dict[str, bool]:
        """Has every listed word."""
        words, dates = (each.texts() if each else () for each in (self.listed, self.dates))
        return dict.fromkeys(words, False) | dict.fromkeys(dates, True)

    def check(self) -> None:
        within(expect(self, "base", np.uint16, None), "base", len(self.base))
        self.native.check_symbols(len(self.base))
        self.foreign.check_symbols(len(self.base))


def in_base_letters(base: Array, words: Sequences) -> Sequences:
    letters = base[words.symbols]
    return Sequences(letters, words.starts).keep(letters > 0)


@kernel
def _posterior(odds: Array, follows: Array, paused: Array) -> Array:
    """The forward-backward algorithm for two states, in odds of foreign against native."""
    forward = np.empty(len(odds))
    for word in range(len(odds)):
        prior = _OPENS_FOREIGN
        if follows[word]:
            scale = _AT_PAUSE if paused[word] else 1
            enters, leaves, before = _ENTERS * scale, _LEAVES * scale, forward[word - 1]
            prior = (before * (1 - leaves) + enters) / (before * leaves + 1 - enters)
        forward[word] = prior * odds[word]
    backward = 1.0
    for word in range(len(odds) - 1, -1, -1):
        both = forward[word] * backward
        forward[word] = both / (1 + both)
        scale = _AT_PAUSE if paused[word] else 1
        enters, leaves, after = _ENTERS * scale, _LEAVES * scale, backward * odds[word]
        backward = (
            (after * (1 - leaves) + leaves) / (after * enters + 1 - enters) if follows[word] else 1
        )
    return forward


def foreignness(languages: Languages, nbest: NBest, words: Words) -> Array:
    """The chance that each word of the passage is foreign."""
    passage, first = words.passage, nbest.candidates.first[:-1]
    letters = in_base_letters(languages.base, nbest.originals)
    evidence = score_strings(languages.foreign, letters) - score_strings(languages.native, letters)
    # A spelling that scribes often used is theirs too, whatever it looks like.
    native = nbest.features[first, WORD_SEEN]
    kinds = [languages.is_date.get(listed_form(key)) for key in nbest.keys]
    is_listed = np.array([kind is not None for kind in kinds])
    if languages.listed:
        evidence = np.where(
            is_listed, np.maximum(evidence, _LEAST_IF_LISTED), np.minimum(evidence, _MOST_BY_LOOKS)
        )
        as_written = nbest.features[:, IN_MODERN] * nbest.features[:, IS_UNCHANGED]
        native = np.maximum(native, np.maximum.reduceat(as_written, first) - _NATIVE_FROM)
    evidence = np.minimum(evidence, np.maximum(_MOST_EVIDENCE - native, 0))
    odds = np.exp(np.clip(evidence, -_MOST_EVIDENCE, _MOST_EVIDENCE, dtype=np.float64))
    chance = _posterior(odds[passage.word], passage.follows, passage.paused)
    if languages.listed:
        chance *= _is_attested(
            chance >= 0.5, (is_listed & (evidence > 0))[passage.word], passage.follows
        )
    for position in np.flatnonzero(np.array(kinds, np.bool_)[passage.word]).tolist():
        if _AFTER_NUMBER.search(words.before(position)[-12:]) or _BEFORE_NUMBER.match(
            words.after(position)
        ):
            chance[position] = max(chance[position], _IN_DATE)
    return chance


def _is_attested(is_foreign: Array, is_listed: Array, follows: Array) -> Array:
    """Whether each word is in a foreign passage that has enough listed words."""
    passage = np.cumsum(~(follows & is_foreign & np.roll(is_foreign, 1)))
    listed = np.bincount(passage, is_listed & is_foreign)
    return (listed >= np.maximum(_LEAST_LISTED, _LEAST_LISTED_SHARE * np.bincount(passage)))[
        passage
    ]
