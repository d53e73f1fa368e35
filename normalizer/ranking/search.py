"""The search stage: from the keys of words to their candidates, described for the ranker."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from normalizer.channel.favoured import NOTHING_FAVOURED, Favoured, find_favoured
from normalizer.channel.rules import RuleBook
from normalizer.channel.spelling import Script
from normalizer.decoder.hypotheses import PLAIN_WEIGHTS, TAGGER, Decoder
from normalizer.decoder.search import Beam
from normalizer.grammar.analyser import Analyser
from normalizer.numeric.sequences import Alphabet, offsets
from normalizer.numeric.shapes import expect, require, within
from normalizer.options import Options
from normalizer.ranking.features import FEATURES, FeatureModels, describe
from normalizer.ranking.listing import Request, list_candidates
from normalizer.ranking.memory import FOLDED, all_spelling_keys, commonest_forms
from normalizer.ranking.nbest import IS_ADDED, IS_ANALYSED, KEPT_FEATURES, NBest
from normalizer.source.phrases import NO_PHRASES, Phrases

BEAM = Beam(width=72, size=28, least=15, margin=7.4, slack=1.0)

_TRUSTED, _UNUSUAL = np.log(0.3), -6.0
_KEPT_COLUMNS = np.array([FEATURES.numbers.index(name) for name in KEPT_FEATURES])


def beam_for(options: Options) -> Beam:
    beam = BEAM
    if options.n > 10:  # Some hypotheses spell the same form.
        beam = beam._replace(
            width=beam.width + 3 * options.n, size=beam.size + options.n, least=3 * options.n
        )
    if options.ranking == "channel":  # With no tagger to guide it, the search must try every link.
        beam = beam._replace(width=beam.width // 2, margin=2 * beam.margin, slack=np.inf)
    return beam


@dataclass(frozen=True)
class Search:
    script: Script
    alphabet: Alphabet
    decoder: Decoder
    models: FeatureModels
    analyser: Analyser | None = None
    """Only a model that was trained with tagged text has one."""
    phrases: Phrases | None = None

    def nbest(
        self,
        keys: Sequence[str],
        beam: Beam = BEAM,
        *,
        plain: bool = False,
        wanted: Sequence[Sequence[str]] = (),
        favoured: Favoured = NOTHING_FAVOURED,
    ) -> NBest:
        """Lists whose scores are only the ranker's priors.

        A word's list also has the forms `wanted` for it, and those that training suggests unless
        the list is `plain`: the noisy channel's own.
        """
        request = Request(
            self.script.encode(keys),
            self.alphabet.encode(unicodedata.normalize("NFC", "\n".join(keys)).split("\n")),
            offsets(list(map(len, wanted)) or [0] * len(keys)),
            self.alphabet.encode([form for some in wanted for form in some]),
            favoured,
        )
        decoder = self.decoder._replace(weights=PLAIN_WEIGHTS) if plain else self.decoder
        grammar = self.analyser.grammar if self.analyser else None
        lookups = list_candidates(decoder, grammar, self.models.memory, request, beam, plain=plain)
        features, flags = describe(decoder, self.models, self.phrases or NO_PHRASES, lookups)
        return NBest(
            self.alphabet,
            keys,
            lookups.originals,
            lookups.candidates,
            flags,
            lookups.measures.tag,
            features=features.rows.numbers[:, _KEPT_COLUMNS],
            score=features.rows.prior,
            none=np.zeros(len(keys), np.float32),
            least=np.zeros(len(features.rows.prior), np.float32),
            all_features=features,
        )

    def favoured_in(self, nbest: NBest) -> Favoured:
        """What the real words behind unusual spellings show about their scribe."""
        best, links = nbest.best(), nbest.candidates.links
        features = nbest.features[best]
        is_unusual = (features[:, IS_ADDED] > 0) | (nbest.candidates.parts[best, TAGGER] < _UNUSUAL)
        is_new_word = is_unusual & (features[:, IS_ANALYSED] > 0) & ~nbest.is_seen()
        witnesses = np.flatnonzero(
            is_new_word & (nbest.score[best] > _TRUSTED) & (links.lengths[best] > 0)
        )
        read = links.take(best[witnesses])
        return find_favoured(self.decoder.channel.links, nbest.originals, witnesses, read)

    def folded(self, keys: Sequence[str]) -> list[int]:
        """Hashes that are equal for variants of one spelling."""
        return all_spelling_keys(self.script.encode(keys), self.models.memory.fold)[FOLDED].tolist()

    def commonest(self, keys: Sequence[str]) -> list[str | None]:
        """Each word's commonest normalization in training, if it was seen."""
        memory = self.models.memory
        numbers = commonest_forms(memory.exact, self.script.encode(keys), memory.fold)
        forms = iter(self.alphabet.decode(memory.forms.take(numbers[numbers >= 0])))
        return [next(forms) if number >= 0 else None for number in numbers.tolist()]

    @cached_property
    def labels(self) -> list[str]:
        """The modern letters of each link."""
        return self.alphabet.decode(self.decoder.channel.links.labels)

    @cached_property
    def rule_book(self) -> RuleBook:
        return RuleBook(self.decoder.channel, self.script.alphabet, self.alphabet)

    def check(self) -> None:
        old, new, links = len(self.script.alphabet), len(self.alphabet), self.decoder.channel.links
        expect(links, "first", np.int32, old + 1)
        expect(self.models.memory, "fold", np.uint16, old)
        within(links.labels.symbols, "labels", new)
        within(self.models.memory.forms.symbols, "forms", new)
        self.decoder.source.check_symbols(new)
        if self.models.backward:
            self.models.backward.check_symbols(new)
        nodes = len(self.decoder.lexicon.word_mass)
        require(len(self.models.morphology.stem_class) == nodes, "the stems are another lexicon's")
