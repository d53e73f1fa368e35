"""The choice stage: one last network weighs each word's likely candidates in their place."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from normalizer.adaptation.corrections import Adaptation
from normalizer.context.bigrams import BIGRAMS
from normalizer.context.habits import HABITS
from normalizer.context.modernity import MODERNITY
from normalizer.context.passage import Lattice, Passage, lattice_of
from normalizer.context.posteriors import Posteriors, out_of_context
from normalizer.numeric.features import Classifier, Features, FeatureSet, Values, prefixed, stack
from normalizer.numeric.sequences import Array, digests, mix_all, owners
from normalizer.ranking.nbest import IS_UNCHANGED, KEPT_FEATURES, NBest
from normalizer.ranking.pruning import prune

_MODEL_WORTH = 0.5
"""How many confirmations of a word the model's own opinion of it counts for."""
_VARIANT_WORTH = 0.3
"""What a confirmation of a variant spelling counts for, until the word has one of its own."""
_MOST_ODDS = 9.0
_CONTEXT_WORTH = 0.17
"""The weight of the bigram models before training. It is about the same on every corpus tried."""
_CLAUSE_WORTH = 0.4
_OVERTURNED_ABOVE = -9.0
"""A few confirmations can overturn what the model thought all but impossible."""

_KEY_SALTS = {
    "form+pauses": 3,
    "ending+pauses": 5,
    "form+form_before": 7,
    "form+form_after": 9,
    "form+ending_before": 11,
    "form+ending_after": 13,
    "ending+form_before": 15,
    "ending+form_after": 17,
    "ending+ending_before": 19,
    "ending+ending_after": 21,
}
"""Each key pairs something of a candidate with something of its place. Its salt is an odd number
that keeps its hashes apart from the other keys', and never changes."""

_OF_WORD = (
    *("score", "rest", "ranker.score", "ranker.probability"),
    *("confirmed.form", "confirmed.word", "variants.form", "variants.word"),
    *(*KEPT_FEATURES, "length", *HABITS),
)
"""The features that are the same for every occurrence of a word."""
_RELATIVE_BIGRAMS = prefixed("relative", BIGRAMS)
_IF_UNCHANGED = prefixed("unchanged", MODERNITY)
FEATURES = FeatureSet(
    (*_OF_WORD, *BIGRAMS, *_RELATIVE_BIGRAMS, "clause", *MODERNITY, *_IF_UNCHANGED),
    tuple(_KEY_SALTS),
)


class Confirmations(NamedTuple):
    """Counts for each likely candidate."""

    own: Array
    """How often this form was confirmed for this spelling."""
    variants: Array
    """For how many other variants of this spelling it was."""


class Evidence(NamedTuple):
    """What the other stages say of a lattice."""

    confirmations: Confirmations
    habits: Array
    bigrams: Array
    clause: Array
    modernity: Array


def confirmed_lattice(
    nbest: NBest, passage: Passage, adaptation: Adaptation | None
) -> tuple[Lattice, Confirmations]:
    counts, also = np.zeros((2, len(nbest.score))), None
    if adaptation and adaptation.choices:
        counts = adaptation.confirmations(nbest)
        also = counts.any(axis=0) | (nbest.score > _OVERTURNED_ABOVE)
    likely = prune(nbest, also)
    return lattice_of(passage, likely), Confirmations(*counts[:, likely.candidate])


@dataclass(frozen=True)
class Choice:
    classifier: Annotated[Classifier | None, FEATURES] = None
    """Without one, the priors stand: the ranker's scores, moved by confirmations and bigrams."""

    def posteriors(self, nbest: NBest, lattice: Lattice, evidence: Evidence) -> Posteriors:
        features, words = choice_features(nbest, lattice, evidence), lattice.passage.word
        if self.classifier:
            score, rest = self.classifier.choose(features, lattice.first)
        else:
            rest = -np.logaddexp(np.logaddexp.reduceat(features.rows.prior, lattice.first[:-1]), 0)
            score = features.rows.prior + rest[lattice.position]
        chosen, rest = np.exp(score.astype(np.float64)), np.exp(rest.astype(np.float64))
        # The candidates that were pruned keep their shares of what is left.
        first, candidate, probability = out_of_context(nbest, words)
        probability *= (rest / np.exp(lattice.likely.rest[words]))[owners(first)]
        shift = (first[:-1] - nbest.candidates.first[words])[lattice.position]
        probability[lattice.candidate + shift] = chosen
        return Posteriors(first, candidate, probability)


