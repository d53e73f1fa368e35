"""From stems and a table's classes to the analyser's automaton.

Rows with no letters of their own are followed here, once, and so are conditions and changes of the
morph before. A state is then just a harmony and the suffixes that may come next.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from normalizer.errors import InputError
from normalizer.grammar.analyser import Analyser
from normalizer.grammar.automaton import FINAL, START, Automaton
from normalizer.grammar.measures import NO_LEMMA, NOT_IN_LEMMA
from normalizer.grammar.tags import merged_tag
from normalizer.numeric.sequences import Alphabet, Array, Sequences, Strings, offsets
from normalizer.numeric.trie import build_trie
from normalizer.training.grammar.table import END, FIRST_CLASS, Classes, Stem, Suffix, Table

Chain = tuple[Suffix, ...]
"""Rows with no letters, and then one that has letters or ends the word."""

_Arc = tuple[int, str, int, int, int]
"""A state, a morph, the next state, and the numbers of the arc's stem and chain."""

CONDITION_REACH = 7
"""How many of a morph's last letters a condition sees."""
_MORPH_START = "_"
_REMEMBERED_TAILS = 200_000
_MOST_STATES = 1 << 16


class Compiled(NamedTuple):
    automaton: Automaton
    state: Array
    """The state that each arc leaves."""
    stem: Array
    """The number of each arc's stem, or -1."""
    chain: Array
    """The number of each arc's chain. Stems have the empty one, which is first."""
    harmony: list[str]
    stems: Sequence[Stem]
    chains: list[Chain]


@dataclass(frozen=True, eq=False)
class _Branch:
    """Rows that apply, each with those that it leads on to. Equal branches are one object."""

    rows: tuple[tuple[Suffix, _Branch | None], ...]

    def chains(self) -> Iterator[Chain]:
        for row, branch in self.rows:
            yield from ((row, *rest) for rest in (branch.chains() if branch else [()]))


