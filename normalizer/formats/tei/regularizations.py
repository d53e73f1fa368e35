"""The normalizations that a TEI file already has."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from lxml import etree

from normalizer.formats.safe_xml import Element, local_name
from normalizer.formats.settled import settled_unit, unchanged_units
from normalizer.formats.tei.markup import Node
from normalizer.results import Unit

_CERTAINTIES = {"low": 0.25, "medium": 0.5}


class Regularization(NamedTuple):
    start: int
    end: int
    form: str | None
    """None where the text itself is the regularized form."""
    certainty: float
    element: Element


def regularization(node: Node, element: Element) -> Regularization | None:
    """What a `<choice>` with a `<reg>`, a `<w norm>` or a lone `<reg>` says of its text."""
    for child in element if node.name == "choice" else ():
        if local_name(child) == "reg":
            written = "".join(child.itertext()) if len(child) else child.text or ""
            form, certainty = " ".join(written.split()), _certainty(child.get("cert", ""))
            return Regularization(node.start, node.end, form, certainty, element)
    if node.name == "w" and "norm" in element.attrib:
        return Regularization(node.start, node.end, element.get("norm"), 1.0, element)
    if node.name == "reg" and node.parent and node.parent.name != "choice":
        return Regularization(node.start, node.end, None, 1.0, element)
    return None


def settled_units(
    text: str, regularizations: list[Regularization], foreign: list[tuple[int, int]]
) -> list[Unit]:
    """The regularized and the foreign parts of the text. Of nested ones, the outermost counts."""
    spans: list[tuple[int, int, Regularization | None]] = [
        *((found.start, found.end, found) for found in reversed(regularizations)),
        *((start, end, None) for start, end in foreign),
    ]
    units: list[Unit] = []
    reached = 0
    for start, end, found in sorted(spans, key=lambda span: (span[0], -span[1])):
        if end <= reached:
            continue
        start, reached = max(start, reached), end
        if found and found.form is not None:
            units.append(settled_unit(text, start, end, found.form, found.certainty))
        else:
            units += unchanged_units(text, start, end, foreign=not found)
    return units


def remove_overruled(regularizations: list[Regularization], settled: Sequence[Unit]) -> None:
    """Take each regularization that no settled unit overlaps out of its tree."""
    starts = [unit.start for unit in settled]
    for found in regularizations:
        before = bisect_left(starts, found.end)
        if found.form is None or (before and settled[before - 1].end > found.start):
            continue
        element = found.element
        if local_name(element) == "w":
            del element.attrib["norm"]
            continue
        if element.find("{*}orig") is not None:
            for reg in element.findall("{*}reg"):
                element.remove(reg)
        if len(element) == 1 and local_name(element[0]) == "orig":
            element.text = element[0].tail = None
            element.tag = element[0].tag = "overruled"
    if regularizations:
        etree.strip_tags(regularizations[0].element.getroottree(), "overruled")


def _certainty(cert: str) -> float:
    try:
        return min(1.0, max(0.0, float(cert)))
    except ValueError:
        return _CERTAINTIES.get(cert, 1.0)
