"""Which characters of a text stand inside editorial brackets, and what those mean."""

from collections.abc import Iterator
from functools import lru_cache

from normalizer.options import bracket_meanings
from normalizer.text.marks import BLANK_LINE, BRACKET, CLOSING, OPENING

MAX_PASSAGE_LENGTH = 500
"""Brackets further apart than this many characters are not taken for a pair."""

UNDECIDED, RESTORED, DELETED = 1, 2, 4
"""The bits of a character's flag. One within nested brackets has the bits of them all."""

_BITS = {"undecided": UNDECIDED, "restored": RESTORED, "deleted": DELETED}
_WITH_BIT = {bit: bytes(flag | bit for flag in range(256)) for bit in _BITS.values()}


@lru_cache(256)
def bracket_bits(brackets: str) -> dict[str, int]:
    """The bit of each opening and closing bracket, under the `brackets` option."""
    meanings = bracket_meanings(brackets).items()
    return {sign: _BITS[meaning] for pair, meaning in meanings for sign in pair}


def bracket_pairs(text: str) -> Iterator[tuple[int, int]]:
    """The span of each pair of brackets, inner ones first."""
    if not any(sign in text for sign in CLOSING):
        return
    waiting: dict[str, list[int]] = {closing: [] for closing in CLOSING}
    for bracket in BRACKET.finditer(text):
        sign, position = bracket[0], bracket.start()
        if sign in OPENING:
            waiting[CLOSING[OPENING.index(sign)]].append(position)
        elif waiting[sign]:
            start, end = waiting[sign].pop(), position + 1
            if end - start <= MAX_PASSAGE_LENGTH and not BLANK_LINE.search(text[start:end]):
                yield start, end


def bracketed(text: str, brackets: str = "undecided") -> bytearray | None:
    """One flag per character, set from each opening bracket to its partner; None if none is.

    A pair with spaces on the inside, `( so )`, is the printer's punctuation and encloses nothing.
    """
    inside, bits = None, bracket_bits(brackets)
    for start, end in bracket_pairs(text):
        if end - start > 2 and not (text[start + 1].isspace() and text[end - 2].isspace()):
            inside = inside or bytearray(len(text))
            inside[start:end] = inside[start:end].translate(_WITH_BIT[bits[text[start]]])
    return inside
