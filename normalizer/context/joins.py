"""The joining stage: deciding which written words are one modern word.

Splits need no decision here: a form with a space competes among a word's candidates. Joins take
two steps, because decoding every pair of neighbours would triple the work. A cheap network looks
at each gap; spans over likely gaps are decoded and judged against their parts; and the best
path through the lattice of spans wins.
"""

from dataclasses import dataclass
from itertools import compress, pairwise
from typing import Annotated, NamedTuple

import numpy as np

from normalizer.adaptation.corrections import Adaptation
from normalizer.context.bigrams import MODELS, Bigrams, affinities
from normalizer.context.clause import Clause, fits_between
from normalizer.context.compounds import COMPOUND, compound_features
from normalizer.context.modernity import MODERNITY, modernity
from normalizer.context.passage import Passage
from normalizer.context.segmentation import Spans
from normalizer.decoder.hypotheses import PART_NAMES
from normalizer.grammar.analyser import measured
from normalizer.grammar.measures import ANALYSIS_NAMES
from normalizer.numeric.features import Classifier, Features, FeatureSet, Values, prefixed, stack
from normalizer.numeric.sequences import WHOLE, Array, Sequences, digests, mix_all, numbered, spread
from normalizer.ranking.morphology import MEASURE_NAMES, measure_forms
from normalizer.ranking.nbest import KEPT_FEATURES, NBest
from normalizer.ranking.search import Search
from normalizer.text.tokens import MAX_WORD_LENGTH

LONGEST_SPAN = 3
_WORTH_DECODING = -2.5
"""The log odds of a gap above which the spans over it are decoded."""
_NO_GAP = -12.0
_LEAD_WORTH, _MOST_LEAD, _LIKELY_PARTS = 0.4, 4.0, -1.5
_CONFIRMED_JOIN = 4.0
"""The least log odds, for each of its words, of a span that was confirmed as one unit."""

_KEY_SALTS = {
    "left": 0,
    "right": 1,
    "left+right": 2,
    "left+right_ending": 3,
    "left+right_opening": 4,
    "left_ending+right": 5,
    "left_ending": 6,
    "right_ending": 7,
    "right_opening": 8,
    "left_original": 9,
    "right_original": 10,
    "left_tag+right_tag": 11,
    "left+right_tag": 12,
}
"""A key's salt keeps its hashes apart from the other keys', and never changes."""
_KEYS = tuple(_KEY_SALTS)
_SALTS = np.array(list(_KEY_SALTS.values())) << 40

_ALONE = (*KEPT_FEATURES, "score", "length")
_LEFT, _RIGHT = prefixed("left", _ALONE), prefixed("right", _ALONE)
_SOLID = prefixed("solid", MEASURE_NAMES)
_SOLID_ANALYSIS = prefixed("solid", ANALYSIS_NAMES)
GAP_FEATURES = FeatureSet(
    (*_LEFT, *_RIGHT, *_SOLID, *_SOLID_ANALYSIS, *COMPOUND, *MODERNITY), _KEYS
)

_JOINED, _FIRST, _LAST = (prefixed(word, KEPT_FEATURES) for word in ("joined", "first", "last"))
_GAIN = prefixed("gain", PART_NAMES)
_OUTER, _INNER = prefixed("bigrams.outer", MODELS), prefixed("bigrams.inner", MODELS)
_CLAUSE = prefixed("clause", ("joined", "first", "last"))
SPAN_FEATURES = FeatureSet(
    (
        *("weakest_gap", "strongest_gap", "gap_before", "gap_after", "gaps"),
        *("joined.score", "joined.none", *_JOINED, *_FIRST, *_LAST, "apart.score", *_GAIN),
        *("is_concatenation", "occurs_solid", *_OUTER, *_INNER, *MODERNITY),
        *(*COMPOUND, *_CLAUSE),
    ),
    _KEYS,
)


class Proposal(NamedTuple):
    """The spans that may be one word."""

    spans: Spans
    keys: list[str]
    """Their distinct spellings. `spans.word` counts these on from the passage's own words."""
    gap_odds: Array
    """The log odds that the gap after each word of the passage is within a word."""
    today: Array
    """What modern text adds to those."""
    modernity: Array


