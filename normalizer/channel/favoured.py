"""Links that one scribe uses far more than the training texts, for the search to favour."""

from typing import NamedTuple

import numpy as np

from normalizer.channel.rules import Links
from normalizer.kernels import inlined
from normalizer.numeric.sequences import END, Array, Sequences, owners

_RARE = 0.02
_WITNESSES = 5
_LEAST_SHARE, _LEAST_RATIO = 0.02, 3.0
"""The link must read this share of its pair in the text, and so many times that in training."""
_WORTH = 2.0
"""Only the tagger's score gets the bonus, which has to make up for the other models too."""


class Favoured(NamedTuple):
    pair: Array
    """The link's symbol and the one after it, as `pair_of` packs them."""
    link: Array
    bonus: Array

    def concerns(self, originals: Sequences) -> Array:
        """The numbers of the words that have one of the pairs."""
        return np.unique(owners(originals.starts)[np.isin(_pairs(originals), self.pair)])


NOTHING_FAVOURED = Favoured(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, np.float32))


@inlined
def pair_of(symbol: int, following: int) -> int:
    return symbol * 65536 + following


def _pairs(words: Sequences) -> Array:
    following = np.roll(words.symbols, -1).astype(np.int64)
    following[words.starts[1:] - 1] = END
    return pair_of.py_func(words.symbols.astype(np.int64), following)  # type: ignore[attr-defined]


def find_favoured(links: Links, words: Sequences, witnesses: Array, read: Sequences) -> Favoured:
    """Of a text's distinct `words`, the `witnesses` are real words when so `read`."""
    is_rare = links.share[read.symbols] < _RARE
    events = _pairs(words.take(witnesses))[is_rare] << 16 | read.symbols[is_rare]
    events, counts = np.unique(events, return_counts=True)
    events, counts = events[counts >= _WITNESSES], counts[counts >= _WITNESSES]
    if not len(events):
        return NOTHING_FAVOURED
    pair, link = events >> 16, events & 0xFFFF
    pairs, totals = np.unique(_pairs(words), return_counts=True)
    share = counts / totals[pairs.searchsorted(pair)]
    ratio = share / links.share[link]
    kept = (share >= _LEAST_SHARE) & (ratio >= _LEAST_RATIO)
    return Favoured(pair[kept], link[kept], (_WORTH * np.log(ratio[kept])).astype(np.float32))


@inlined
def favour(favoured: Favoured, links: Links, word: Array, tagger_scores: Array) -> None:
    for habit in range(len(favoured.pair)):
        for position in range(len(word)):
            following = word[position + 1] if position + 1 < len(word) else END
            if pair_of(word[position], following) == favoured.pair[habit]:
                place = favoured.link[habit] - links.first[word[position]]
                tagger_scores[position, place] += favoured.bonus[habit]
