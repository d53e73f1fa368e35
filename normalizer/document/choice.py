"""What the last network sees when it chooses among a word's contenders in their place."""

from typing import NamedTuple

import numpy as np

from normalizer.document.context import Lattice
from normalizer.document.passage import Contenders, Passage
from normalizer.numeric.network import Rows
from normalizer.numeric.sequences import Array, digests, mix_all, owners
from normalizer.ranking.shortlists import IS_UNCHANGED, Shortlists

_MODEL_WORTH = 0.5
"""How many confirmations of a word the model's own opinion of it counts for."""
_VARIANT_WORTH = 0.3
"""And a confirmation of a variant spelling, until the word has one of its own."""
_MOST_ODDS = 9.0
_CONTEXT_WORTH = 0.17
"""The weight of the word models before training. It is about the same on every corpus tried."""


class Evidence(NamedTuple):
    """What the rest of the document says of each contender."""

    habits: Array
    """[contender, column] log ratios."""
    confirmations: Array
    """How often this form was confirmed for this spelling."""
    variant_confirmations: Array
    """For how many other variants of this spelling it was."""


def _centred(values: Array, probability: Array, first: Array) -> Array:
    """Each row against the expectation over its group: only differences can change a choice."""
    group = owners(first)
    weight = (probability / np.add.reduceat(probability, first[:-1])[group]).astype(np.float32)
    return values - np.add.reduceat(values * weight[:, None], first[:-1])[group]


def choice_rows(
    lists: Shortlists,
    passage: Passage,
    rivals: Contenders,
    lattice: Lattice,
    evidence: Evidence,
    context: Array,
    modernity: Array,
) -> Rows:
    word, candidate = owners(rivals.first), rivals.candidate
    confirmed = evidence.confirmations
    total = np.bincount(word, confirmed)[word]
    variants = evidence.variant_confirmations
    votes = np.where(total, confirmed, _VARIANT_WORTH * variants)
    all_votes = np.bincount(word, votes)[word] + _MODEL_WORTH
    probability = (votes + _MODEL_WORTH * rivals.probability + 1e-12) / all_votes
    rest = np.maximum(rivals.rest[word] + np.log(_MODEL_WORTH / all_votes), -_MOST_ODDS)
    score = np.maximum(np.log(probability), -_MOST_ODDS)
    by_word = np.column_stack(
        [
            score,
            rest,
            np.maximum(lists.score[candidate], -_MOST_ODDS),
            rivals.probability,
            np.log1p(confirmed),
            np.log1p(total),
            np.log1p(variants),
            np.log1p(np.bincount(word, variants)[word]),
            lists.facts[candidate],
            np.minimum(lists.originals.lengths[word], 15),
        ]
    )
    habits = _centred(evidence.habits, probability, rivals.first)
    by_word = np.hstack([by_word, habits], dtype=np.float32)

    node, token = lattice.contender, owners(lattice.first)
    unchanged = lists.facts[candidate[node], IS_UNCHANGED][:, None]
    fit = _centred(context, probability[node], lattice.first)
    numbers = np.hstack(
        [
            by_word[node],
            context,
            fit,
            modernity[token],
            modernity[token] * unchanged,
        ]
    )
    keys = _keys(lists, passage, candidate, node, token)
    return Rows(
        numbers, keys, ((score - rest)[node] + _CONTEXT_WORTH * fit.sum(axis=1)).astype(np.float32)
    )


def _keys(
    lists: Shortlists, passage: Passage, candidate: Array, node: Array, token: Array
) -> Array:
    """Hashed pairings of a contender, or its ending, with its neighbours' likeliest forms."""
    best = lists.best()
    forms = lists.found.forms
    form = lists.found.digests[candidate][node]
    ending = digests(forms.take(candidate), -2)[node]
    likeliest = np.stack([lists.found.digests[best], digests(forms.take(best), -2)])[
        :, passage.word
    ]
    leads = np.append(passage.follows[1:], False)
    before = (np.roll(likeliest, 1, axis=1) * passage.follows)[:, token]
    after = (np.roll(likeliest, -1, axis=1) * leads)[:, token]
    pauses = (passage.paused + 2 * np.append(passage.paused[1:], False))[token]
    columns = [
        (form, pauses),
        (ending, pauses),
        (form, before[0]),
        (form, after[0]),
        (form, before[1]),
        (form, after[1]),
        (ending, before[0]),
        (ending, after[0]),
        (ending, before[1]),
        (ending, after[1]),
    ]
    keys = np.empty((len(node), len(columns)), np.int32)
    for index, (own, other) in enumerate(columns):
        keys[:, index] = mix_all(own * (2 * index + 3), other)
    return keys
