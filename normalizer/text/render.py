"""Putting normalized units back into the layout of their text."""

import re
from collections.abc import Iterable

from normalizer.results import Unit

_LINE_START = re.compile(r"(?:\r\n?|\n)[^\S\r\n]*")


def render(text: str, units: Iterable[Unit]) -> str:
    """`text` with each unit replaced by its normalization, in as many lines.

    A word that runs over a line end is written whole on its first line, with any punctuation that
    touches it; the line end then takes the place of the next space.
    """
    pieces: list[str] = []
    position = 0
    line_ends = ""
    for unit in units:
        between = text[position : unit.start]
        if line_ends and between:
            between, line_ends = line_ends + between.removeprefix(" "), ""
        pieces += (between, unit.normalized)
        position = unit.end
        if "\n" in unit.original or "\r" in unit.original:
            kept = len(_LINE_START.findall(unit.normalized))
            line_ends += "".join(_LINE_START.findall(unit.original)[kept:])
    pieces += (line_ends, text[position:])
    return "".join(pieces)
