"""A TEI file as a string, with the place in it of each letter of the document's text."""

from array import array
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from msgspec import Struct


class Node(Struct, eq=False, gc=False):
    """An element. `start` and `end` are offsets into the text, `xml_*` into the XML."""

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
    """In text order, and in columns: a file with an element for each word has millions."""

    def __init__(self) -> None:
        self.starts, self.ends = array("i"), array("i")
        self._xml_starts, self._xml_ends = array("i"), array("i")
        self._nodes: list[Node] = []
        self._are_elements = bytearray()

    def __len__(self) -> int:
        return len(self._nodes)

    def append(self, run: Run) -> None:
        self.starts.append(run.start)
        self.ends.append(run.end)
        self._xml_starts.append(run.xml_start)
        self._xml_ends.append(run.xml_end)
        self._nodes.append(run.node)
        self._are_elements.append(run.is_element)

    def overlapping(self, start: int, end: int) -> list[Run]:
        return [
            Run(
                self.starts[at],
                self.ends[at],
                self._xml_starts[at],
                self._xml_ends[at],
                self._nodes[at],
                bool(self._are_elements[at]),
            )
            for at in range(bisect_right(self.ends, start), bisect_left(self.starts, end))
        ]


@dataclass(frozen=True)
class Markup:
    xml: str
    runs: Runs
    settled_count: int
    """How many settled units the XML gives."""
