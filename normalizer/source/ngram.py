"""A back-off n-gram model as an automaton: a state and a symbol in, a score and a state out.

Scores are natural logarithms, here and everywhere else outside ARPA files.
"""

from typing import NamedTuple

import numpy as np

from normalizer.kernels import inlined, kernel, unsigned
from normalizer.numeric.sequences import END, START, Array, Sequences, string_at
from normalizer.numeric.shapes import expect, require, within
from normalizer.numeric.trie import ABSENT, ROOT, Trie, child

INITIAL = 1 + START
"""The state before a string's first symbol."""


class NgramModel(NamedTuple):
    """A state is the trie node of the longest n-gram that ends the history.

    Every symbol has a unigram, and that of symbol `s` is node `1 + s`.
    """

    trie: Trie
    score: Array
    backoff: Array
    suffix: Array
    """The node of the longest shorter n-gram that ends this one."""

    def check(self) -> None:
        nodes = len(self.trie.symbol)
        expect(self, "score", np.float32, nodes)
        expect(self, "backoff", np.float32, nodes)
        within(expect(self, "suffix", np.int32, nodes), "suffix", nodes)

    def check_symbols(self, count: int) -> None:
        unigrams = self.trie.first_child[1] - 1
        require(unigrams == count, f"an n-gram model has {unigrams} symbols, not {count}")

    def coarsened(self) -> NgramModel:
        """With scores in steps of 1/16, which a model file compresses to half."""
        score, backoff = (np.round(values * 16) / 16 for values in (self.score, self.backoff))
        return self._replace(score=score, backoff=backoff)


@inlined
def advance(model: NgramModel, state: int, symbol: int) -> tuple[float, int]:
    """ln P(symbol | state), and the next state. Costs at most one trie step per order."""
    penalty = np.float32(0)
    while state != ROOT:
        node = child(model.trie, state, symbol)
        if node != ABSENT:
            return penalty + model.score[unsigned(node)], node
        penalty += model.backoff[unsigned(state)]
        state = model.suffix[unsigned(state)]
    return penalty + model.score[1 + symbol], 1 + symbol


@inlined
def score_string(model: NgramModel, string: Array) -> float:
    """ln P of a whole string, its end included."""
    total, state = np.float32(0), INITIAL
    for position in range(len(string)):
        score, state = advance(model, state, string[position])
        total += score
    return total + advance(model, state, END)[0]  # type: ignore[return-value]


@kernel
def score_strings(model: NgramModel, strings: Sequences) -> Array:
    totals = np.empty(len(strings.starts) - 1, np.float32)
    for index in range(len(totals)):
        totals[index] = score_string(model, string_at(strings, index))
    return totals
