"""What the best parse of a form tells the models that weigh it."""

from typing import NamedTuple

import numpy as np

from normalizer.grammar.automaton import (
    NO_PARSE,
    Automaton,
    Parses,
    Stack,
    parse_word,
    room_for_parses,
)
from normalizer.kernels import kernel, routine
from normalizer.numeric.sequences import SPACE, Array, Sequences, mix, string_at

NO_LEMMA, NOT_IN_LEMMA = -1, -2
"""An arc that leaves the lemma as it is, and a prefix that is no part of it."""

ANALYSIS_NAMES = ("analysed", "analysis.score", "analysis.ending_score", "analysis.morphs")
"""Whether a form has a parse, ln P of the best one and of its inflection, and its length."""
ANALYSED, _SCORE, _ENDING_SCORE, _MORPHS = range(4)


class Grammar(NamedTuple):
    """An analyser as kernels read it."""

    automaton: Automaton
    lemma: Array
    tag: Array
    tag_digests: Array
    hyphen: int
    least_cost: Array
    """For each node, that of the cheapest morph that begins so."""


class Measures(NamedTuple):
    numbers: Array
    """[form, measure]. A form of several words is as good as its worst."""
    tag: Array
    """Hashes that are equal for forms whose last words are inflected alike; 0 for no parse."""
    analysis: Array
    """Hashes that are equal for variants, such as *őt* and *őtet*; 0 for no parse."""


class Parser(NamedTuple):
    """Room to parse one word in."""

    stack: Stack
    parses: Parses


def unmeasured(forms: int) -> Measures:
    numbers = np.zeros((forms, len(ANALYSIS_NAMES)), np.float32)
    return Measures(numbers, np.zeros(forms, np.int64), np.zeros(forms, np.int64))


def new_parser() -> Parser:
    return Parser(*room_for_parses(1))


@routine
def measure_form(grammar: Grammar, form: Array, parser: Parser, into: Measures, index: int) -> None:
    parses, numbers, start, analysis, tag = parser.parses, into.numbers[index], 0, 0, 0
    numbers[ANALYSED], numbers[_SCORE], numbers[_ENDING_SCORE], numbers[_MORPHS] = 1, 0, 0, 0
    for end in range(len(form) + 1):
        if end < len(form) and (not end or form[end] not in (SPACE, grammar.hyphen)):
            continue
        parse_word(grammar.automaton, form[start:end], parser.stack, parses, 0)
        morphs, tag, endings, prefixes = parses.morphs[0, 0], 0, 0.0, 0
        for morph in range(morphs):
            arc = parses.arcs[0, 0, morph]
            tag += grammar.tag_digests[grammar.tag[arc]]
            if grammar.lemma[arc] == NO_LEMMA:
                endings += grammar.automaton.cost[arc]
                prefixes = mix(prefixes, arc)
            else:
                analysis, prefixes = mix(analysis + prefixes, grammar.lemma[arc]), 0
        analysis = mix(analysis, tag)
        numbers[ANALYSED] = min(numbers[ANALYSED], morphs)
        numbers[_SCORE] = min(numbers[_SCORE], -parses.cost[0, 0])
        numbers[_ENDING_SCORE] = min(numbers[_ENDING_SCORE], -endings if morphs else -NO_PARSE / 2)
        numbers[_MORPHS] = max(numbers[_MORPHS], morphs)
        start = end + (end < len(form) and form[end] == SPACE)
    into.tag[index], into.analysis[index] = tag, analysis if numbers[ANALYSED] else 0


@kernel
def measure_forms(grammar: Grammar, forms: Sequences, parser: Parser, into: Measures) -> None:
    for index in range(len(into.tag)):
        measure_form(grammar, string_at(forms, index), parser, into, index)
