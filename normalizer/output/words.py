"""Giving units the lemmas and tags of their normalized words."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
from msgspec.structs import replace

from normalizer.context.tagging import Tagging, list_readings
from normalizer.grammar.analyser import Analyser
from normalizer.numeric.sequences import Alphabet
from normalizer.results import AnalysedWord, Unit
from normalizer.text.keys import modern_key
from normalizer.text.marks import BLANK_LINE
from normalizer.text.numerals import is_roman_numeral
from normalizer.text.tokens import MAX_WORD_LENGTH

_LETTERS = re.compile(r"-?[^\W\d_](?:.*[^\W_])?")
_FOREIGN = "X|Foreign=Yes"


def with_words(
    tagging: Tagging,
    analyser: Analyser,
    alphabet: Alphabet,
    units: Sequence[Unit],
    text: str,
    offset: int = 0,
) -> list[Unit]:
    """`text` is what the units point into, from `offset` on. A blank line ends the context."""
    forms = [unit.normalized.split() for unit in units]
    numbers: dict[tuple[str, str], int] = {}

    @cache
    def number_of(form: str, kind: str, foreign: bool) -> int:
        return numbers.setdefault(_key_and_tag(form, kind, foreign), len(numbers))

    placed = [
        (number_of(form, unit.kind, unit.foreign), unit.start)
        for unit, some in zip(units, forms, strict=True)
        for form in some
    ]
    if not placed:
        return [replace(unit, words=()) for unit in units]
    words, starts = np.array(placed).T
    within = units[0].start - offset, units[-1].start - offset
    blank = [found.start() for found in BLANK_LINE.finditer(text, *within)]
    follows = np.diff(np.searchsorted(blank, starts - offset), prepend=-1) == 0
    readings = list_readings(analyser, tagging.guesser, alphabet, list(numbers))
    chosen = iter(tagging.choose(readings, words, follows).tolist())

    @cache
    def word(form: str, reading: int) -> AnalysedWord:
        lemma, (upos, _, feats) = readings.lemma[reading], readings.tag[reading].partition("|")
        return AnalysedWord(form, lemma.title() if upos == "PROPN" else lemma, upos, feats)

    return [
        replace(unit, words=tuple(map(word, some, chosen, strict=False)))
        for unit, some in zip(units, forms, strict=True)
    ]


def _key_and_tag(form: str, kind: str, foreign: bool) -> tuple[str, str]:
    """The tag is empty if it takes the analyser to tell."""
    if foreign:
        return form, _FOREIGN
    if form[0].isdigit() or (kind == "verbatim" and is_roman_numeral(form)):
        return form, "NUM"
    if not (letters := _LETTERS.search(form)):
        return form, "X" if kind == "verbatim" else "PUNCT"
    if kind != "word" or len(letters[0]) > MAX_WORD_LENGTH:
        return form, "X"
    return modern_key(letters[0]), ""
