"""The probabilities of stems and suffixes, from tagged words and the parses of others."""

from collections import Counter
from collections.abc import Mapping
from functools import cache

import numpy as np

from normalizer.formats.modern import TaggedWord
from normalizer.grammar.analyser import Analyser
from normalizer.grammar.automaton import FINAL, MOST_MORPHS, Automaton, parse
from normalizer.grammar.tags import merged_tag
from normalizer.numeric.sequences import Alphabet, Array, Sequences
from normalizer.training.grammar.compiler import Compiled
from normalizer.training.grammar.stems import Lemma
from normalizer.training.grammar.table import END, FIRST_CLASS, Table

_DAMPING = 0.75
"""A word counts for this power of its frequency."""
_ROUNDS = 2
_RIVAL_PARSES = 4
_TAGS_TRUSTED_FROM = 10
"""Of a word that was tagged so often, a quarter of all occurrences count as tagged."""
_LISTED_SHARE = 0.3
"""A word of the table gets this share of its occurrences, however else they may be parsed."""
_CLEAR = 0.95
_STATE_PRIOR = 100.0
_MOST_PARSES = 24
_STEPS_PER_NAT = 8
"""Rounded costs compress well."""


def _arc_counts(
    analyser: Analyser, alphabet: Alphabet, *counted: Mapping[TaggedWord, float]
) -> Array:
    """[counted, arc]. A tagged word counts for the parses that agree most with its analysis."""
    lemmas, tags = analyser.lemmas.texts(), analyser.tags.texts()
    lemma_of, tag_of = analyser.lemma.tolist(), analyser.tag.tolist()

    @cache
    def features(numbers: tuple[int, ...]) -> frozenset[str]:
        return frozenset(merged_tag(tags[number] for number in numbers).split("|"))

    def agreement(word: TaggedWord, arcs: list[int]) -> tuple[int, bool, int]:
        differences = features(tuple(tag_of[arc] for arc in arcs)) ^ set(word.tag.split("|"))
        has_lemma = any(lemma_of[arc] >= 0 and lemmas[lemma_of[arc]] == word.lemma for arc in arcs)
        return -len(differences), has_lemma, -len(arcs)

    counts, words = np.zeros((len(tag_of), len(counted))), list(counted[0])
    parses = parse(analyser.automaton, alphabet.encode([w.form for w in words]), _MOST_PARSES)
    for word, morphs, arcs in zip(words, parses.morphs, parses.arcs, strict=True):
        paths = [arcs[slot, : morphs[slot]].tolist() for slot in morphs.nonzero()[0]]
        scores = [agreement(word, path) for path in paths]
        best = [path for path, score in zip(paths, scores, strict=True) if score == max(scores)]
        for path in best:
            counts[path] += [each[word] / len(best) for each in counted]
    return counts.T


