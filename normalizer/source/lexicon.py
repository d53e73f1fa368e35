"""The modern words that training saw, as a trie that also guides the search letter by letter."""

from typing import NamedTuple

import numpy as np

from normalizer.numeric.sequences import Array, Sequences
from normalizer.numeric.shapes import expect
from normalizer.numeric.trie import ROOT, Trie, build_trie

LOG_STEP = 0.25
"""Frequencies are stored in a byte, as ln(1 + frequency) in steps of this size."""

# A word counts for a power of its frequency: between a word list and running text.
_DAMPING = 0.6
_ATTESTED_SHARE = 0.5


class Lexicon(NamedTuple):
    """Every array has one entry per trie node."""

    trie: Trie
    prefix_mass: Array
    """The weight of all the words that begin so."""
    word_mass: Array
    attested: Array
    """The word's frequency on the modern side of the training pairs."""
    modern: Array
    """The word's frequency in modern text."""
    is_name: Array

    def check(self) -> None:
        for name in ("prefix_mass", "word_mass", "attested", "modern"):
            expect(self, name, np.uint8, len(self.trie.symbol))
        expect(self, "is_name", np.bool_, len(self.trie.symbol))


def quantized(frequencies: Array) -> Array:
    return np.round(np.log1p(frequencies) / LOG_STEP).astype(np.uint8)


def build_lexicon(words: Sequences, attested: Array, modern: Array, is_name: Array) -> Lexicon:
    """`words` are distinct; the other arguments have an entry for each."""
    trie, nodes, path = build_trie(words)
    size = len(trie.symbol)
    old, new = attested**_DAMPING, modern**_DAMPING
    balance = _ATTESTED_SHARE / (1 - _ATTESTED_SHARE) * new.sum() / max(old.sum(), 1)
    mass = new + np.clip(balance, 1, 30) * old
    prefix_mass = np.bincount(path, mass.repeat(words.lengths), size)
    prefix_mass[ROOT] = mass.sum()
    return Lexicon(
        trie,
        prefix_mass=quantized(prefix_mass),
        word_mass=quantized(np.bincount(nodes, mass, size)),
        attested=quantized(np.bincount(nodes, attested, size)),
        modern=quantized(np.bincount(nodes, modern, size)),
        is_name=np.bincount(nodes, is_name, size) > 0,
    )