@dataclass(frozen=True)
class Joins:
    gaps: Annotated[Classifier, GAP_FEATURES]
    spans: Annotated[Classifier | None, SPAN_FEATURES] = None
    """It is trained on what `gaps` proposes. Until then, the priors stand."""

    def propose(
        self, search: Search, nbest: NBest, passage: Passage, adaptation: Adaptation | None
    ) -> Proposal | None:
        if not passage.joinable.any():
            return None
        around = modernity(nbest, passage, adaptation)
        odds = np.full(len(passage.word), _NO_GAP, np.float32)
        features = gap_features(search, nbest, passage, around)
        odds[passage.joinable] = np.maximum(self.gaps.log_odds(features), _NO_GAP)
        today = np.zeros(len(odds), np.float32)
        if search.phrases:
            today[passage.joinable] = _as_written_today(features)
        written = [nbest.keys[word] for word in passage.word.tolist()]
        if adaptation:
            confirmed = {
                p for key in adaptation.choices if " " in key for p in pairwise(key.split())
            }
            for gap in passage.joinable.nonzero()[0].tolist() if confirmed else ():
                if (written[gap], written[gap + 1]) in confirmed:
                    odds[gap] = max(odds[gap], 0)
        start, end = _likely_spans(odds + today)
        keys = [" ".join(written[a:b]) for a, b in zip(start.tolist(), end.tolist(), strict=True)]
        fits = np.array([len(key) <= MAX_WORD_LENGTH for key in keys], np.bool_)
        if not fits.any():
            return None
        distinct, word = numbered(compress(keys, fits))
        return Proposal(
            Spans(start[fits], end[fits], len(nbest.keys) + word), distinct, odds, today, around
        )

    def span_odds(
        self, features: Features, nbest: NBest, proposal: Proposal, adaptation: Adaptation | None
    ) -> Array:
        odds = self.spans.log_odds(features) if self.spans else features.rows.prior
        spans = proposal.spans
        odds = odds + proposal.today[spans.start] * (spans.end - spans.start == 2)
        if adaptation:
            confirmed = [nbest.keys[word] in adaptation.choices for word in spans.word.tolist()]
            least = _CONFIRMED_JOIN * (spans.end - spans.start)
            odds = np.where(confirmed, np.maximum(odds, least), odds)
        return odds


def gap_features(search: Search, nbest: NBest, passage: Passage, modernity: Array) -> Features:
    """A row for each joinable word and the word after it."""
    gaps = passage.joinable.nonzero()[0]
    best = nbest.best()
    left, right = passage.word[gaps], passage.word[gaps + 1]
    both = np.stack([best[left], best[right]], axis=1).ravel()
    solid = _solid(nbest, both, np.arange(0, len(both) + 1, 2))
    lengths = np.minimum(nbest.candidates.forms.lengths[best], 10)
    alone = np.column_stack([nbest.features[best], nbest.score[best], lengths])
    numbers: Values = {
        _LEFT: alone[left],
        _RIGHT: alone[right],
        _SOLID: measure_forms(search.decoder.lexicon, search.models.morphology, solid),
        _SOLID_ANALYSIS: measured(search.analyser, solid).numbers,
        COMPOUND: compound_features(search, nbest, left, right),
        MODERNITY: modernity[gaps],
    }
    return GAP_FEATURES.rows(numbers, _keys(nbest, best, left, right), np.full(len(gaps), -3))


def _as_written_today(gaps: Features) -> Array:
    """Editors leave apart much that is one word today, so the classifiers trust the counts of
    modern text too little."""
    lead, score = (
        gaps.rows.numbers[:, gaps.names.numbers.index(f"compound.{name}")]
        for name in ("lead", "score")
    )
    return _LEAD_WORTH * np.clip(lead, 0, _MOST_LEAD) * (score > _LIKELY_PARTS)


