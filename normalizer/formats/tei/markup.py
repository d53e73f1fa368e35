"""A TEI file as a string, with the place in it of each letter of the document's text."""

from dataclasses import dataclass

from msgspec import Struct


class Node(Struct, eq=False):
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


@dataclass(frozen=True)
class Markup:
    xml: str
    runs: list[Run]
    settled_count: int
    """How many settled units the XML gives."""
