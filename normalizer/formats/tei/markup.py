"""A TEI file as a string, with the place in it of each letter of the document's text."""

from array import array
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property, lru_cache

from msgspec import Struct

_NODES_KEPT = 512


class Node(Struct, gc=False):
    """An element. `start` and `end` are offsets into the text, `xml_*` into the XML."""

    place: int
    """Where `Runs` keeps it."""
    name: str
    prefix: str
    """What its tags have before the name: `tei:`, or nothing."""
    parent: Node | None
    xml_start: int
    xml_end: int = 0
    start: int = -1
    """-1 until it has any text."""
    end: int = -1


class Run(Struct, frozen=True):
    """A stretch of one text node: the same characters in both strings, or one character that the
    XML writes as a reference. Line ends that the reader supplies are in no run."""

    start: int
    end: int
    xml_start: int
    xml_end: int
    node: Node
    is_element: bool = False
    """It is an empty child of `node` that stands for this text, and so cannot be cut."""


class Runs:
    """In text order, with their nodes. A file with an element for each word has millions of both,
    so they are kept as numbers, and only those asked for become objects."""

    def __init__(self) -> None:
        self.starts, self.ends = array("i"), array("i")
        self._rest, self._nodes = array("i"), array("i")
        self._tags: dict[tuple[str, str], int] = {}
        self._node = lru_cache(_NODES_KEPT)(self._node_at)

    def __len__(self) -> int:
        return len(self.starts)

    def append(self, run: Run) -> None:
        self.starts.append(run.start)
        self.ends.append(run.end)
        self._rest.extend((run.xml_start, run.xml_end, run.node.place, run.is_element))

    def open(self, name: str, prefix: str, parent: Node | None, xml_start: int) -> Node:
        node = Node(len(self._nodes), name, prefix, parent, xml_start)
        tag = self._tags.setdefault((name, prefix), len(self._tags))
        self._nodes.extend((tag, parent.place if parent else -1, xml_start, 0, 0, 0))
        return node

    def close(self, node: Node) -> None:
        """Call once its other fields are known."""
        self._nodes[node.place + 3 : node.place + 6] = array(
            "i", (node.xml_end, node.start, node.end)
        )

    def overlapping(self, start: int, end: int) -> list[Run]:
        runs = []
        for at in range(bisect_right(self.ends, start), bisect_left(self.starts, end)):
            xml_start, xml_end, node, is_element = self._rest[4 * at : 4 * at + 4]
            span = self.starts[at], self.ends[at]
            runs.append(Run(*span, xml_start, xml_end, self._node(node), bool(is_element)))
        return runs

    @cached_property
    def _names(self) -> list[tuple[str, str]]:
        return list(self._tags)

    def _node_at(self, place: int) -> Node:
        tag, parent, *offsets = self._nodes[place : place + 6]
        return Node(place, *self._names[tag], self._node(parent) if parent >= 0 else None, *offsets)


@dataclass(frozen=True)
class Markup:
    xml: str
    runs: Runs
    settled_count: int
    """How many settled units the XML gives."""
