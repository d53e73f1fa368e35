"""Which characters of a text stand inside editorial brackets."""

from normalizer.text.marks import BLANK_LINE, BRACKET, CLOSING, OPENING

MAX_PASSAGE_LENGTH = 500
"""Brackets further apart than this many characters are not taken for a pair."""


def bracketed(text: str) -> bytearray | None:
    """One flag per character, set from each opening bracket to its partner; None if none is.

    A pair with spaces on the inside, `( so )`, is the printer's punctuation and encloses nothing.
    """
    if not any(sign in text for sign in CLOSING):
        return None
    inside = None
    waiting: dict[str, list[int]] = {closing: [] for closing in CLOSING}
    for bracket in BRACKET.finditer(text):
        sign, position = bracket[0], bracket.start()
        if sign in OPENING:
            waiting[CLOSING[OPENING.index(sign)]].append(position)
        elif waiting[sign]:
            start, end = waiting[sign].pop(), position + 1
            if end - start <= MAX_PASSAGE_LENGTH and _is_editorial(text[start:end]):
                inside = inside or bytearray(len(text))
                inside[start:end] = b"\1" * (end - start)
    return inside


def _is_editorial(passage: str) -> bool:
    spaced = passage[1].isspace() and passage[-2].isspace()
    return len(passage) > 2 and not spaced and not BLANK_LINE.search(passage)
