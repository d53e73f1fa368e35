"""Statistical morphology: a word is an optional first member, a stem and an ending.

Stems fall into classes by the endings that they take, so a stem seen with a few endings is
known with all those of its class. `training.paradigms` learns them from unanalysed words.
"""

from typing import NamedTuple

import numpy as np

from normalizer.kernels import inlined, kernel, routine
from normalizer.numeric.sequences import SPACE, Array, Sequences, string_at
from normalizer.numeric.shapes import expect, within
from normalizer.numeric.trie import ABSENT, ROOT, Trie, child, descend
from normalizer.source.lexicon import LOG_STEP, Lexicon

LONGEST_ENDING = 8
SHORTEST_STEM = 2

STARTS_MORPH, CAPITAL = 1, 2
"""Flags on the letters of a form."""

_PLAUSIBLE_ENDING = -7.0
"""An ending less likely than this for its stem's class does not make a word known."""
_NO_ANALYSIS = -14.0
_COMPOUND_COST = 9.0

ATTESTED, MODERN, KNOWN, INFLECTED, STEM, ENDING, ENDING_LENGTH, COMPOUND, LISTED_SHARE = range(9)
"""What is measured of a form. The first two are frequencies, the others are morphology."""
MEASURE_NAMES = (
    *("attested", "modern", "known", "inflected", "stem", "ending", "ending_length", "compound"),
    "listed_share",
)
MEASURES = len(MEASURE_NAMES)


class Morphology(NamedTuple):
    endings: Trie
    """Holds the endings, read backwards."""
    ending_row: Array
    """Each node's row of `ending_score`, or ABSENT if it is only the tail of an ending."""
    ending_score: Array
    """[ending, class]: ln P(ending | class)."""
    stem_class: Array
    """The class of the stem that ends at each lexicon node."""
    stem_forms: Array
    """How many words have this lexicon node as their stem, quantized."""
    compounds: Array
    """How many words have this lexicon node as their first member, quantized; 0 if few."""

    def check(self) -> None:
        endings, classes = expect(self, "ending_score", np.float32, None, None).shape
        rows = expect(self, "ending_row", np.int32, len(self.endings.symbol))
        within(rows, "ending_row", endings, ABSENT)
        nodes = len(expect(self, "stem_class", np.uint8, None))
        within(self.stem_class, "stem_class", classes)
        expect(self, "stem_forms", np.uint8, nodes)
        expect(self, "compounds", np.uint8, nodes)


class _Parse(NamedTuple):
    word: int
    """The lexicon node of the whole, or ABSENT."""
    reached: int
    score: float
    stem: int
    cut: int
    ending: float


@inlined
def _parse(
    lexicon: Lexicon, morphology: Morphology, word: Array, start: int, rows: Array, path: Array
) -> _Parse:
    """The best stem and ending for `word[start:]`. Leaves the node after each letter in `path`."""
    best, stem, cut, best_ending = _NO_ANALYSIS, ABSENT, 0, _NO_ANALYSIS
    node, position = ROOT, start
    while position < len(word):
        node = child(lexicon.trie, node, word[position])
        if node == ABSENT:
            break
        path[position] = node
        position += 1
        left = len(word) - position
        if 0 < left <= LONGEST_ENDING and rows[left] != ABSENT and morphology.stem_forms[node]:
            ending = morphology.ending_score[rows[left], morphology.stem_class[node]]
            score = ending + LOG_STEP * morphology.stem_forms[node]
            if score > best:
                best, stem, cut, best_ending = score, node, position, ending
    if node != ABSENT and not lexicon.word_mass[node]:
        node = ABSENT
    return _Parse(node, position, best, stem, cut, best_ending)


@inlined
def _is_plausible(parse: _Parse) -> bool:
    return parse.word != ABSENT or parse.ending > _PLAUSIBLE_ENDING


@inlined
def _mark_stem(lexicon: Lexicon, parse: _Parse, flags: Array) -> None:
    """A listed word is shown whole unless its stem is a commoner word."""
    if parse.ending > _PLAUSIBLE_ENDING and (
        parse.word == ABSENT or lexicon.word_mass[parse.stem] >= lexicon.word_mass[parse.word]
    ):
        flags[parse.cut] |= STARTS_MORPH