def with_costs(
    compiled: Compiled,
    table: Table,
    analyser: Analyser,
    alphabet: Alphabet,
    tagged: Counter[TaggedWord],
    counts: Mapping[str, float],
) -> Automaton:
    """A row competes with the others of its class, and a prefix with the stems.

    Ambiguous words are counted last, and once: in further rounds a rare stem would draw to itself
    all the occurrences of a form that it shares with a common one. Only the words that are new to
    the tagged text add to the counts of suffixes.
    """
    times = Counter[str]()
    for each, count in tagged.items():
        times[each.form] += count
    trust = {word: (n / (n + _TAGS_TRUSTED_FROM)) ** 2 for word, n in times.items()}
    scaled = {
        each: n * (1 + trust[each.form] * counts.get(each.form, 0) ** _DAMPING / times[each.form])
        for each, n in tagged.items()
    }
    as_tagged, as_scaled = _arc_counts(analyser, alphabet, tagged, scaled)
    words = alphabet.encode(list(counts))
    weights = np.array([n**_DAMPING * (1 - trust.get(word, 0)) for word, n in counts.items()])
    is_new = np.array([word not in times for word in counts])

    # The stems of one lemma share their count, but the first member of compounds has its own.
    keys = [(Lemma(stem.lemma, stem.upos), stem.then[0][0] == "@") for stem in compiled.stems]
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    lemma = np.array([numbers[key] for key in keys])[compiled.stem]
    rows = {row: n for n, row in enumerate(r for some in table.classes.values() for r in some)}
    owner = np.unique([row.owner for row in rows], return_inverse=True)[1]
    is_prefix = np.array([row.owner == FIRST_CLASS for row in rows], np.bool_)
    members = [(n, rows[row]) for n, chain in enumerate(compiled.chains) for row in chain]
    chain, row = np.array(members, np.int64).reshape(-1, 2).T

    is_stem = compiled.stem >= 0
    listed = np.zeros(len(compiled.stems))
    for number, stem in enumerate(table.stems):
        is_word = stem.then == (END,) or stem.surface == stem.lemma or stem.upos in table.closed
        listed[number] = is_word * counts.get(stem.surface, 0) ** _DAMPING
    as_scaled += _LISTED_SHARE * listed[compiled.stem] * (is_stem & (compiled.state == 0))
    is_suffix = ~is_stem & (compiled.state > 0)
    # A stem has a shape, such as *madár* or *madar-*, for each state that it leads to.
    shaped = compiled.stem.astype(np.int64) << 32 | compiled.automaton.target - FINAL
    _, example, shape = np.unique(shaped[is_stem], return_index=True, return_inverse=True)
    lemma_of_shape = lemma[is_stem][example]
    used, used_by_new = as_scaled, as_tagged
    for done in range(_ROUNDS + 1):
        of_lemma = 0.5 + np.bincount(lemma, used * is_stem, len(numbers))
        of_chain = np.bincount(compiled.chain, used_by_new, len(compiled.chains))
        of_row = 1 + np.bincount(row, of_chain[chain], len(rows))
        total = np.where(is_prefix, of_lemma.sum(), np.bincount(owner, of_row)[owner])
        chain_cost = np.bincount(chain, np.log(total / of_row)[row], len(compiled.chains))
        of_shape = np.bincount(shape, used[is_stem])
        shapes = np.bincount(lemma_of_shape)[lemma_of_shape]
        cost = chain_cost[compiled.chain].astype(np.float64)
        cost[is_stem] = np.log(of_lemma.sum() / of_lemma)[lemma[is_stem]]
        cost[is_stem] += _smoothed(lemma_of_shape, of_shape, np.ones(len(shapes)), shapes)[shape]
        # Rows are shared, and so cannot know that adjectives seldom have owners. States can.
        state, by_rows = compiled.state[is_suffix], np.exp(-cost[is_suffix])
        cost[is_suffix] = _smoothed(state, used_by_new[is_suffix], by_rows, _STATE_PRIOR)
        cost = np.round(cost * _STEPS_PER_NAT) / _STEPS_PER_NAT
        automaton = compiled.automaton._replace(cost=cost.astype(np.float32))
        if done < _ROUNDS:
            word, arcs, chance = _expected_arcs(
                automaton, words, np.where(is_stem, lemma, -1), clear_only=done < _ROUNDS - 1
            )
            used = as_scaled + np.bincount(arcs, chance * weights[word], len(cost))
            used_by_new = as_tagged + np.bincount(
                arcs, chance * (weights * is_new)[word], len(cost)
            )
    return automaton


def _expected_arcs(
    automaton: Automaton, words: Sequences, lemma: Array, *, clear_only: bool
) -> tuple[Array, Array, Array]:
    """Each morph of each parse: its word, its arc, and the chance that the parse is right."""
    parses = parse(automaton, words, _RIVAL_PARSES)
    chance = np.exp(-parses.cost) * (parses.morphs > 0)
    chance /= np.maximum(chance.sum(axis=1, keepdims=True), np.finfo(np.float32).tiny)
    if clear_only:
        # Parses that begin with the same lemma are no rivals.
        first = lemma[parses.arcs[:, :, 0]]
        agreeing = ((first[:, :, None] == first[:, None, :]) * chance[:, None, :]).sum(axis=2)
        chance *= agreeing > _CLEAR
    word, slot, morph = (np.arange(MOST_MORPHS) < parses.morphs[:, :, None]).nonzero()
    return word, parses.arcs[word, slot, morph], chance[word, slot]


def _smoothed(group: Array, counts: Array, prior: Array, trust: Array | float) -> Array:
    """−ln P of each member of a group. `prior` is in proportion to it, and worth `trust` counts."""
    expected = trust * prior / np.bincount(group, prior)[group]
    return np.log((np.bincount(group, counts)[group] + trust) / (counts + expected))
