"""Parsing words with a weighted automaton whose arcs are morphs: prefixes, stems and suffixes."""

from typing import NamedTuple

import numpy as np

from normalizer.kernels import kernel, routine
from normalizer.numeric.sequences import Array, Sequences, string_at
from normalizer.numeric.shapes import expect, expect_offsets, require, within
from normalizer.numeric.trie import ABSENT, Trie, child

START = 1
"""The node of the first state."""
FINAL = -1
"""The target of an arc that ends a word."""
MOST_MORPHS = 8
NO_PARSE = 30.0
"""A parse that costs this much is too far-fetched to count."""

_MOST_PENDING = 512


class Automaton(NamedTuple):
    """The trie's first level is the states, and below each lie the morphs that may come next."""

    trie: Trie
    first_arc: Array
    """The morph that ends at node `n` has the arcs `first_arc[n]:first_arc[n + 1]`."""
    target: Array
    """The node of the state that an arc leads to, or FINAL."""
    cost: Array
    """−ln P of the arc."""

    def check(self) -> None:
        nodes, arcs = len(self.trie.symbol), len(expect(self, "target", np.int32, None))
        require(nodes > START, "the automaton has no state")
        expect_offsets(self, "first_arc", nodes, arcs)
        within(self.target, "target", nodes, FINAL)
        expect(self, "cost", np.float32, arcs)


class Parses(NamedTuple):
    """The cheapest parses of each word, in no order: [word, parse], and then [morph]."""

    cost: Array
    """NO_PARSE where a word has no more parses. The other arrays are undefined there."""
    morphs: Array
    arcs: Array
    ends: Array
    """Where in the word each morph ends."""


class Stack(NamedTuple):
    pending: Array
    """The stack of a depth-first search: an arc, where its morph ends, and its depth."""
    pending_cost: Array
    path: Array


@routine
def _keep(parses: Parses, index: int, path: Array, depth: int, cost: float) -> float:
    """Put a parse in place of the word's worst. Returns the cost that the next one must beat."""
    costs, worst = parses.cost[index], 0
    for slot in range(len(costs)):
        if costs[slot] > costs[worst]:
            worst = slot
    costs[worst], parses.morphs[index, worst] = cost, depth
    for morph in range(depth):
        parses.arcs[index, worst, morph] = path[morph, 0]
        parses.ends[index, worst, morph] = path[morph, 1]
    for slot in range(len(costs)):
        cost = max(cost, costs[slot])
    return cost


@routine
def parse_word(automaton: Automaton, word: Array, work: Stack, parses: Parses, index: int) -> None:
    """Put the word's parses in row `index`."""
    pending, path = work.pending, work.path
    for slot in range(parses.cost.shape[1]):
        parses.cost[index, slot], parses.morphs[index, slot] = NO_PARSE, 0
    node, end, depth, cost, bound, size = START, 0, 0, 0.0, NO_PARSE, 0
    while True:
        if node == FINAL:
            bound = _keep(parses, index, path, depth, cost)
        while node != ABSENT and depth < MOST_MORPHS:
            for arc in range(automaton.first_arc[node], automaton.first_arc[node + 1]):
                total = cost + automaton.cost[arc]
                fits = end == len(word) or automaton.target[arc] != FINAL
                if fits and total < bound and size < _MOST_PENDING:
                    pending[size, 0], pending[size, 1], pending[size, 2] = arc, end, depth
                    work.pending_cost[size] = total
                    size += 1
            node = child(automaton.trie, node, word[end]) if end < len(word) else ABSENT
            end += 1
        while size and work.pending_cost[size - 1] >= bound:
            size -= 1
        if not size:
            return
        size -= 1
        arc, end, depth = pending[size, 0], pending[size, 1], pending[size, 2]
        path[depth, 0], path[depth, 1] = arc, end
        node, cost, depth = automaton.target[arc], work.pending_cost[size], depth + 1


@kernel
def _parse(automaton: Automaton, words: Sequences, work: Stack, parses: Parses) -> None:
    for index in range(len(parses.cost)):
        parse_word(automaton, string_at(words, index), work, parses, index)


def room_for_parses(words: int, most: int = 1) -> tuple[Stack, Parses]:
    shape = (words, most)
    parses = Parses(
        np.empty(shape, np.float32),
        np.empty(shape, np.uint8),
        np.zeros((*shape, MOST_MORPHS), np.int32),
        np.zeros((*shape, MOST_MORPHS), np.int16),
    )
    stack = Stack(
        np.empty((_MOST_PENDING, 3), np.int64),
        np.empty(_MOST_PENDING),
        np.empty((MOST_MORPHS, 2), np.int64),
    )
    return stack, parses


def parse(automaton: Automaton, words: Sequences, most: int = 1) -> Parses:
    stack, parses = room_for_parses(words.size, most)
    _parse(automaton, words, stack, parses)
    return parses


@kernel
def least_costs(automaton: Automaton) -> Array:
    """For each node, the cost of the cheapest morph that begins so."""
    first_child, first_arc = automaton.trie.first_child, automaton.first_arc
    least = np.full(len(first_child) - 1, NO_PARSE, np.float32)
    for node in range(len(least) - 1, -1, -1):
        for arc in range(first_arc[node], first_arc[node + 1]):
            least[node] = min(least[node], automaton.cost[arc])
        for below in range(first_child[node], first_child[node + 1]):
            least[node] = min(least[node], least[below])
    return least
