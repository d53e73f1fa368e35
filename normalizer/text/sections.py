"""Cutting a long text into sections, which are normalized independently of each other.

The cuts depend on the text alone, so the result is the same however the work is shared out.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from math import ceil

from msgspec import Struct

from normalizer.text.brackets import MAX_PASSAGE_LENGTH, bracketed
from normalizer.text.marks import BLANK_LINE, LINE_END, ends_in_broken_word

SECTION_LENGTH = 200_000
"""The most characters in a section, unless the text offers no place to cut."""

_LEEWAY = SECTION_LENGTH // 20
"""How far a cut may move from the even division to reach a better place."""

_SPACE = re.compile(r"(?<!\s)\s++(?=[^¬])")


class Section(Struct, frozen=True):
    """Running text, or given units, that start `offset` characters into the whole."""

    content: str | tuple[str, ...]
    offset: int
    names: tuple[str, ...] = ()
    """The written words that the source marks as names."""


def sections(content: str | Sequence[str], names: tuple[str, ...] = ()) -> Iterator[Section]:
    """Near-equal parts of a text or of a list of units; always at least one."""
    if isinstance(content, str):
        for start, end in _spans(len(content), lambda near: _cut_text(content, near)):
            yield Section(content[start:end], start, names)
        return
    offsets = [0, *accumulate(len(unit) + 1 for unit in content)]
    for start, end in _spans(offsets[-1], lambda near: _cut_units(content, offsets, near)):
        yield Section(
            tuple(content[bisect_left(offsets, start) : bisect_left(offsets, end)]), start, names
        )


def _spans(length: int, cut: Callable[[int], int]) -> Iterator[tuple[int, int]]:
    count = 1 if length <= SECTION_LENGTH else ceil(length / (SECTION_LENGTH - 2 * _LEEWAY))
    start = 0
    for part in range(1, count):
        near = length * part // count
        if near - _LEEWAY > start and (end := cut(near)) < length:
            yield start, end
            start = end
        elif near - _LEEWAY > start:
            break
    yield start, length


def _cut_text(text: str, near: int) -> int:
    """The best place around `near`: after a blank line, else a line end, else a space."""
    margin = max(0, near - _LEEWAY - MAX_PASSAGE_LENGTH)
    inside = bracketed(text[margin : near + _LEEWAY + MAX_PASSAGE_LENGTH]) or b""
    places: list[tuple[int, int, int]] = []  # Rank, distance, offset.
    for space in _SPACE.finditer(text, near - _LEEWAY):
        start, end = space.span()
        if places and end > near + _LEEWAY:
            break
        if BLANK_LINE.search(space[0]):
            places.append((0, abs(end - near), end))
        elif not any(inside[start - margin : end - margin]):
            if not LINE_END.search(space[0]):
                places.append((2, abs(end - near), end))
            elif text[start - 1] != "@" and not ends_in_broken_word(text[start - 16 : start]):
                places.append((1, abs(end - near), end))
    return min(places)[2] if places else len(text)


def _cut_units(units: Sequence[str], offsets: list[int], near: int) -> int:
    """The offset of a unit around `near`, one after a break if possible."""
    first, last = bisect_left(offsets, near - _LEEWAY), bisect_left(offsets, near + _LEEWAY)
    best = min(
        range(first, min(last + 1, len(offsets))),
        key=lambda index: (bool(units[index - 1].strip()), abs(offsets[index] - near)),
    )
    return offsets[best]
