"""The foreign stage: finding passages in another language, such as the Latin of a codex."""

from dataclasses import dataclass

import numpy as np

from normalizer.context.passage import Passage
from normalizer.kernels import kernel
from normalizer.numeric.sequences import Array, Sequences
from normalizer.numeric.shapes import expect, within
from normalizer.ranking.nbest import WORD_SEEN, NBest
from normalizer.source.ngram import NgramModel, score_strings

_ENTERS, _LEAVES = 1e-4, 0.02
"""The chance, from word to word, that a foreign passage begins, and that it ends."""
_AT_PAUSE = 10
"""Both are this much likelier at punctuation."""
_OPENS_FOREIGN = 2e-3
_MOST_EVIDENCE = 4.0
"""One word says no more than this, in log odds, so a loanword or a name is no passage."""


@dataclass(frozen=True)
class Languages:
    """Character models of base letters, since a scribe's accents say nothing of the language."""

    base: Array
    """The base letter of each original symbol; 0 for a mark."""
    native: NgramModel
    foreign: NgramModel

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


def foreignness(languages: Languages, nbest: NBest, passage: Passage) -> Array:
    """The chance that each word of the passage is foreign."""
    letters = in_base_letters(languages.base, nbest.originals)
    evidence = score_strings(languages.foreign, letters) - score_strings(languages.native, letters)
    # A spelling that scribes often used is theirs too, whatever it looks like.
    seen = nbest.features[nbest.candidates.first[:-1], WORD_SEEN]
    evidence = np.minimum(evidence, np.maximum(_MOST_EVIDENCE - seen, 0))
    odds = np.exp(np.clip(evidence, -_MOST_EVIDENCE, _MOST_EVIDENCE, dtype=np.float64))
    return _posterior(odds[passage.word], passage.follows, passage.paused)
