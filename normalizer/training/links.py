"""From pairs of strings to strings of links."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from normalizer.channel.alignment import align, initial_table, labelling, learn_table
from normalizer.channel.rules import Links
from normalizer.channel.spelling import Script, base_letters, plain
from normalizer.numeric.sequences import (
    END,
    FIRST_LETTER,
    SPACE,
    START,
    UNKNOWN,
    Alphabet,
    Array,
    Sequences,
    offsets,
    owners,
)
from normalizer.text.keys import original_key
from normalizer.training.corpus import Corpus

_PAIRS_PER_REQUIRED_SIGHTING = 40_000
"""A link must occur once, and once more for every so many pairs: the rest are mostly slips."""
_NO_SLIP = 200
"""A pair this frequent, such as a sign for a whole word, keeps links that no other pair has."""
_REPLACED_BELOW = -3.0
"""The mean ln P of the links under which a pair is another word, not another spelling."""


class Aligned(NamedTuple):
    script: Script
    links: Links
    originals: Sequences
    """The corpus's pairs come first and then the taught ones, here and in the next four fields."""
    moderns: Sequences
    pairs: Sequences
    usable: Array
    """The pair is a respelling, made of known links: only these teach rules."""
    is_replacement: Array
    """The pair is another word, not another spelling."""
    taught_weights: Array


def align_corpus(corpus: Corpus, taught: Sequence[tuple[str, str, float]]) -> Aligned:
    """`taught` holds weighted pairs whose links are kept however rare they are."""
    # Every modern letter can stand for itself, and a space may stay or go.
    letters = corpus.alphabet.letters
    taught = [
        *taught,
        *((original_key(letter), letter, 1.0) for letter in letters),
        (" ", " ", 1.0),
        (" ", "", 1.0),
    ]
    keys = [key for key, _, _ in taught]
    script = Script.of(dict.fromkeys(corpus.originals), always=keys)
    originals = script.encode(corpus.originals + keys)
    moderns = corpus.alphabet.encode(corpus.moderns + [form for _, form, _ in taught])
    cuts = labelling(moderns)
    initial = initial_table(cuts.labels, _resemblance(script.alphabet, corpus.alphabet))
    table = learn_table(originals, moderns, cuts, initial)
    label, usable = align(originals, moderns, cuts, table)

    pair, symbol = owners(originals.starts), originals.symbols.astype(np.int64)
    fit = np.bincount(pair, np.log(table[symbol, label])) / originals.lengths
    is_trusted = np.append(corpus.counts(corpus.texts) >= _NO_SLIP, np.ones(len(taught), np.bool_))
    is_replacement = (fit <= _REPLACED_BELOW) & ~is_trusted
    usable &= ~is_replacement
    usable &= np.bincount(pair, symbol == UNKNOWN) == 0
    seen = np.zeros(table.shape, np.int32)
    np.add.at(seen, (symbol[usable[pair]], label[usable[pair]]), 1)
    kept = seen > len(corpus.originals) // _PAIRS_PER_REQUIRED_SIGHTING
    kept[symbol[(usable & is_trusted)[pair]], label[(usable & is_trusted)[pair]]] = True
    kept[np.arange(len(table)), table.argmax(axis=1)] = True
    silent = [not base_letters(character) for character in script.alphabet.characters]
    kept[silent, 0] = True
    kept[: START + 1] = False
    kept[[END, UNKNOWN, START], 0] = True

    link_symbol, link_label = np.nonzero(kept)
    labels = cuts.labels[link_label]
    labels[UNKNOWN, 0] = UNKNOWN
    counts = seen[kept] + 0.1
    links = Links(
        first=offsets(kept.sum(axis=1)),
        labels=Sequences(labels[labels > 0], offsets(np.count_nonzero(labels, axis=1))),
        share=(counts / np.bincount(link_symbol, counts)[link_symbol]).astype(np.float32),
    )
    usable &= np.bincount(pair, ~kept[symbol, label]) == 0
    numbers = (np.cumsum(kept) - 1).reshape(kept.shape)
    pairs = Sequences(numbers[symbol, label].astype(np.uint16), originals.starts)
    weights = np.array([weight for _, _, weight in taught])
    return Aligned(script, links, originals, moderns, pairs, usable, is_replacement, weights)


def _resemblance(original: Alphabet, modern: Alphabet) -> Array:
    old, new = (np.array([base_letters(c) for c in side.characters]) for side in (original, modern))
    resembles = (old[:, None] == new) & (new != "")
    resembles[:SPACE] = resembles[:, :SPACE] = False
    return resembles


def symbol_classes(links: Links, modern: Alphabet) -> Array:
    """Unite the original symbols that mostly begin the same base letter; 0 marks silent ones."""
    initials = [plain(label[:1]).strip() for label in modern.decode(links.labels)]
    names, initial = np.unique(["", *initials], return_inverse=True)
    shares = np.zeros((len(links.first) - 1, len(names)))
    np.add.at(shares, (owners(links.first), initial[1:]), links.share)
    classes = shares.argmax(axis=1).astype(np.uint16)
    classes[SPACE:FIRST_LETTER] = 0
    return classes