@inlined
def _lower(least: Array, measure: int, value: float) -> None:
    least[measure] = min(least[measure], np.float32(value))


@routine
def _measure_word(
    lexicon: Lexicon,
    morphology: Morphology,
    word: Array,
    scratch: Array,
    least: Array,
    flags: Array,
) -> None:
    rows, path, inner_path = scratch[0], scratch[1], scratch[2]
    node = ROOT
    for length in range(1, LONGEST_ENDING + 1):
        if node != ABSENT:
            node = child(morphology.endings, node, word[-length]) if length < len(word) else ABSENT
        rows[length] = morphology.ending_row[node] if node != ABSENT else ABSENT
    whole = _parse(lexicon, morphology, word, 0, rows, path)

    compound, joint, tail = 2 * _NO_ANALYSIS, 0, whole
    for cut in range(1, min(whole.reached, len(word) - SHORTEST_STEM) + 1):
        productivity = morphology.compounds[path[cut - 1]]
        if productivity > 0:
            rest = _parse(lexicon, morphology, word, cut, rows, inner_path)
            score = rest.score
            if rest.word != ABSENT:
                score = max(score, 0.5 * LOG_STEP * lexicon.word_mass[rest.word])
            score += LOG_STEP * productivity - _COMPOUND_COST
            if score > compound:
                compound, joint, tail = score, cut, rest

    known = _is_plausible(whole)
    if known:
        _mark_stem(lexicon, whole, flags)
        named = whole.word if whole.word != ABSENT else whole.stem
        flags[0] |= CAPITAL * lexicon.is_name[named]
    elif joint and compound > _PLAUSIBLE_ENDING + 1 and _is_plausible(tail):
        known = True
        flags[joint] |= STARTS_MORPH
        _mark_stem(lexicon, tail, flags)

    listed, inflected = whole.word != ABSENT, whole.stem != ABSENT
    _lower(least, ATTESTED, LOG_STEP * lexicon.attested[whole.word] * listed)
    _lower(least, MODERN, LOG_STEP * lexicon.modern[whole.word] * listed)
    _lower(least, KNOWN, known)
    _lower(least, INFLECTED, whole.score)
    _lower(least, STEM, LOG_STEP * morphology.stem_forms[whole.stem] * inflected)
    _lower(least, ENDING, whole.ending)
    _lower(least, ENDING_LENGTH, (len(word) - whole.cut) * inflected)
    _lower(least, COMPOUND, compound)
    _lower(least, LISTED_SHARE, whole.reached / len(word))


@routine
def measure_form(
    lexicon: Lexicon,
    morphology: Morphology,
    form: Array,
    scratch: Array,
    measures: Array,
    flags: Array,
) -> None:
    """Fill `measures`, and set `flags` beside the letters. A form of several words is as good as
    its worst. `scratch` has three rows, each longer than the form and than any ending."""
    for measure in range(MEASURES):
        measures[measure] = 20 if len(form) else 0
    start = 0
    for end in range(len(form) + 1):
        if end == len(form) or form[end] == SPACE:
            if end > start:
                _measure_word(
                    lexicon, morphology, form[start:end], scratch, measures, flags[start:end]
                )
            start = end + 1


def scratch_for(longest_form: int) -> Array:
    return np.empty((3, longest_form + LONGEST_ENDING + 1), np.int32)


@kernel
def _measure_forms(
    lexicon: Lexicon, morphology: Morphology, forms: Sequences, scratch: Array
) -> Array:
    measures = np.empty((len(forms.starts) - 1, MEASURES), np.float32)
    flags = np.zeros(scratch.shape[1], np.uint8)
    for index in range(len(measures)):
        measure_form(lexicon, morphology, string_at(forms, index), scratch, measures[index], flags)
    return measures


def measure_forms(lexicon: Lexicon, morphology: Morphology, forms: Sequences) -> Array:
    return _measure_forms(
        lexicon, morphology, forms, scratch_for(int(forms.lengths.max(initial=0)))
    )


@kernel
def are_endings(morphology: Morphology, strings: Sequences) -> Array:
    found = np.zeros(len(strings.starts) - 1, np.bool_)
    for index in range(len(found)):
        node = descend(morphology.endings, ROOT, string_at(strings, index)[::-1])
        found[index] = node != ABSENT and node != ROOT and morphology.ending_row[node] != ABSENT
    return found
