"""Substitution rules, after Brill & Moore (2000) and Oravecz, Sass & Simon (2010).

A rule merges up to `LONGEST_RULE` neighbouring links, the word's edges among them. Rules are
thus the n-grams of aligned pairs, and share one automaton with a joint n-gram model of links:
the rules that end at a link are the suffixes of the automaton's state.
"""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from normalizer.numeric.network import half_precision
from normalizer.numeric.sequences import END, START, Alphabet, Array, Sequences, mix_all, owners
from normalizer.numeric.shapes import expect, expect_offsets
from normalizer.numeric.trie import ABSENT, ROOT
from normalizer.results import Rule
from normalizer.source.estimation import count_ngrams, estimate, kept_ngrams, least_to_fit
from normalizer.source.ngram import NgramModel

LONGEST_RULE = 6
_MOST_RULES = 600_000
"""Past this number, the longest of the rules that only one pair shows are left out."""
_DISCOUNT = 0.5
_UNSEEN_MASS = 1.0
_FLOOR = 1e-6


class Links(NamedTuple):
    """The links that training saw, sorted by original symbol. END, UNKNOWN and START are their
    own links: the edges have no letters, and UNKNOWN stands for itself."""

    first: Array
    """Original symbol `s` has the links `first[s]:first[s + 1]`, at least one."""
    labels: Sequences
    """The modern symbols of each link."""
    share: Array
    """P(link | its original symbol)."""

    def check(self) -> None:
        expect_offsets(self, "first", None, self.labels.size)
        expect(self, "share", np.float32, self.labels.size)


class Channel(NamedTuple):
    links: Links
    joint: NgramModel
    """P(original, modern) as an n-gram model of links. Each of its nodes is a rule."""
    rule_probability: Array
    """P(original side | modern side) of each rule."""
    rule_length: Array
    rule_count: Array

    def check(self) -> None:
        rules = len(self.joint.score)
        self.joint.check_symbols(self.links.labels.size)
        expect(self, "rule_probability", np.float32, rules)
        expect(self, "rule_length", np.uint8, rules)
        expect(self, "rule_count", np.float32, rules)


def build_channel(links: Links, pairs: Sequences, weights: Array) -> Channel:
    """Learn from distinct pairs, given as strings of links."""
    levels = count_ngrams(pairs, links.labels.size, LONGEST_RULE, weights)
    lengths = links.labels.lengths
    modern_sides = [np.zeros(1, np.int64)]
    for level in levels:
        side = modern_sides[-1][level.parent]
        for index in range(lengths.max()):
            longer = lengths[level.symbol] > index
            letters = links.labels.symbols[links.labels.starts[level.symbol[longer]] + index]
            side[longer] = mix_all(side[longer], letters)
        is_edge = (level.symbol == START) | (level.symbol == END)
        modern_sides.append(np.where(is_edge, mix_all(side, level.symbol), side))
    counts = np.concatenate([[0], *(level.weight for level in levels)])
    _, side_of = np.unique(np.concatenate(modern_sides), return_inverse=True)
    totals = np.bincount(side_of, counts)
    # A letter that stands for nothing could be written anywhere.
    totals[side_of[ROOT]] = levels[0].weight.sum()
    probability = np.maximum(counts - _DISCOUNT, 0.5 * counts) / (totals[side_of] + _UNSEEN_MASS)
    probability[[1 + START, 1 + END]] = 1

    least = least_to_fit(levels, _MOST_RULES)
    kept, ngrams = kept_ngrams(levels, least), estimate(levels, least=least)
    return Channel(
        links,
        ngrams.automaton().coarsened(),
        rule_probability=half_precision(np.maximum(probability[kept], _FLOOR)),
        rule_length=ngrams.order.astype(np.uint8),
        rule_count=(np.round(counts[kept] * 2) / 2).astype(np.float32),
    )


class RuleBook:
    """The rules of a channel, as text."""

    def __init__(self, channel: Channel, original: Alphabet, modern: Alphabet) -> None:
        self._channel = channel
        letters = [original.characters[symbol] for symbol in owners(channel.links.first)]
        self._sides = list(zip(modern.decode(channel.links.labels), letters, strict=True))
        self._sides[START], self._sides[END] = ("^", "^"), ("$", "$")

    def _rule(self, node: int, modern: str, original: str) -> Rule:
        probability = float(f"{self._channel.rule_probability[node]:.4g}")
        return Rule(modern, unicodedata.normalize("NFC", original), probability)

    def _child(self, node: int, link: int) -> int:
        trie = self._channel.joint.trie
        low, high = trie.first_child[node : node + 2]
        child = int(low + trie.symbol[low:high].searchsorted(link))
        return child if child < high and trie.symbol[child] == link else ABSENT

    def explain(self, links: Sequence[int]) -> tuple[Rule, ...]:
        """The finest partition, in which a symbol that stands for nothing joins its neighbour."""
        pieces: list[tuple[int, str, str]] = []
        for link in links:
            label, letter = self._sides[link]
            if pieces and not (label and pieces[-1][1]):
                node, modern, original = pieces[-1]
                if (longer := self._child(node, link)) != ABSENT:
                    pieces[-1] = longer, modern + label, original + letter
                    continue
            pieces.append((1 + link, label, letter))
        return tuple(self._rule(*piece) for piece in pieces)

    def matching(self, modern: str, original: str) -> list[tuple[Rule, float]]:
        """The rules whose sides contain these strings, with their counts, commonest first."""
        channel, texts = self._channel, [("", "")]
        trie = channel.joint.trie
        for parent, link in zip(trie.parents[1:].tolist(), trie.symbol[1:].tolist(), strict=True):
            (new, old), (label, letter) = texts[parent], self._sides[link]
            texts.append((new + label, old + letter))
        counts = channel.rule_count.tolist()
        return [
            (self._rule(node, new, old), counts[node])
            for node in np.argsort(-channel.rule_count, kind="stable").tolist()
            for new, old in [texts[node]]
            if counts[node] and old.strip("^$") and modern in new and original in old
        ]
