"""Deciding which written words are one modern word.

Splits need no decision here: a form with a space competes among a word's candidates. Joins take
two steps, because decoding every pair of neighbours would triple the work. A cheap network looks
at each gap; spans over likely gaps are decoded and judged against their parts; and the best
path through the lattice of spans wins.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from normalizer.document.context import WordModel, affinities
from normalizer.document.passage import Passage
from normalizer.numeric.network import Network, Rows, choose
from normalizer.numeric.sequences import WHOLE, Array, Sequences, digests, mix_all, spread
from normalizer.ranking.morphology import measure_forms
from normalizer.ranking.shortlists import Shortlists
from normalizer.ranking.speller import Speller

LONGEST_SPAN = 3
_WORTH_DECODING = -2.5
"""The log odds of a gap above which the spans over it are decoded."""
_NO_GAP = -12.0


class Spans(NamedTuple):
    """Runs of words of a passage, ordered by their last word."""

    start: Array
    end: Array


def log_odds(network: Network, rows: Rows) -> Array:
    score, none = choose(network, rows, np.arange(len(rows.prior) + 1, dtype=np.int32))
    return score - none


def _pair_keys(lists: Shortlists, best: Array, left: Array, right: Array) -> Array:
    """Hashed facts about the words on both sides of a gap."""
    forms = lists.found.forms.take(best)
    whole, endings, openings = lists.found.digests[best], digests(forms, -2), digests(forms, 3)
    written = digests(lists.originals, WHOLE)
    columns = [
        whole[left],
        whole[right],
        mix_all(whole[left], whole[right]),
        mix_all(whole[left], endings[right]),
        mix_all(whole[left], openings[right]),
        mix_all(endings[left], whole[right]),
        endings[left],
        endings[right],
        openings[right],
        written[left],
        written[right],
    ]
    return mix_all(np.stack(columns, axis=1), np.arange(len(columns)) << 40).astype(np.int32)


def _solid(lists: Shortlists, candidates: Array, starts: Array) -> Sequences:
    """Runs of candidates' forms, each written as one string."""
    parts = lists.found.forms.take(candidates)
    return Sequences(parts.symbols, parts.starts[starts])


def gap_rows(speller: Speller, lists: Shortlists, passage: Passage, modernity: Array) -> Rows:
    """A row for each joinable word and the word after it."""
    gaps = passage.joinable.nonzero()[0]
    best = lists.best()
    left, right = passage.word[gaps], passage.word[gaps + 1]
    both = np.stack([best[left], best[right]], axis=1).ravel()
    solid = _solid(lists, both, np.arange(0, len(both) + 1, 2))
    lengths = np.minimum(lists.found.forms.lengths[best], 10)
    alone = np.column_stack([lists.facts[best], lists.score[best], lengths])
    measures = measure_forms(speller.decoder.lexicon, speller.judges.morphology, solid)
    numbers = np.hstack([alone[left], alone[right], measures, modernity[gaps]], dtype=np.float32)
    return Rows(numbers, _pair_keys(lists, best, left, right), np.full(len(gaps), -3, np.float32))


def gap_odds(passage: Passage, odds: Array) -> Array:
    """The log odds of the gap after every word, from those of the joinable ones."""
    every = np.full(len(passage.word), _NO_GAP, np.float32)
    every[passage.joinable] = np.maximum(odds, _NO_GAP)
    return every


def likely_spans(gaps: Array) -> Spans:
    start = (gaps > _WORTH_DECODING).nonzero()[0]
    starts, ends = [start], [start + 2]
    for length in range(3, LONGEST_SPAN + 1):
        start = start[gaps[start + length - 2] > _WORTH_DECODING]
        starts.append(start)
        ends.append(start + length)
    order = np.concatenate(ends).argsort(kind="stable")
    return Spans(np.concatenate(starts)[order], np.concatenate(ends)[order])


def span_rows(
    models: Sequence[WordModel],
    spell: Callable[[Array], list[str]],
    lists: Shortlists,
    passage: Passage,
    modernity: Array,
    gaps: Array,
    spans: Spans,
    joined_word: Array,
) -> Rows:
    """A row for each span. `joined_word` is its number in the shortlists, read as one unit."""
    best = lists.best()
    chosen, joined = best[passage.word], best[joined_word]
    start, last = spans.start, spans.end - 1
    edges = np.stack([start, spans.end], axis=1).ravel()
    inside, firsts = spread(edges, np.arange(0, len(edges), 2))
    parts = chosen[inside]

    def summed(values: Array) -> Array:
        return np.add.reduceat(values[parts], firsts[:-1])

    # The word model's view of both readings, between the same neighbours.
    before, after = chosen[start - 1], chosen.take(spans.end, mode="clip")
    left = np.concatenate([before, joined, before, chosen[last], chosen[start]])
    right = np.concatenate([joined, after, chosen[start], after, chosen[start + 1]])
    fit = affinities(models, spell, left, right).reshape(len(models), 5, -1)
    has_after = np.append(passage.follows, False)[spans.end]
    outer = (fit[:, 0] - fit[:, 2]) * passage.follows[start] + (fit[:, 1] - fit[:, 3]) * has_after

    weakest = np.minimum(gaps[start], gaps[last - 1])
    solid = digests(_solid(lists, parts, firsts), WHOLE)
    numbers = np.column_stack(
        [
            weakest,
            np.maximum(gaps[start], gaps[last - 1]),
            gaps[start - 1],
            gaps[last],
            last - start,
            lists.score[joined],
            lists.none[joined_word],
            lists.facts[joined],
            lists.facts[chosen[start]],
            lists.facts[chosen[last]],
            summed(lists.score),
            np.clip(lists.found.parts[joined] - summed(lists.found.parts), -20, 20),
            solid == lists.found.digests[joined],
            np.isin(lists.found.digests[joined], lists.found.digests[chosen]),
            *outer,
            *fit[:, 4],
            modernity[start],
        ]
    ).astype(np.float32)
    keys = _pair_keys(lists, best, passage.word[start], passage.word[last])
    return Rows(numbers, keys, (0.5 * weakest).astype(np.float32))


def best_path(spans: Spans, odds: Array) -> Array:
    """The spans that do not overlap and have the greatest sum of log odds."""
    useful = (odds > 0).nonzero()[0]
    earlier = spans.end[useful].searchsorted(spans.start[useful], side="right").tolist()
    totals = [0.0]
    for before, gain in zip(earlier, odds[useful].tolist(), strict=True):
        totals.append(max(totals[-1], totals[before] + gain))
    taken, index = [], len(useful)
    while index:
        if totals[index] > totals[index - 1]:
            taken.append(index - 1)
            index = earlier[index - 1]
        else:
            index -= 1
    return useful[taken[::-1]]
