"""Giving each lemma the harmony and the inflection types that its forms in the word counts show."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from normalizer.grammar.automaton import NO_PARSE, parse
from normalizer.training.grammar.compiler import Compiler
from normalizer.training.grammar.table import Stem

_WORDS_AT_ONCE, _MOST_PARSES = 4096, 96
_SECOND_TYPE_SHARE = 0.3
"""A second type needs this much evidence of its own, against that which only the first has."""
_SECOND_TYPE_FORMS = 2
_BORROWED = 0.1
_DEPARTURE = 2.0
"""The evidence by which an unusual type or harmony must beat the usual one."""


class Lemma(NamedTuple):
    text: str
    upos: str


class Paradigm(NamedTuple):
    stems: list[Stem]
    forms: set[str]
    """Its words among those that were counted."""


def find_paradigms(
    compiler: Compiler,
    lemmas: Iterable[Lemma],
    counts: Mapping[str, int],
    tagged: Collection[tuple[str, str]] = (),
) -> dict[Lemma, Paradigm]:
    """A lemma that no type fits is left out. `tagged` has forms with their lemmas."""
    table = compiler.table
    options = {
        lemma: [
            Stem(lemma.text, lemma.text, kind.tag, kind.then, harmony)
            for harmony in table.harmonies_of(lemma.text)
            for kind in table.types[lemma.upos]
            if kind.condition.search(lemma.text)
        ]
        for lemma in lemmas
    }
    forms: dict[Stem, set[str]] = defaultdict(set)
    for stem, word in _inflected(compiler, [s for some in options.values() for s in some], counts):
        forms[stem].add(word)
    weight = {word: math.log1p(count) for word, count in counts.items()}

    regular = {form for form, _ in tagged}.union(
        *(forms[some[0]] for some in options.values() if some and tagged)
    )

    def paradigm(stems: list[Stem]) -> Paradigm:
        def evidence(words: set[str]) -> float:
            """Another lemma's regular form says little for an unusual type of this one."""
            usual, lemma = forms[stems[0]], stems[0].lemma
            return math.fsum(
                weight[word]
                * (
                    1
                    if word not in regular or word in usual or (word, lemma) in tagged
                    else _BORROWED
                )
                for word in words
            )

        best = max(stems, key=lambda s: evidence(forms[s]) + _DEPARTURE * (s is stems[0]))
        chosen, covered = [best], set(forms[best])
        for stem in sorted(stems, key=lambda s: -evidence(forms[s])):
            own, least = forms[stem] - covered, evidence(forms[best] - forms[stem])
            if len(own) >= _SECOND_TYPE_FORMS and evidence(own) > _SECOND_TYPE_SHARE * least:
                chosen.append(stem)
                covered |= own
        return Paradigm(chosen, covered)

    return {lemma: paradigm(stems) for lemma, stems in options.items() if stems}


def _inflected(
    compiler: Compiler, stems: list[Stem], counts: Mapping[str, int]
) -> Iterator[tuple[Stem, str]]:
    """Each stem with each word that it gives by inflection. Derived words prove too little."""
    compiled, words = compiler.compile(stems, bare=True), list(counts)
    derives = np.array([any(row.lemma for row in chain) for chain in compiled.chains])
    cost = np.where(derives[compiled.chain], NO_PARSE, 0).astype(np.float32)
    automaton = compiled.automaton._replace(cost=cost)
    for start in range(0, len(words), _WORDS_AT_ONCE):
        some = words[start : start + _WORDS_AT_ONCE]
        parses = parse(automaton, compiler.alphabet.encode(some), _MOST_PARSES)
        word, slot = parses.morphs.nonzero()
        stem = compiled.stem[parses.arcs[word, slot, 0]]
        for pair in np.unique(stem.astype(np.int64) * _WORDS_AT_ONCE + word).tolist():
            yield stems[pair // _WORDS_AT_ONCE], some[pair % _WORDS_AT_ONCE]
