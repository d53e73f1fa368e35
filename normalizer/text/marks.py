"""The characters that transcriptions use, and the grammar of a written word.

The editorial marks are the Old Hungarian Corpus's: `@@` is a line break, `==` a place where the
scribe wrote two words as one, and `§§` separates alternative translations.
"""

import re

import regex

OPENING = "[{<("
CLOSING = "]}>)"
HYPHENS = "-‐‑"
_OLD_HYPHENS = "¬⸗⹀⸚゠"
BREAK_SIGNS = HYPHENS + _OLD_HYPHENS + "=\u00ad"
"""A word that ends a line with one of these goes on in the next line."""

LINE_END = regex.compile(r"\r\n?+|\n")
BLANK_LINE = regex.compile(rf"(?:{LINE_END.pattern})[^\S\r\n]*+[\r\n]|\u2029")
LETTER = regex.compile(r"[[\p{L}\p{Co}⁊]--[ʼˊ]]", regex.V1)
"""A word needs one of these. Private-use characters are MUFI letters."""

_INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
_DOTS = "·\u0387"  # Canonically equivalent, so NFC turns the second into the first.
_ANY_BRACKET = regex.escape(OPENING + CLOSING)
_UNSTRUCK = r"(?!\p{M}{0,8}\u0338)"  # NFD writes ≠ and ≮ as = and <, with this stroke.
BRACKET = regex.compile(rf"[{_ANY_BRACKET}]{_UNSTRUCK}")
_SPACE = r"\s\x1c-\x1f"  # What `str.isspace` takes for whitespace.
_IN_WORD = r"\p{L}\p{M}\p{N}\p{Co}⁊'´"
_PAD = r"[^\S\r\n]*+"

# Every repetition that can fail after consuming input is bounded, which keeps scanning linear.
_MARK_SIGN = rf"(?:@|={_UNSTRUCK})"
# A single = or @ is a sign of the text, except for the corpus's slip of one @ between letters.
_SLIP = r"(?<=\p{L}\p{M}{0,4})@(?=\p{L})(?![\w-]{1,60}+\.\w)"
_MARK = rf"(?:(?:(?:-{{1,2}}+|{_MARK_SIGN}){_MARK_SIGN}|{_SLIP})(?:-|{_MARK_SIGN}){{0,8}}+)"
_SIGN = rf"(?:[{BREAK_SIGNS}]{_UNSTRUCK})"
# Printers repeat the quotation marks on each line of a quotation, even inside a broken word.
_QUOTE = rf'(?:(?:[„“”"»«‚‘›‹]|,,){_PAD})?+'
_BEFORE_BREAK = rf"(?:{_SIGN}(?:@@)?| ¬){_PAD}{_QUOTE}"
_LINE_BREAK = (
    rf"(?:{_BEFORE_BREAK}(?:{LINE_END.pattern}){_PAD}{_QUOTE}{_SIGN}?"
    rf"|{_SIGN}{_QUOTE}@@(?![-@]|={_UNSTRUCK}){_QUOTE}[{_OLD_HYPHENS}]?)"
)
LINE_BREAK = regex.compile(_LINE_BREAK)
"""What stands between the two parts of a word that is broken at a line end."""
_BROKEN_END = regex.compile(rf"(?<=[^\s=-]){_BEFORE_BREAK}\Z")
# A single full stop before the closing bracket is punctuation, not a lost letter.
_GROUP = "|".join(
    rf"\{opening}[-{_IN_WORD}.…{_DOTS}@]{{1,100}}+(?<![\p{{L}}\p{{M}}]\.)\{closing}"
    for opening, closing in zip(OPENING, CLOSING, strict=True)
)
_PIECE = rf"(?:[{_IN_WORD}]++|{_GROUP})++"
_JOINER = (
    rf"(?:{_LINE_BREAK}(?!\p{{N}})|{_MARK}(?!\p{{N}})|[{HYPHENS}{_OLD_HYPHENS}’{_INVISIBLE}]"
    rf"|-?(?!{_GROUP}){BRACKET.pattern}|(?<=\d)[.,:](?=\d))"
)
# The corpus abbreviates to one or two letters; after a longer word the dot is punctuation.
_ABBREVIATION = rf"(?:\p{{L}}\p{{M}}{{0,4}}+){{1,2}}+[{_DOTS}](?![{_IN_WORD}])"
# After a longer word, ’ closes a quotation. With one letter it marks an elision: ’s, a’.
_ELISION = rf"(?:(?<![{_IN_WORD}])’\p{{L}}\p{{M}}*+|(?<![‘‚’])\p{{L}}\p{{M}}*+’)(?![{_IN_WORD}’])"
_WORD = (
    rf"{_MARK}?(?:{_ABBREVIATION}|{_ELISION}|{_PIECE}(?:{_JOINER}{_PIECE})*+)(?:{_MARK}|\u00ad)?"
)

_COMMON_LETTERS = "a-zA-Z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02af\u1e00-\u1eff\ua75b"
_ACCENTS = "\u0300-\u036f"
# Spelled out in ranges for `re`, whose calls cost a third of those of `regex`.
PLAIN_WORD = re.compile(
    rf"(?![ivxlcdmjIVXLCDMJ]++(?![{_COMMON_LETTERS}{_ACCENTS}]))"
    rf"[{_COMMON_LETTERS}][{_COMMON_LETTERS}{_ACCENTS}'ʼˊ]{{0,24}}+"
)
"""The common case: Latin letters that are their own reading, and cannot be a Roman numeral."""

TOKEN = regex.compile(
    rf"(?P<plain>{PLAIN_WORD.pattern}(?=\s(?!¬)|[,.:;/?!]|\Z))"
    rf"|(?P<marked>{_WORD})"
    rf"|§§|{BRACKET.pattern}"
    rf"|(?:(?!{_MARK}[{_IN_WORD}]|{_ELISION}|§§|{BRACKET.pattern})[^{_SPACE}{_IN_WORD}]\p{{M}}*+)++"
    rf"|[^{_SPACE}]"
)

GAP = regex.compile(
    rf"[{regex.escape(OPENING)}](?:[.…{_DOTS} ]++|-{{2,}}+)[{regex.escape(CLOSING)}]"
)
"""Letters that the manuscript has lost."""
GAP_SIGN = "[...]"

_VANISHING = regex.compile(rf"{_LINE_BREAK}|{_MARK}|[{_OLD_HYPHENS}{_INVISIBLE}]|{BRACKET.pattern}")
_ANY_BREAK = regex.compile(rf"{_LINE_BREAK}|-?@@-?|\u00ad")
_VARIANTS = str.maketrans({"’": "'", "‐": "-", "‑": "-", "\u0387": "·"})


def strip_marks(written: str) -> str:
    """The letters of a word: no line breaks or brackets, and one space at each known split."""
    letters = _VANISHING.sub(lambda mark: " " if "==" in mark[0] else "", written)
    return " ".join(letters.translate(_VARIANTS).split())


def unbroken(written: str) -> str:
    """A word as it would be written on one line, with all its other marks."""
    return written if written.isalpha() else " ".join(_ANY_BREAK.sub("", written).split())


def ends_in_broken_word(line: str) -> bool:
    return not line[-1:].isalpha() and bool(_BROKEN_END.search(line[-16:]))
