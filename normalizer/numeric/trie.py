"""A read-only trie in breadth-first order, so that a node's children lie side by side."""

from typing import NamedTuple

import numpy as np

from normalizer.kernels import inlined, unsigned
from normalizer.numeric.sequences import Array, Sequences, offsets
from normalizer.numeric.shapes import expect, expect_offsets

ROOT = 0
ABSENT = -1


class Trie(NamedTuple):
    """Node `n` has the children `first_child[n]:first_child[n + 1]`, sorted by `symbol`."""

    symbol: Array
    first_child: Array

    def check(self) -> None:
        nodes = len(expect(self, "symbol", np.uint16, None))
        expect_offsets(self, "first_child", nodes, nodes)

    @property
    def parents(self) -> Array:
        """Each node's parent; the root is its own."""
        nodes = np.arange(len(self.symbol), dtype=np.int32)
        return np.append(np.int32(ROOT), nodes.repeat(np.diff(self.first_child)))


def trie_of(parents: Array, symbols: Array) -> Trie:
    """The trie whose nodes after the root, in order, have these parents and symbols."""
    children = np.bincount(parents, minlength=len(parents) + 1)
    return Trie(np.append(0, symbols).astype(np.uint16), offsets(children) + np.int32(1))


def build_trie(strings: Sequences) -> tuple[Trie, Array, Array]:
    """A trie of the strings, the node of each string, and the node after each packed symbol."""
    lengths = strings.lengths
    ends = np.zeros(strings.size, np.int64)
    path = np.zeros(len(strings.symbols), np.int32)
    levels = [np.empty(0, np.int64)]
    size = 1
    alive = np.arange(strings.size)
    for depth in range(lengths.max(initial=0)):
        alive = alive[lengths[alive] > depth]
        positions = strings.starts[alive] + depth
        keys, rank = np.unique(ends[alive] << 16 | strings.symbols[positions], return_inverse=True)
        ends[alive] = path[positions] = size + rank
        levels.append(keys)
        size += len(keys)
    keys = np.concatenate(levels)
    return trie_of(keys >> 16, keys & 0xFFFF), ends, path


@inlined
def child(trie: Trie, node: int, symbol: int) -> int:
    """The child of `node` along `symbol`, or ABSENT."""
    low = unsigned(trie.first_child[unsigned(node)])
    count = trie.first_child[unsigned(node + 1)] - low
    if count == 0:
        return ABSENT
    while count > 1:
        half = count >> 1
        low = unsigned(low + half * (trie.symbol[unsigned(low + half)] <= symbol))
        count -= half
    return np.int64(low) if trie.symbol[low] == symbol else ABSENT  # type: ignore[return-value]


@inlined
def descend(trie: Trie, node: int, symbols: Array) -> int:
    """The node that `symbols` lead to from `node`, or ABSENT."""
    for index in range(len(symbols)):
        if node == ABSENT:
            break
        node = child(trie, node, symbols[index])
    return node
