"""Telling Roman numerals from words that happen to be spelled with the same letters."""

import re

# Scribes write up to four of a sign, and a final `i` as `j`.
_NUMERAL = re.compile(r"m{0,4}(cm|cd|d?c{0,4})(xc|xl|l?x{0,4})(ix|iv|v?(i{1,4}|i{0,3}j)?)")

# Well-formed numerals that read as a syllable, with `v` and `j` as vowels.
_SYLLABLE = re.compile(r"[mdclvij]|m(v|[ij]|i[ijvx]|v[ij])|d(v|[ij]|i[ijvx])|[lcv](i|j|ij)|liv")


def is_roman_numeral(letters: str) -> bool:
    """True for `xxiiii`, `Lvi` and `VI`; false for `mi`, `MI`, `vi` and `di`."""
    lower = letters.lower()
    if not lower or not _NUMERAL.fullmatch(lower):
        return False
    if letters.isupper() and len(letters) > 1 and lower[0] not in "md":
        return True
    return not _SYLLABLE.fullmatch(lower)
