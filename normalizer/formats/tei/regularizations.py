"""The normalizations that a TEI file already has, and what it says of who made them."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from normalizer.formats.document import STATUSES, Decision
from normalizer.formats.safe_xml import Element, all_text, local_name
from normalizer.formats.settled import settled_unit, stated_confidence, unchanged_units
from normalizer.formats.tei.markup import Node
from normalizer.results import Unit

ANNOTATOR = "annotator:"
"""Starts the `resp` of a `<reg>` that the workbench wrote."""

_CERTAINTIES = {"low": 0.25, "medium": 0.5, "unknown": 0.5}
_MACHINE_FIGURE = re.compile(r"\d\.\d{3}")


class Regularization(NamedTuple):
    start: int
    end: int
    form: str | None
    """None where the text itself is the regularized form."""
    certainty: float
    element: Element
    decision: Decision | None = None
    note: Element | None = None
    """The `<note>` after the `<choice>`, if it holds the decision's."""


class Foreign(NamedTuple):
    start: int
    end: int
    certainty: float


def certainty(cert: str, decision: Decision | None = None) -> float:
    """We write three decimals, and such a figure is a guess unless someone has checked it."""
    if decision or _MACHINE_FIGURE.fullmatch(cert):
        return stated_confidence(cert, decision)
    try:
        return min(1.0, max(0.0, float(cert)))
    except ValueError:
        return _CERTAINTIES.get(cert, 1.0)


def regularization(node: Node, element: Element) -> Regularization | None:
    """What a `<choice>` with a `<reg>`, a `<w norm>`, P4's `<orig reg>` or a lone `<reg>` says."""
    for child in element if node.name == "choice" else ():
        if local_name(child) == "reg":
            return _of_choice(node, element, child)
    attribute = {"w": "norm", "orig": "reg"}.get(node.name)
    if attribute and element.get(attribute, "").strip():
        return Regularization(node.start, node.end, _spaced(element.get(attribute)), 1.0, element)
    if node.name == "reg" and node.parent and node.parent.name != "choice":
        return Regularization(node.start, node.end, None, 1.0, element)
    return None


def _of_choice(node: Node, choice: Element, reg: Element) -> Regularization | None:
    form = _spaced(all_text(reg) if len(reg) else reg.text or "")
    if not form and "cert" not in reg.attrib:  # A form that was never filled in.
        return None
    decision = note = None
    if reg.get("type") in STATUSES:
        following = choice.getnext()
        if following is not None and not choice.tail and local_name(following) == "note":
            note = None if following.attrib or len(following) else following
        decision = Decision(
            reg.get("type"),
            unquote(reg.get("resp", "").removeprefix(ANNOTATOR)),
            "" if note is None else _spaced(all_text(note)),
            _spaced(choice.findtext("{*}corr") or ""),
        )
    sureness = certainty(reg.get("cert", ""), decision)
    return Regularization(node.start, node.end, form, sureness, choice, decision, note)


def settled_units(
    text: str, regularizations: list[Regularization], foreign: list[Foreign]
) -> tuple[list[Unit], dict[int, Decision]]:
    """The regularized and the foreign parts of the text. Of nested ones, the outermost counts."""
    units: list[Unit] = []
    decisions = {}
    reached = 0
    spans: list[Regularization | Foreign] = [*reversed(_whole(text, regularizations)), *foreign]
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if span.end <= reached:
            continue
        start, reached = max(span.start, reached), span.end
        if isinstance(span, Foreign):
            units += unchanged_units(text, start, reached, foreign=True, confidence=span.certainty)
        elif span.form is None:
            units += unchanged_units(text, start, reached)
        else:
            units.append(settled_unit(text, start, reached, span.form, span.certainty))
            if span.decision:
                decisions[start] = span.decision
    return units, decisions


def _whole(text: str, regularizations: list[Regularization]) -> list[Regularization]:
    """A word that markup cuts was written as several choices, with its form in the first."""
    merged: list[Regularization] = []
    last_part = None
    for found in regularizations:
        if (
            last_part
            and (found.form, found.decision) == ("", None)
            and found.element.getparent() is not last_part.element.getparent()
            and _cert(found) == _cert(last_part)
            and not text[last_part.end : found.start].strip("-\n ")
        ):
            merged[-1] = merged[-1]._replace(end=found.end)
        else:
            merged.append(found)
        last_part = found
    return merged


def _cert(found: Regularization) -> str | None:
    reg = found.element.find("{*}reg")
    return None if reg is None else str(reg.get("cert"))


def remove_overruled(regularizations: list[Regularization], settled: Sequence[Unit]) -> None:
    """Take each regularization that no settled unit overlaps out of its tree."""
    starts = [unit.start for unit in settled]
    for found in regularizations:
        before = bisect_left(starts, found.end)
        if found.form is None or (before and settled[before - 1].end > found.start):
            continue
        element = found.element
        if local_name(element) != "choice":
            del element.attrib["norm" if local_name(element) == "w" else "reg"]
            continue
        if found.note is not None:
            found.note.text, found.note.tag = None, "overruled"
        if element.find("{*}orig") is not None:
            corrections = element.findall("{*}corr") if found.decision else []
            for side in element.findall("{*}reg") + corrections:
                element.remove(side)
        if len(element) == 1 and local_name(element[0]) == "orig":
            element.text = element[0].tail = None
            element.tag = element[0].tag = "overruled"
    if regularizations:
        etree.strip_tags(regularizations[0].element.getroottree(), "overruled")


def _spaced(text: str) -> str:
    return " ".join(text.split())
