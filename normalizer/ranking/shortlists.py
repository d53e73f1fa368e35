"""Each word's candidates and their probabilities, with no regard to context."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from normalizer.channel.spelling import Script
from normalizer.decoder.hypotheses import CHANNEL, PLAIN_WEIGHTS, SOURCE, Decoder
from normalizer.decoder.search import Beam, Candidates, Required, decode
from normalizer.numeric.network import Network, Rows, choose
from normalizer.numeric.sequences import (
    UNKNOWN,
    WHOLE,
    Alphabet,
    Array,
    Sequences,
    concatenate,
    digests,
    offsets,
    owners,
    ranges,
    spread,
)
from normalizer.options import Options
from normalizer.ranking import features
from normalizer.ranking.features import MEASURED, Originals, describe
from normalizer.ranking.memory import Memory, find, spelling_digests
from normalizer.ranking.morphology import ATTESTED, INFLECTED, KNOWN, MODERN, Morphology

BEAM = Beam(width=16, size=16, slack=0.0)
_REMEMBERED = 5
"""This many of a word's normalizations in training are always listed."""
_BATCH = 512
"""Words are worked on in batches whose arrays stay in the processor's cache."""

_KEPT_COLUMNS = np.array(
    [
        MEASURED + KNOWN,
        MEASURED + ATTESTED,
        MEASURED + MODERN,
        MEASURED + INFLECTED,
        features.TIMES_SEEN,
        features.TIMES_SEEN + 1,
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


@dataclass(frozen=True)
class Speller:
    """Everything that lists and describes the candidates of a word."""

    script: Script
    alphabet: Alphabet
    decoder: Decoder
    memory: Memory
    morphology: Morphology

    def candidates(
        self,
        keys: Sequence[str],
        beam: Beam = BEAM,
        *,
        plain: bool = False,
        wanted: Sequence[Sequence[str]] = (),
    ) -> tuple[Sequences, Candidates, Rows, Array]:
        """The encoded words, their candidates, a ranker's rows and morphology's flags.

        A word's list also has the forms that training saw for it, the word itself and those
        `wanted` for it, unless the list is `plain`: the noisy channel's own.
        """
        symbols = self.script.encode(keys)
        exact, folded = spelling_digests(symbols, self.memory.fold)
        composed = unicodedata.normalize("NFC", "\n".join(keys)).split("\n")
        unchanged = self.alphabet.encode(composed)
        originals = Originals(
            symbols,
            find(self.memory.exact, exact),
            find(self.memory.folded, folded),
            digests(unchanged, WHOLE),
        )
        decoder = self.decoder
        if plain:
            decoder = decoder._replace(weights=PLAIN_WEIGHTS)
            required = Required(np.zeros(len(keys) + 1, np.int32), unchanged)
        else:
            required = self._required(keys, originals.exact, unchanged, wanted)
        found = decode(decoder, symbols, required, beam)
        return symbols, found, *describe(decoder, self.memory, self.morphology, originals, found)

    def commonest(self, keys: Sequence[str]) -> list[str | None]:
        """Each word's commonest normalization in training, if it was seen."""
        index = self.memory.exact
        place = find(index, spelling_digests(self.script.encode(keys), self.memory.fold)[0])
        forms = self.memory.forms.take(index.form.take(index.first[place], mode="clip"))
        seen = (place < len(index.digests)).tolist()
        return [
            f if is_seen else None
            for f, is_seen in zip(self.alphabet.decode(forms), seen, strict=True)
        ]

    def _required(
        self,
        keys: Sequence[str],
        seen: Array,
        unchanged: Sequences,
        wanted: Sequence[Sequence[str]],
    ) -> Required:
        index = self.memory.exact
        firsts = index.first[seen]
        entries, starts = ranges(firsts, np.minimum(index.first[seen + 1] - firsts, _REMEMBERED))
        is_modern = np.ones(len(keys), np.bool_)
        is_modern[owners(unchanged.starts)[unchanged.symbols == UNKNOWN]] = False
        words = [owners(starts), is_modern.nonzero()[0]]
        forms = [self.memory.forms.take(index.form[entries]), unchanged.take(words[1])]
        if any(wanted):
            words.append(owners(offsets(list(map(len, wanted)))))
            forms.append(self.alphabet.encode([form for some in wanted for form in some]))
        word = np.concatenate(words)
        first = offsets(np.bincount(word, minlength=len(keys)))
        return Required(first, concatenate(forms).take(word.argsort(kind="stable")))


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
    if options.n > BEAM.size - 4:
        beam = Beam(width=2 * options.n, size=options.n + 4, slack=BEAM.slack)
    if plain:  # With no tagger to guide it, the search must try every link.
        beam = Beam(width=2 * beam.width, size=beam.size, slack=np.inf)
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
