"""The best division of a passage into units, given the odds of its spans."""

from typing import NamedTuple

import numpy as np

from normalizer.context.passage import Passage
from normalizer.numeric.sequences import Array, owners, ranges

_WORTH_OFFERING = 0.03
"""A join that lost is offered as an alternative if it was at least this likely."""


class Spans(NamedTuple):
    """Runs of words of a passage, each read as one unit."""

    start: Array
    end: Array
    word: Array
    """Its number in the n-best lists."""

    def take(self, chosen: Array) -> Spans:
        return Spans(*(column[chosen] for column in self))


class Segmentation(NamedTuple):
    units: Spans
    confidence: Array
    """The chance that each unit's boundaries are right."""
    alternatives: Spans
    """The parts of each joined unit, and the joins that lost."""
    alternative_confidence: Array
    alternative_of: Array
    """The start of the unit that each alternative is offered with."""


def word_by_word(passage: Passage) -> Segmentation:
    start = np.arange(len(passage.word))
    units, nothing = Spans(start, start + 1, passage.word), start[:0]
    return Segmentation(units, np.ones(len(start)), units.take(nothing), np.ones(0), nothing)


def segment(passage: Passage, spans: Spans, odds: Array) -> Segmentation:
    """`spans` are ordered by their last word, and `odds` are their log odds."""
    words, size = word_by_word(passage).units, len(passage.word)
    odds = odds.astype(np.float64)
    chance = 1 / (1 + np.exp(-np.clip(odds, -30, 30)))
    covered, firsts = ranges(spans.start, spans.end - spans.start)
    apart = np.exp(np.bincount(covered, np.log1p(-chance)[owners(firsts)], size))

    won = _best_path(spans, odds)
    joined = spans.take(won)
    inside, firsts = ranges(joined.start, joined.end - joined.start)
    word, end, confidence = words.word.copy(), words.end.copy(), apart.copy()
    word[joined.start], end[joined.start] = joined.word, joined.end
    confidence[joined.start] = chance[won]
    is_joined = np.zeros(size, np.bool_)
    is_joined[inside] = True
    starts_unit = ~is_joined
    starts_unit[joined.start] = True

    # Of the joins that lost and touch none that won, the likeliest from each word is offered.
    joined_before = np.append(0, np.cumsum(is_joined))
    is_free = joined_before[spans.end] == joined_before[spans.start]
    lost = ((chance > _WORTH_OFFERING) & is_free).nonzero()[0]
    lost = lost[chance[lost].argsort(kind="stable")[::-1]]
    lost = lost[np.unique(spans.start[lost], return_index=True)[1]]
    return Segmentation(
        Spans(words.start, end, word).take(starts_unit),
        confidence[starts_unit],
        Spans(*map(np.append, words.take(inside), spans.take(lost), strict=True)),
        np.append(apart[inside], chance[lost]),
        np.append(joined.start[owners(firsts)], spans.start[lost]),
    )


def _best_path(spans: Spans, odds: Array) -> Array:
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
