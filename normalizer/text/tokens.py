"""A lossless tokenizer: every character but whitespace lies in exactly one token."""

import unicodedata
from collections.abc import Sequence

import regex
from msgspec import Struct
from msgspec.structs import replace

from normalizer.options import Brackets
from normalizer.results import Kind
from normalizer.text import marks
from normalizer.text.brackets import bracketed
from normalizer.text.numerals import is_roman_numeral

MAX_WORD_LENGTH = 100
"""A longer word, counted in decomposed code points, passes through unchanged."""

_LATIN = regex.compile(r"[\p{Latin}\p{Co}⁊]")
_EDITORIAL = regex.compile(rf"\p{{N}}|§§|@@|==|{marks.GAP.pattern}")
_LOST_LETTERS = regex.compile(r"(?<=[\[{<(])[.…·]++|[.…]++(?=[\]}>)])")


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


def tokenize(
    text: str, *, brackets: Brackets = "undecided", alphabet: frozenset[str] = frozenset()
) -> list[Token]:
    """Cut running text. A word in a script other than Latin is verbatim, unless most of its
    letters (lowercased, without accents) are in `alphabet`."""
    reader = _Reader(text, brackets, alphabet)
    inside = reader.inside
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
            kind, readings, undecided = reader.read(start, end)
            continues = joinable = kind == "word" and not undecided and readings != ("",)
            if continues and "=" in (written := match[0]):
                continues = "=" not in written[:2]
                joinable = not written.rstrip("-@").endswith("=")
            token = Token(start, end, kind, readings, joinable, after_break, undecided)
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
    brackets: Brackets = "undecided",
    alphabet: frozenset[str] = frozenset(),
) -> list[Token]:
    """One token for each unit that is not blank, with offsets into `"\\n".join(units)`."""
    reader = _Reader("\n".join(units), brackets, alphabet)
    inside = reader.inside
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
            kind, readings, undecided = reader.read(first, last)
            tokens.append(Token(first, last, kind, readings, False, after_break, undecided))
            after_break = False
        else:
            after_break = True
        start = end + 1
    return tokens


_Meaning = tuple[Kind, tuple[str, ...], bool]
"""A token's `kind`, `readings` and `undecided`."""


class _Reader:
    """Reads the tokens of one text that are more than plain letters."""

    def __init__(self, text: str, brackets: Brackets, alphabet: frozenset[str]) -> None:
        self.text = text
        self.brackets = brackets
        self.alphabet = alphabet
        self.inside = bracketed(text)
        self._known: dict[str, _Meaning] = {}

    def read(self, start: int, end: int) -> _Meaning:
        written = self.text[start:end]
        if self.inside and 1 in (flags := self.inside[start:end]):
            return self._interpret(written, flags)
        if written not in self._known:  # Most are the same few punctuation marks.
            self._known[written] = self._interpret(written, bytearray())
        return self._known[written]

    def _interpret(self, written: str, flags: bytearray) -> _Meaning:
        """`flags` marks the characters that stand within brackets."""
        if not marks.LETTER.search(written):
            if self.brackets != "undecided" and any(flags) and marks.BRACKET.fullmatch(written):
                return "word", ("",), False
            return "verbatim" if _EDITORIAL.search(written) else "punctuation", (), False
        if len(written) > 4 * MAX_WORD_LENGTH:
            return "verbatim", (), False
        if 1 not in flags:
            letters = marks.strip_marks(written)
            if not self._is_word(letters):
                return "verbatim", (), False
            unpaired = self.brackets == "undecided" and bool(marks.BRACKET.search(written))
            return "word", (letters,), unpaired

        restored = marks.strip_marks(_LOST_LETTERS.sub("", written))
        outside = "".join(sign for sign, flag in zip(written, flags, strict=True) if not flag)
        deleted = marks.strip_marks(outside).strip("-") if marks.LETTER.search(outside) else ""
        if self.brackets == "deleted" and not deleted:
            return "word", ("",), False
        undecided = self.brackets == "undecided"
        if not self._is_word(restored) or (
            undecided and not deleted and marks.BRACKET.search(written)
        ):
            return "verbatim", (), undecided
        if undecided and deleted and deleted != restored:
            return "word", (restored, deleted), True
        return "word", (deleted if self.brackets == "deleted" else restored,), undecided

    def _is_word(self, letters: str) -> bool:
        decomposed = unicodedata.normalize("NFD", letters)
        if len(decomposed) > MAX_WORD_LENGTH or letters[0].isdigit() or is_roman_numeral(letters):
            return False
        if _LATIN.search(letters):
            return True
        known = [letter in self.alphabet for letter in marks.LETTER.findall(decomposed.lower())]
        return 2 * sum(known) > len(known)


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
