"""Each word's candidates and their probabilities, with no regard to context."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from normalizer.decoder.found import Candidates
from normalizer.decoder.hypotheses import CHANNEL, SOURCE
from normalizer.numeric.network import Network, choose
from normalizer.numeric.sequences import Array, Sequences, concatenate, offsets, owners, spread
from normalizer.options import Options
from normalizer.ranking import features
from normalizer.ranking.features import MEASURED
from normalizer.ranking.morphology import ATTESTED, INFLECTED, KNOWN, MODERN
from normalizer.ranking.speller import BEAM, Speller

_BATCH = 512
"""Words are worked on in batches whose arrays stay in the processor's cache."""

_KEPT_COLUMNS = np.array(
    [
        MEASURED + KNOWN,
        MEASURED + ATTESTED,
        MEASURED + MODERN,
        MEASURED + INFLECTED,
        features.TIMES_SEEN,
        features.PAIR_SEEN,
        features.UNCHANGED,
        features.SPACES_WRITTEN,
    ]
)
IS_KNOWN, IN_PAIRS, IN_MODERN, AS_INFLECTED, WORD_SEEN, PAIR_SEEN, IS_UNCHANGED, SPLITS = range(8)
"""The columns of `Shortlists.facts`."""


class Rankers(NamedTuple):
    with_morphology: Network
    without_morphology: Network


class Shortlists(NamedTuple):
    """The candidates of distinct words, in the decoder's order."""

    keys: Sequence[str]
    originals: Sequences
    found: Candidates
    flags: Array
    """Morphology's, beside the letters of the forms."""
    facts: Array
    score: Array
    """ln P of each candidate."""
    none: Array
    """ln P that a word's right form is not listed."""

    def best(self) -> Array:
        """Each word's likeliest candidate."""
        first = self.found.first
        is_best = self.score == np.maximum.reduceat(self.score, first[:-1])[owners(first)]
        return is_best.nonzero()[0][offsets(is_best)[first[:-1]]]

    def locate(self, words: Array, forms: Array) -> Array:
        """The candidate of each word that has the digest in `forms`, or -1."""
        return locate(self.found, words, forms)


def locate(found: Candidates, words: Array, forms: Array) -> Array:
    candidates, starts = spread(found.first, words)
    asked = owners(starts)
    matches = found.digests[candidates] == forms[asked]
    located = np.full(len(words), -1)
    located[asked[matches]] = candidates[matches]
    return located


def shortlist(
    speller: Speller,
    rankers: Rankers,
    keys: Sequence[str],
    options: Options,
    wanted: Sequence[Sequence[str]] = (),
) -> Shortlists:
    """List and rank the candidates of one or more words."""
    plain = options.ranking == "channel"
    beam = BEAM
    if options.n > 10:  # Some hypotheses spell the same form.
        beam = beam._replace(
            width=beam.width + 3 * options.n, size=beam.size + options.n, least=3 * options.n
        )
    if plain:  # With no tagger to guide it, the search must try every link.
        beam = beam._replace(width=beam.width // 2, margin=2 * beam.margin, slack=np.inf)
    ranker = rankers.without_morphology if options.morphology == "off" else rankers.with_morphology
    batches = []
    for start in range(0, len(keys), _BATCH):
        batch = keys[start : start + _BATCH]
        symbols, found, rows, flags = speller.candidates(
            batch, beam, plain=plain, wanted=wanted[start : start + _BATCH]
        )
        if plain:
            score, none = normalized(
                found.parts[:, CHANNEL] + found.parts[:, SOURCE],
                np.full(len(batch), -np.inf),
                found.first,
            )
        else:
            score, none = choose(ranker, rows, found.first)
        facts = rows.numbers[:, _KEPT_COLUMNS]
        batches.append(Shortlists(batch, symbols, found, flags, facts, score, none))
    return merged(batches)


def normalized(score: Array, none: Array, first: Array) -> tuple[Array, Array]:
    """Shift each word's scores so that its probabilities, that of none included, sum to 1."""
    total = np.logaddexp(np.logaddexp.reduceat(score, first[:-1]), none)
    return (score - total[owners(first)]).astype(np.float32), (none - total).astype(np.float32)


def merged(batches: Sequence[Shortlists]) -> Shortlists:
    if len(batches) == 1:
        return batches[0]
    keys, originals, found, *arrays = zip(*batches, strict=True)
    first, forms, links, *columns = zip(*found, strict=True)
    candidates = Candidates(
        offsets(np.concatenate([np.diff(starts) for starts in first])),
        concatenate(forms),
        concatenate(links),
        *map(np.concatenate, columns),
    )
    every_key = [key for batch in keys for key in batch]
    return Shortlists(every_key, concatenate(originals), candidates, *map(np.concatenate, arrays))
