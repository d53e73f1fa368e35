"""Dividing an edition into sentences, for the formats that need them."""

from collections.abc import Iterator

from msgspec import Struct

from normalizer.formats.document import Place
from normalizer.formats.edition import Edition
from normalizer.formats.treebank import Treebank
from normalizer.results import Unit
from normalizer.text.brackets import bracket_pairs
from normalizer.text.marks import OPENING

_LONG_SENTENCE = 100
"""Some codices have no punctuation, so a sentence of this many units ends with its line."""
_OPENS = OPENING + "„‚"


class SentenceUnit(Struct, frozen=True, gc=False):
    place: Place
    unit: Unit
    space_after: bool


def sentences(edition: Edition) -> Iterator[list[SentenceUnit]]:
    """Those of a CoNLL-U source are kept as given."""
    document = edition.document
    if isinstance(document.markup, Treebank):
        return _given(edition, document.markup)
    return _found(edition)


def running_text(words: list[SentenceUnit], forms: list[str]) -> str:
    """The words' forms, spaced as the words are."""
    spaced = (form + " " * word.space_after for word, form in zip(words, forms, strict=True))
    return " ".join("".join(spaced).split())


def normalized_text(edition: Edition, words: list[SentenceUnit]) -> str:
    units = edition.spaced(word.unit for word in words)
    return running_text(words, [unit.normalized for unit in units])


def _given(edition: Edition, treebank: Treebank) -> Iterator[list[SentenceUnit]]:
    """Each token is a place. The workbench may have joined or split some."""
    places = edition.by_place()
    for rows in treebank.sentences:
        yield [
            SentenceUnit(place, unit, treebank.misc(row).get("SpaceAfter") != "No")
            for row, (place, units) in zip(rows, places, strict=False)
            for unit in units
        ]


def _found(edition: Edition) -> Iterator[list[SentenceUnit]]:
    text = edition.document.text
    enclosed = bytearray(len(text) + 1)
    for start, end in bracket_pairs(text):
        enclosed[start + 1 : end] = b"\1" * (end - start - 1)
    sentence: list[SentenceUnit] = []
    end = 0
    stopped = was_enclosed = is_long = False
    for place, units in edition.by_place():
        for unit in units:
            touches_next = bool(text[unit.end : unit.end + 1].strip())
            may_start = unit.kind != "punctuation" or touches_next or unit.original in _OPENS
            # A full stop within brackets ends only their sentence, unless a capital follows them.
            is_after_stop = stopped and not (was_enclosed and unit.original[0].islower())
            starts = (is_long or (is_after_stop and may_start and unit.start > end)) and (
                not enclosed[unit.start]
            )
            if sentence and (starts or text.count("\n", end, unit.start) > 1):
                yield sentence
                sentence, stopped = [], False
            is_long = False
            if unit.kind != "punctuation":
                stopped = False
            elif sentence and _is_stop(unit, sentence[-1].unit):
                stopped, was_enclosed = True, bool(enclosed[unit.start])
            sentence.append(SentenceUnit(place, unit, not touches_next))
            end = unit.end
        is_long = len(sentence) >= _LONG_SENTENCE
    if sentence:
        yield sentence


def _is_stop(unit: Unit, previous: Unit) -> bool:
    """A full stop after a number makes it an ordinal, and after a capital an initial."""
    if unit.original[0] == "." and not unit.original.strip(".,;:"):
        written = previous.original
        is_numeral = previous.kind == "verbatim" and written[-1].isalnum()
        if is_numeral or (len(written) == 1 and written.isupper()):
            return False
    return any(sign in unit.original for sign in ".!?") and unit.original[-1] not in ",;"
