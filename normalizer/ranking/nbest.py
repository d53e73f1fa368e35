"""The n-best lists of distinct words, and the interface of whatever rescores them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from normalizer.decoder.candidates import Candidates
from normalizer.numeric.features import Features
from normalizer.numeric.sequences import (
    Alphabet,
    Array,
    Sequences,
    concatenate,
    offsets,
    owners,
    spread,
)
from normalizer.ranking.morphology import CAPITAL

KEPT_FEATURES = (
    *("known", "attested", "modern", "inflected"),
    *("exact.word_count", "exact.pair_count", "unchanged", "spaces_written"),
    *("analysed", "analysis.score", "added"),
)
"""Those of the ranker's features that later stages use: the columns of `NBest.features`."""
IS_KNOWN, IN_PAIRS, IN_MODERN, WORD_SEEN, IS_UNCHANGED, SPLITS = map(
    KEPT_FEATURES.index,
    ("known", "attested", "modern", "exact.word_count", "unchanged", "spaces_written"),
)
IS_ANALYSED, ANALYSIS_SCORE, IS_ADDED = map(
    KEPT_FEATURES.index, ("analysed", "analysis.score", "added")
)


class NBest(NamedTuple):
    """The candidates of distinct words, in the decoder's order, with no regard to context."""

    alphabet: Alphabet
    keys: Sequence[str]
    originals: Sequences
    candidates: Candidates
    flags: Array
    """Morphology's marks on each letter of the candidates' forms."""
    tags: Array
    """Hashes that are equal for candidates that are inflected alike."""
    features: Array
    score: Array
    """ln P of each candidate."""
    none: Array
    """ln P that a word's right form is not listed."""
    least: Array
    """A probability that no context takes from a candidate, because a table or a user gave it."""
    all_features: Features | None = None
    """For the ranker. They are large, and so are dropped once a batch has been scored."""

    def best(self) -> Array:
        """Each word's likeliest candidate."""
        first = self.candidates.first
        is_best = self.score == np.maximum.reduceat(self.score, first[:-1])[owners(first)]
        return is_best.nonzero()[0][offsets(is_best)[first[:-1]]]

    def forms(self, chosen: Array) -> list[str]:
        return self.alphabet.decode(self.candidates.forms.take(chosen))

    def is_name(self, chosen: Array) -> Array:
        """Whether the model would give each of these candidates a capital."""
        return self.flags[self.candidates.forms.starts[chosen]] & CAPITAL > 0

    def is_seen(self) -> Array:
        """Whether the training pairs have each word's spelling."""
        return self.features[self.candidates.first[:-1], WORD_SEEN] > 0

    def locate(self, words: Array, digests: Array) -> Array:
        """The candidate of each word that has the form with this digest, or -1."""
        listed, starts = spread(self.candidates.first, words)
        asked = owners(starts)
        matches = self.candidates.digests[listed] == digests[asked]
        located = np.full(len(words), -1)
        located[asked[matches]] = listed[matches]
        return located

    def replaced(self, words: Array, other: NBest) -> NBest:
        """With the other's lists in place of these words'."""
        both, order = merged([self, other]), np.arange(len(self.keys))
        order[words] = len(order) + np.arange(len(words))
        listed, first = spread(both.candidates.first, order)
        _, forms, links, *columns = both.candidates
        letters, _ = spread(forms.starts, listed)
        return NBest(
            self.alphabet,
            self.keys,
            self.originals,
            Candidates(
                first, forms.take(listed), links.take(listed), *(each[listed] for each in columns)
            ),
            both.flags[letters],
            both.tags[listed],
            both.features[listed],
            both.score[listed],
            both.none[order],
            both.least[listed],
        )

    def rescored(self, score: Array, none: Array) -> NBest:
        """With these scores, shifted so that each word's probabilities sum to 1 with `none`."""
        first = self.candidates.first
        total = np.logaddexp(np.logaddexp.reduceat(score, first[:-1]), none)
        score, none = score - total[owners(first)], none - total
        return self._replace(score=score.astype(np.float32), none=none.astype(np.float32))


class Analyses(NamedTuple):
    """A morphological verdict on each of some candidates, and the analysis of each known one."""

    known: list[bool]
    analysis: list[str | None]


class Scorer:
    """An opinion on candidates out of context. A scorer overrides either method, or both."""

    def rescore(self, nbest: NBest) -> NBest:
        return nbest

    def analyse(self, nbest: NBest, chosen: Array, earlier: Analyses | None) -> Analyses | None:
        """Takes the verdicts of the scorers before it on these candidates, and gives its own."""
        return earlier


def merged(batches: Sequence[NBest]) -> NBest:
    if len(batches) == 1:
        return batches[0]
    alphabets, keys, originals, listed, *arrays, _ = zip(*batches, strict=True)
    first, forms, links, *columns = zip(*listed, strict=True)
    candidates = Candidates(
        offsets(np.concatenate([np.diff(starts) for starts in first])),
        concatenate(forms),
        concatenate(links),
        *map(np.concatenate, columns),
    )
    every_key = [key for batch in keys for key in batch]
    flags, tags, features, score, none, least = map(np.concatenate, arrays)
    words = concatenate(originals)
    return NBest(
        alphabets[0], every_key, words, candidates, flags, tags, features, score, none, least
    )
