"""The probabilities of stems and suffixes, by Viterbi training on counted words."""

from collections import Counter
from functools import cache

import numpy as np

from normalizer.formats.modern import TaggedWord
from normalizer.grammar.analyser import Analyser
from normalizer.grammar.automaton import MOST_MORPHS, Automaton, parse
from normalizer.grammar.tags import merged_tag
from normalizer.numeric.sequences import Alphabet, Array, Sequences
from normalizer.training.grammar.compiler import Compiled
from normalizer.training.grammar.stems import Lemma
from normalizer.training.grammar.table import FIRST_CLASS, Table

_DAMPING = 0.75
"""A word counts for this power of its frequency."""
_ROUNDS = 3
_MOST_PARSES = 24
_STEPS_PER_NAT = 8
"""Rounded costs compress well."""


def tagged_arc_counts(analyser: Analyser, tagged: Counter[TaggedWord], alphabet: Alphabet) -> Array:
    """Each tagged word counts for those of its parses that agree most with its lemma and tag."""
    lemmas, tags = analyser.lemmas.texts(), analyser.tags.texts()
    lemma_of, tag_of = analyser.lemma.tolist(), analyser.tag.tolist()

    @cache
    def features(numbers: tuple[int, ...]) -> frozenset[str]:
        return frozenset(merged_tag(tags[number] for number in numbers).split("|"))

    def agreement(word: TaggedWord, arcs: list[int]) -> tuple[int, bool, int]:
        differences = features(tuple(tag_of[arc] for arc in arcs)) ^ set(word.tag.split("|"))
        has_lemma = any(lemma_of[arc] >= 0 and lemmas[lemma_of[arc]] == word.lemma for arc in arcs)
        return -len(differences), has_lemma, -len(arcs)

    counts, words = np.zeros(len(tag_of)), list(tagged)
    parses = parse(analyser.automaton, alphabet.encode([w.form for w in words]), _MOST_PARSES)
    for word, morphs, arcs in zip(words, parses.morphs, parses.arcs, strict=True):
        paths = [arcs[slot, : morphs[slot]].tolist() for slot in morphs.nonzero()[0]]
        scores = [agreement(word, path) for path in paths]
        best = [path for path, score in zip(paths, scores, strict=True) if score == max(scores)]
        for path in best:
            counts[path] += tagged[word] / len(best)
    return counts


def with_costs(
    compiled: Compiled, table: Table, tagged: Array, words: Sequences, counts: Array, is_new: Array
) -> Automaton:
    """A row competes with the others of its class, and a prefix with the stems.

    `tagged` has the tagged text's count of each arc. Only the words that are new to that text add
    to the counts of suffixes: an ambiguous ending would otherwise go wholly to one reading.
    """
    # The stems of one lemma share their count, but the first member of compounds has its own.
    keys = [(Lemma(stem.lemma, stem.upos), stem.then[0][0] == "@") for stem in compiled.stems]
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    lemma = np.array([numbers[key] for key in keys])[compiled.stem]
    rows = {row: n for n, row in enumerate(r for some in table.classes.values() for r in some)}
    owner = np.unique([row.owner for row in rows], return_inverse=True)[1]
    is_prefix = np.array([row.owner == FIRST_CLASS for row in rows], np.bool_)
    members = [(n, rows[row]) for n, chain in enumerate(compiled.chains) for row in chain]
    chain, row = np.array(members, np.int64).reshape(-1, 2).T

    weights, is_stem = counts**_DAMPING, compiled.stem >= 0
    used = used_by_new = tagged
    for _ in range(_ROUNDS):
        of_lemma = 0.5 + np.bincount(lemma, used * is_stem, len(numbers))
        of_chain = np.bincount(compiled.chain, used_by_new, len(compiled.chains))
        of_row = 1 + np.bincount(row, of_chain[chain], len(rows))
        total = np.where(is_prefix, of_lemma.sum(), np.bincount(owner, of_row)[owner])
        chain_cost = np.bincount(chain, np.log(total / of_row)[row], len(compiled.chains))
        stem_cost = np.log(of_lemma.sum() / of_lemma)
        cost = np.where(is_stem, stem_cost[lemma], chain_cost[compiled.chain])
        cost = np.round(cost * _STEPS_PER_NAT) / _STEPS_PER_NAT
        automaton = compiled.automaton._replace(cost=cost.astype(np.float32))
        parses = parse(automaton, words)
        word, morph = (np.arange(MOST_MORPHS) < parses.morphs).nonzero()
        arcs = parses.arcs[word, 0, morph]
        used = tagged + np.bincount(arcs, weights[word], len(cost))
        used_by_new = tagged + np.bincount(arcs, (weights * is_new)[word], len(cost))
    return automaton