def span_features(
    search: Search,
    bigrams: Bigrams | None,
    clause: Clause | None,
    nbest: NBest,
    passage: Passage,
    proposal: Proposal,
) -> Features:
    """A row for each span. `nbest` has the spans' lists after those of the words."""
    spans, gaps, best = proposal.spans, proposal.gap_odds, nbest.best()
    chosen, joined = best[passage.word], best[spans.word]
    start, last = spans.start, spans.end - 1
    edges = np.stack([start, spans.end], axis=1).ravel()
    inside, firsts = spread(edges, np.arange(0, len(edges), 2))
    parts, candidates = chosen[inside], nbest.candidates

    def summed(values: Array) -> Array:
        return np.add.reduceat(values[parts], firsts[:-1])

    # The bigram models' view of both readings, between the same neighbours.
    before, after = chosen[start - 1], chosen.take(spans.end, mode="clip")
    left = np.concatenate([before, joined, before, chosen[last], chosen[start]])
    right = np.concatenate([joined, after, chosen[start], after, chosen[start + 1]])
    fit = affinities(bigrams, nbest, left, right).reshape(len(MODELS), 5, -1)
    has_after = np.append(passage.follows, False)[spans.end]
    outer = (fit[:, 0] - fit[:, 2]) * passage.follows[start] + (fit[:, 1] - fit[:, 3]) * has_after

    # The clause model's view of the joined word, and of its outer parts.
    places = np.concatenate([(start, spans.end), (start, start + 1), (last, spans.end)], axis=1)
    asked = np.concatenate([joined, chosen[start], chosen[last]])
    in_clause = fits_between(clause, nbest, passage, places, np.arange(len(asked) + 1), asked)

    weakest = np.minimum(gaps[start], gaps[last - 1])
    solid = digests(_solid(nbest, parts, firsts), WHOLE)
    numbers: Values = {
        "weakest_gap": weakest,
        "strongest_gap": np.maximum(gaps[start], gaps[last - 1]),
        "gap_before": gaps[start - 1],
        "gap_after": gaps[last],
        "gaps": last - start,
        "joined.score": nbest.score[joined],
        "joined.none": nbest.none[spans.word],
        _JOINED: nbest.features[joined],
        _FIRST: nbest.features[chosen[start]],
        _LAST: nbest.features[chosen[last]],
        "apart.score": summed(nbest.score),
        _GAIN: np.clip(candidates.parts[joined] - summed(candidates.parts), -20, 20),
        "is_concatenation": solid == candidates.digests[joined],
        "occurs_solid": np.isin(candidates.digests[joined], candidates.digests[chosen]),
        _OUTER: outer.T,
        _INNER: fit[:, 4].T,
        MODERNITY: proposal.modernity[start],
        COMPOUND: compound_features(search, nbest, passage.word[start], passage.word[start + 1]),
        _CLAUSE: np.clip(in_clause, -8, 8).reshape(len(_CLAUSE), -1).T,
    }
    keys = _keys(nbest, best, passage.word[start], passage.word[last])
    return SPAN_FEATURES.rows(numbers, keys, 0.5 * weakest)


def _keys(nbest: NBest, best: Array, left: Array, right: Array) -> Values:
    """Hashes of the words on both sides of a gap."""
    forms = nbest.candidates.forms.take(best)
    whole, endings, openings = nbest.candidates.digests[best], digests(forms, -2), digests(forms, 3)
    written, tags = digests(nbest.originals, WHOLE), nbest.tags[best]
    hashes: Values = {
        "left": whole[left],
        "right": whole[right],
        "left+right": mix_all(whole[left], whole[right]),
        "left+right_ending": mix_all(whole[left], endings[right]),
        "left+right_opening": mix_all(whole[left], openings[right]),
        "left_ending+right": mix_all(endings[left], whole[right]),
        "left_ending": endings[left],
        "right_ending": endings[right],
        "right_opening": openings[right],
        "left_original": written[left],
        "right_original": written[right],
        "left_tag+right_tag": mix_all(3 * tags[left], tags[right]),
        "left+right_tag": mix_all(whole[left], tags[right]),
    }
    return {_KEYS: mix_all(stack(_KEYS, hashes, np.int64), _SALTS)}


def _solid(nbest: NBest, chosen: Array, starts: Array) -> Sequences:
    """Runs of candidates' forms, each written as one string."""
    parts = nbest.candidates.forms.take(chosen)
    return Sequences(parts.symbols, parts.starts[starts])


def _likely_spans(gaps: Array) -> tuple[Array, Array]:
    start = (gaps > _WORTH_DECODING).nonzero()[0]
    starts, ends = [start], [start + 2]
    for length in range(3, LONGEST_SPAN + 1):
        start = start[gaps[start + length - 2] > _WORTH_DECODING]
        starts.append(start)
        ends.append(start + length)
    order = np.concatenate(ends).argsort(kind="stable")
    return np.concatenate(starts)[order], np.concatenate(ends)[order]
