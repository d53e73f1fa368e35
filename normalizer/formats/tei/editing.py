"""Finding where in the XML a unit's `<orig>` can open and close without moving any markup."""

from typing import NamedTuple

from normalizer.formats.tei.elements import INLINE, READINGS, WITHOUT_CHOICE, WITHOUT_PHRASES
from normalizer.formats.tei.markup import Markup, Node, Run

_FORBIDDEN = WITHOUT_CHOICE | WITHOUT_PHRASES


class Fragment(NamedTuple):
    """A well-formed stretch of the XML, directly inside `parent`."""

    xml_start: int
    xml_end: int
    parent: Node


class Locator:
    def __init__(self, markup: Markup) -> None:
        self._runs = markup.runs

    def fragments(self, start: int, end: int) -> list[Fragment]:
        """The stretches that together hold `text[start:end]`.

        There is one, unless the word starts or ends in the middle of an element, as in
        `<hi>az ki</hi>raly`. There is none where the schema allows no `<choice>`.
        """
        runs = self._runs.overlapping(start, end)
        if not runs or any(_is_cut(run, start, end) for run in (runs[0], runs[-1])):
            return []
        if len(runs) == 1 and runs[0].node.name not in _FORBIDDEN:
            return [_clip(runs[0], start, end)]
        host = _host(runs)
        fragments: list[Fragment] = []
        for run in runs:
            piece = _widen(_clip(run, start, end), host, start, end)
            if fragments and fragments[-1].parent == piece.parent:
                piece = piece._replace(xml_start=fragments.pop().xml_start)
            fragments.append(piece)
        return [] if any(part.parent.name in _FORBIDDEN for part in fragments) else fragments


def _is_cut(run: Run, start: int, end: int) -> bool:
    return run.is_element and (run.start < start or end < run.end)


def _clip(run: Run, start: int, end: int) -> Fragment:
    return Fragment(
        run.xml_start + max(0, start - run.start), run.xml_end - max(0, run.end - end), run.node
    )


def _host(runs: list[Run]) -> Node:
    """The innermost element that holds all the runs and may hold a `<choice>`."""
    node = runs[0].node
    while node.parent and (node.end < runs[-1].end or node.name in WITHOUT_CHOICE):
        node = node.parent
    return node


def _widen(piece: Fragment, host: Node, start: int, end: int) -> Fragment:
    """Take in the inline elements below the host that hold nothing but this unit."""
    node = piece.parent
    while node != host and node.parent and start <= node.start and node.end <= end:
        if node.parent.name in WITHOUT_PHRASES:
            break
        if node.name in INLINE:
            piece = Fragment(node.xml_start, node.xml_end, node.parent)
        elif node.name not in READINGS:
            break
        node = node.parent
    return piece
