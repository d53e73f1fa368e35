"""A lossless tokenizer: every character but whitespace lies in exactly one token."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import regex
from msgspec import Struct
from msgspec.structs import replace

from normalizer.results import Kind
from normalizer.text import marks
from normalizer.text.brackets import DELETED, UNDECIDED, bracket_bits, bracketed
from normalizer.text.numerals import is_roman_numeral

MAX_WORD_LENGTH = 100
"""A longer word, counted in decomposed code points, passes through unchanged."""

_LATIN = regex.compile(r"[\p{Latin}\p{Co}⁊]")
_EDITORIAL = regex.compile(rf"\p{{N}}|§§|@@|==|{marks.GAP.pattern}")
_LOST_LETTERS = regex.compile(rf"{marks.GAP.pattern}|(?<=[\[{{<(])[.…·]++|[.…]++(?=[\]}}>)])")


class Token(Struct, frozen=True, gc=False):
    """A word, a punctuation mark, or something that passes through unchanged."""

    start: int
    end: int
    kind: Kind
    readings: tuple[str, ...]
    """A word's letters without editorial marks: one reading, or two (with and without the
    bracketed letters) while brackets are undecided. `("",)` is a deleted word."""
    joinable: bool
    """This word and the next may be one modern word."""
    after_break: bool
    """The first token, or the first after a blank line."""
    undecided: bool
    """The token has, or stands within, brackets whose meaning was not given."""
    gaps: tuple[str, str] | None = None
    """If the word has lost letters: the signs of those before it and after it, either of which
    may be empty."""


def tokenize(
    text: str, *, brackets: str = "undecided", alphabet: frozenset[str] = frozenset()
) -> list[Token]:
    """Cut running text. A word in a script other than Latin is verbatim, unless most of its
    letters (lowercased, without accents) are in `alphabet`."""
    interpreter = _Interpreter(text, brackets, alphabet)
    inside = interpreter.inside
    tokens: list[Token] = []
    previous_end = 0
    # Whether a word is joinable depends on the next token, so a plain word is built as joinable,
    # which it usually is, and corrected afterwards.
    for match in marks.TOKEN.finditer(text):
        start, end = match.span()
        after_break = not tokens or (
            start - previous_end > 1 and bool(marks.BLANK_LINE.search(text, previous_end, start))
        )
        if match.lastindex == 1 and not (inside and inside[start]):
            token = Token(start, end, "word", (match[0],), True, after_break, False)
            continues = True
        else:
            kind, readings, undecided, gaps = interpreter.read(start, end)
            continues = joinable = kind == "word" and not (undecided or gaps or readings == ("",))
            if continues and "=" in (written := match[0]):
                continues = "=" not in written[:2]
                joinable = not written.rstrip("-@").endswith("=")
            token = Token(start, end, kind, readings, joinable, after_break, undecided, gaps)
        if (after_break or not continues or start == previous_end) and tokens:
            _end_run(tokens)
        tokens.append(token)
        previous_end = end
    if tokens:
        _end_run(tokens)
    return _absorb_brackets(text, tokens) if inside and brackets != "undecided" else tokens


def tokenize_units(
    units: Sequence[str],
    *,
    brackets: str = "undecided",
    alphabet: frozenset[str] = frozenset(),
) -> list[Token]:
    """One token for each unit that is not blank, with offsets into `"\\n".join(units)`."""
    interpreter = _Interpreter("\n".join(units), brackets, alphabet)
    inside = interpreter.inside
    is_plain = marks.PLAIN_WORD.fullmatch
    tokens = []
    start = 0
    after_break = True
    for unit in units:
        end = start + len(unit)
        if is_plain(unit) and not (inside and inside[start]):
            tokens.append(Token(start, end, "word", (unit,), False, after_break, False))
            after_break = False
        elif stripped := unit.strip():
            first = end - len(unit.lstrip())
            last = first + len(stripped)
            kind, readings, undecided, gaps = interpreter.read(first, last)
            tokens.append(Token(first, last, kind, readings, False, after_break, undecided, gaps))
            after_break = False
        else:
            after_break = True
        start = end + 1
    return tokens


class _Meaning(NamedTuple):
    """The fields of a `Token` that its own characters decide."""

    kind: Kind
    readings: tuple[str, ...] = ()
    undecided: bool = False
    gaps: tuple[str, str] | None = None


class _Interpreter:
    """Reads the tokens of one text that are more than plain letters."""

    def __init__(self, text: str, brackets: str, alphabet: frozenset[str]) -> None:
        self.text = text
        self.alphabet = alphabet
        self.inside = bracketed(text, brackets)
        self._bits = bracket_bits(brackets)
        self._known: dict[str, _Meaning] = {}

    def read(self, start: int, end: int) -> _Meaning:
        written = self.text[start:end]
        if self.inside and any(flags := self.inside[start:end]):
            return self._interpret(written, flags)
        if written not in self._known:  # Most are the same few punctuation marks.
            self._known[written] = self._interpret(written, bytearray())
        return self._known[written]

    def _interpret(self, written: str, flags: bytearray) -> _Meaning:
        """`flags` is empty unless some of the characters stand within brackets."""
        if not marks.LETTER.search(written):
            if flags and self._bits.get(written, UNDECIDED) != UNDECIDED:
                return _Meaning("word", ("",))
            return _Meaning("verbatim" if _EDITORIAL.search(written) else "punctuation")
        if len(written) > 4 * MAX_WORD_LENGTH:
            return _Meaning("verbatim")
        has_undecided_bracket = UNDECIDED in map(self._bits.get, marks.BRACKET.findall(written))
        if not flags:
            letters = marks.strip_marks(written)
            if not self._is_word(letters):
                return _Meaning("verbatim")
            return _Meaning("word", (letters,), has_undecided_bracket)

        longer = _reading_without(DELETED, written, flags)
        if not longer:
            return _Meaning("word", ("",))
        shorter = _reading_without(DELETED | UNDECIDED, written, flags)
        undecided = any(flag & (UNDECIDED | DELETED) == UNDECIDED for flag in flags)
        if not self._is_word(longer) or (not shorter and has_undecided_bracket):
            return _Meaning("verbatim", (), undecided)
        readings = (longer, shorter) if shorter and shorter != longer else (longer,)
        return _Meaning("word", readings, undecided, _gaps(written))

    def _is_word(self, letters: str) -> bool:
        decomposed = unicodedata.normalize("NFD", letters)
        if len(decomposed) > MAX_WORD_LENGTH or letters[0].isdigit() or is_roman_numeral(letters):
            return False
        if _LATIN.search(letters):
            return True
        known = [letter in self.alphabet for letter in marks.LETTER.findall(decomposed.lower())]
        return 2 * sum(known) > len(known)


def _reading_without(bits: int, written: str, flags: bytearray) -> str:
    """The letters that do not stand within brackets of these meanings, if there are any."""
    kept = "".join(sign for sign, flag in zip(written, flags, strict=True) if not flag & bits)
    if not marks.LETTER.search(kept):
        return ""
    letters = marks.strip_marks(_LOST_LETTERS.sub("", kept))
    return letters if kept == written else letters.strip("-")


def _gaps(written: str) -> tuple[str, str] | None:
    lost = list(_LOST_LETTERS.finditer(written))
    if not lost:
        return None

    def sign(gap: regex.Match[str], beyond: str) -> str:
        if marks.LETTER.search(beyond):
            return ""
        return str(gap[0]) if marks.GAP.fullmatch(gap[0]) else marks.GAP_SIGN

    return sign(lost[0], written[: lost[0].start()]), sign(lost[-1], written[lost[-1].end() :])


def _end_run(tokens: list[Token]) -> None:
    if tokens[-1].joinable:
        tokens[-1] = replace(tokens[-1], joinable=False)


def _absorb_brackets(text: str, tokens: list[Token]) -> list[Token]:
    """Move the brackets around a passage of several words into the words that they touch."""
    merged: list[Token] = []
    for token in tokens:
        last = merged[-1] if merged else None
        if last and last.end == token.start and last.kind == token.kind == "word":
            if marks.BRACKET.fullmatch(text, token.start, token.end):
                merged[-1] = replace(last, end=token.end)
                continue
            if marks.BRACKET.fullmatch(text, last.start, last.end):
                merged[-1] = replace(token, start=last.start, after_break=last.after_break)
                continue
        merged.append(token)
    return merged