class Compiler:
    """Keeps what it has worked out about the table, since it compiles many lists of stems."""

    def __init__(self, table: Table, alphabet: Alphabet) -> None:
        self.table, self.alphabet = table, alphabet
        self._states: dict[object, int] = {"": 0}
        self._pending: list[tuple[int, str, tuple[_Branch, ...]]] = []
        self._chains: dict[tuple[Chain, str], int] = {((), ""): 0}
        self._suffix_arcs: list[_Arc] = []
        self._endings = cache(self._find_endings)
        self._follow = lru_cache(_REMEMBERED_TAILS)(self._find_branches)
        self._branch = cache(_Branch)

    def compile(self, stems: Sequence[Stem], *, bare: bool = False) -> Compiled:
        """A `bare` automaton has no prefixes, so that every parse begins with its stem."""
        prefixes = [] if bare else self.table.classes.get(FIRST_CLASS, [])
        arcs = [arc for row in prefixes for arc in self._arcs_of_chain(0, "", (row,))]
        if not bare and "-" in self.alphabet.letters:
            arcs.append((0, "-", 0, -1, 0))
        for number, stem in enumerate(stems):
            arcs += self._arcs_of_stem(0, number, stem, stem.then)
        self._expand_pending()
        for name, state in [] if bare else list(self._states.items()):
            if isinstance(name, str) and name:
                upos, _, given = name[1:].partition("/")
                for number, stem in enumerate(stems):
                    if stem.upos == upos and stem.then[0][0] != "@":
                        then = tuple(given.split("+")) if given else stem.then
                        arcs += self._arcs_of_stem(state, number, stem, then)
        self._expand_pending()
        return self._packed(arcs + self._suffix_arcs, stems)

    def endings(self, upos: str = "") -> set[str]:
        """The table's suffixes in every harmony, or only those that make this part of speech."""
        rows = (r for name, some in self.table.classes.items() if name != FIRST_CLASS for r in some)
        harmonies = list(self.table.letters.values()) or [{}]
        return {
            row.morph.translate(letters)
            for row in rows
            if row.tag.startswith(upos)
            for letters in harmonies
        }

    def _arcs_of_stem(self, state: int, number: int, stem: Stem, then: Classes) -> list[_Arc]:
        forms = self._forms(stem.surface, then, stem.harmony)
        return [(state, form, target, number, 0) for form, target in forms]

    def _arcs_of_chain(self, state: int, harmony: str, chain: Chain) -> list[_Arc]:
        row = chain[-1]
        morph = row.morph.translate(self.table.letters[harmony])
        if morph.count("-") > row.morph.count("-"):  # The row has no form in this harmony.
            return []
        number = self._chains.setdefault((chain, harmony), len(self._chains))
        for before, after, pattern in self.table.shifts:
            if before == harmony and pattern.search(morph):
                harmony = after
                break
        forms = self._forms(morph, row.then, harmony)
        return [(state, form, target, -1, number) for form, target in forms]

    def _forms(self, morph: str, then: Classes, harmony: str) -> list[tuple[str, int]]:
        """Each shape that a morph takes, and the state after it."""
        if then == (END,):
            return [(morph, FINAL)]
        if then[0][0] == "@":
            return [(morph, self._states.setdefault(then[0], len(self._states)))]
        marked = _MORPH_START + morph
        head, tail = marked[:-CONDITION_REACH], marked[-CONDITION_REACH:]
        return [((head + end)[1:], state) for end, state in self._endings(tail, then, harmony)]

    def _find_endings(self, tail: str, then: Classes, harmony: str) -> list[tuple[str, int]]:
        shapes = defaultdict(list)
        for name in then:
            for shape, branch in self._follow(tail, name):
                shapes[shape.translate(self.table.letters[harmony])].append(branch)
        endings = []
        for shape, branches in shapes.items():
            if (key := (harmony, tuple(branches))) not in self._states:
                self._pending.append((len(self._states), *key))
            endings.append((shape, self._states.setdefault(key, len(self._states))))
        return endings

    def _find_branches(self, tail: str, name: str) -> list[tuple[str, _Branch]]:
        """For each shape that a class gives to a morph's tail, the rows that may follow it."""
        shapes: dict[str, list[tuple[Suffix, _Branch | None]]] = defaultdict(list)
        for row in self.table.classes[name]:
            shape = tail
            if row.condition and not row.condition.search(tail):
                continue
            if row.condition and row.replacement is not None:
                shape = row.condition.sub(row.replacement, tail, count=1)
            if row.is_arc:
                shapes[shape].append((row, None))
            else:
                for other in row.then:
                    for changed, branch in self._follow(shape, other):
                        shapes[changed].append((row, branch))
        return [(shape, self._branch(tuple(rows))) for shape, rows in shapes.items()]

    def _expand_pending(self) -> None:
        while self._pending:
            state, harmony, branches = self._pending.pop()
            for chain in (chain for branch in branches for chain in branch.chains()):
                self._suffix_arcs += self._arcs_of_chain(state, harmony, chain)
            if len(self._states) > _MOST_STATES:
                raise InputError("The grammar has too many combinations of conditions.")

    def _packed(self, arcs: list[_Arc], stems: Sequence[Stem]) -> Compiled:
        letters = set(self.alphabet.letters)
        arcs = [arc for arc in arcs if letters.issuperset(arc[1])]
        # Every state is in the trie, even one with no arcs, so that its number gives its node.
        states = len(self._states)
        morphs = self.alphabet.encode([""] * states + [arc[1] for arc in arcs])
        source, target, stem, chain = (
            np.array([arc[column] for arc in arcs], np.int32) for column in (0, 2, 3, 4)
        )
        symbols = np.insert(morphs.symbols, morphs.starts[:-1], np.append(range(states), source))
        trie, nodes, _ = build_trie(Sequences(symbols, offsets(morphs.lengths + 1)))
        order = nodes[states:].argsort(kind="stable")
        automaton = Automaton(
            trie,
            first_arc=offsets(np.bincount(nodes[states:], minlength=len(trie.symbol))),
            target=np.where(target == FINAL, FINAL, START + target)[order].astype(np.int32),
            cost=np.zeros(len(arcs), np.float32),
        )
        chains, harmonies = map(list, zip(*self._chains, strict=True))
        return Compiled(
            automaton, source[order], stem[order], chain[order], harmonies, stems, chains
        )


def analyser_of(compiled: Compiled, table: Table, alphabet: Alphabet) -> Analyser:
    lemmas: dict[str, int] = {}
    tags = {"": 0}

    def lemma_of(chain: Chain, harmony: str) -> int:
        if chain and chain[-1].lemma is not None:
            return lemmas.setdefault(chain[-1].lemma.translate(table.letters[harmony]), len(lemmas))
        return NOT_IN_LEMMA if chain and chain[-1].is_outside_lemma else NO_LEMMA

    of_chains = [
        (lemma_of(chain, harmony), tags.setdefault(merged_tag(r.tag for r in chain), len(tags)))
        for chain, harmony in zip(compiled.chains, compiled.harmony, strict=True)
    ]
    of_stems = [
        (lemmas.setdefault(stem.lemma, len(lemmas)), tags.setdefault(stem.tag, len(tags)))
        for stem in compiled.stems
    ]
    rows = np.where(compiled.stem < 0, compiled.chain, len(of_chains) + compiled.stem)
    lemma, tag = np.array(of_chains + of_stems, np.int32)[rows].T.copy()
    labels = [" ".join(pair) for pair in table.labels.items()]
    texts = Strings.of(list(lemmas)), Strings.of(list(tags)), Strings.of(labels)
    return Analyser(compiled.automaton, lemma, tag, *texts, alphabet.encode(["-"]).symbols)