def choice_features(nbest: NBest, lattice: Lattice, evidence: Evidence) -> Features:
    """A row for each node."""
    likely, (confirmed, variants) = lattice.likely, evidence.confirmations
    word, candidate = owners(likely.first), likely.candidate
    total = np.bincount(word, confirmed)[word]
    votes = np.where(total, confirmed, _VARIANT_WORTH * variants)
    all_votes = np.bincount(word, votes)[word] + _MODEL_WORTH
    probability = (votes + _MODEL_WORTH * likely.probability + 1e-12) / all_votes
    rest = np.maximum(likely.rest[word] + np.log(_MODEL_WORTH / all_votes), -_MOST_ODDS)
    score = np.maximum(np.log(probability), -_MOST_ODDS)
    of_word: Values = {
        "score": score,
        "rest": rest,
        "ranker.score": np.maximum(nbest.score[candidate], -_MOST_ODDS),
        "ranker.probability": likely.probability,
        "confirmed.form": np.log1p(confirmed),
        "confirmed.word": np.log1p(total),
        "variants.form": np.log1p(variants),
        "variants.word": np.log1p(np.bincount(word, variants)[word]),
        KEPT_FEATURES: nbest.features[candidate],
        "length": np.minimum(nbest.originals.lengths[word], 15),
        HABITS: _centred(evidence.habits, probability, likely.first),
    }

    node, around = lattice.entry, evidence.modernity[lattice.position]
    fit = _centred(evidence.bigrams, probability[node], lattice.first)
    clause = np.clip(_centred(evidence.clause[:, None], probability[node], lattice.first), -8, 8)
    numbers: Values = {
        "clause": clause[:, 0],
        _OF_WORD: stack(_OF_WORD, of_word)[node],
        BIGRAMS: evidence.bigrams,
        _RELATIVE_BIGRAMS: fit,
        MODERNITY: around,
        _IF_UNCHANGED: around * nbest.features[lattice.candidate, IS_UNCHANGED][:, None],
    }
    prior = (score - rest)[node] + _CONTEXT_WORTH * fit.sum(axis=1) + _CLAUSE_WORTH * clause[:, 0]
    return FEATURES.rows(numbers, _keys(nbest, lattice), prior)


def _centred(values: Array, probability: Array, first: Array) -> Array:
    """Each row against the expectation over its group: only differences can change a choice."""
    group = owners(first)
    weight = (probability / np.add.reduceat(probability, first[:-1])[group]).astype(np.float32)
    return values - np.add.reduceat(values * weight[:, None], first[:-1])[group]


def _keys(nbest: NBest, lattice: Lattice) -> Values:
    """The neighbours stand as their likeliest forms."""
    passage, position, best = lattice.passage, lattice.position, nbest.best()
    forms, whole = nbest.candidates.forms, nbest.candidates.digests
    likeliest = np.stack([whole[best], digests(forms.take(best), -2)])[:, passage.word]
    leads = np.append(passage.follows[1:], False)
    before = (np.roll(likeliest, 1, axis=1) * passage.follows)[:, position]
    after = (np.roll(likeliest, -1, axis=1) * leads)[:, position]
    hashes = {
        "form": whole[lattice.candidate],
        "ending": digests(forms.take(lattice.likely.candidate), -2)[lattice.entry],
        "pauses": (passage.paused + 2 * np.append(passage.paused[1:], False))[position],
        "form_before": before[0],
        "form_after": after[0],
        "ending_before": before[1],
        "ending_after": after[1],
    }
    keys: dict[str | tuple[str, ...], Array] = {}
    for name, salt in _KEY_SALTS.items():
        own, other = name.split("+")
        keys[name] = mix_all(hashes[own] * salt, hashes[other])
    return keys
