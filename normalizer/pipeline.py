"""The steps from a scribe's text to its units, in the order of docs/model.md.

`run` calls each step once, and the steps follow it in that order. Training calls the same ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from normalizer.adaptation.corrections import Adaptation
from normalizer.channel.favoured import NOTHING_FAVOURED, Favoured
from normalizer.context.bigrams import bigram_features
from normalizer.context.choice import (
    Choice,
    Evidence,
    Posteriors,
    confirmed_lattice,
    out_of_context,
)
from normalizer.context.clause import clause_fits
from normalizer.context.foreign import foreignness
from normalizer.context.habits import habit_features
from normalizer.context.joins import span_features
from normalizer.context.modernity import MODERNITY, modernity
from normalizer.context.passage import Lattice, Passage
from normalizer.context.segmentation import Segmentation, Spans, segment, word_by_word
from normalizer.context.words import find_words
from normalizer.model import Model
from normalizer.numeric.features import Features
from normalizer.numeric.sequences import Array
from normalizer.options import Options
from normalizer.output.candidates import CandidateBuilder
from normalizer.output.units import UnitBuilder
from normalizer.output.words import with_words
from normalizer.ranking.nbest import NBest, Scorer, merged
from normalizer.ranking.ranker import built_in_morphology, first_scorer, rank
from normalizer.results import Unit
from normalizer.text.keys import original_keys
from normalizer.text.sections import Section


@dataclass(frozen=True)
class Pipeline:
    model: Model
    options: Options
    adaptation: Adaptation | None = None
    extra_scorers: Sequence[Scorer] = ()
    """Those that are not part of the model, such as Hunspell."""

    def run(self, section: Section, *, alone: bool = False) -> list[Unit]:
        """If the words stand `alone`, each is read as if it were the only one."""
        search = self.model.search
        words = find_words(search, section, self.options.brackets)
        output = UnitBuilder(
            words, CandidateBuilder(search, self.scorers, self.options, self.adaptation)
        )
        if not words.tokens:
            return self.tag(output.finished([], []), words.text, words.offset)
        observed = (
            self.adaptation if self.adaptation and self.adaptation.observed is not None else None
        )
        favoured = observed.favoured if observed else NOTHING_FAVOURED
        nbest, passage = self.rank(words.keys, favoured), words.passage

        foreign, segmentation = np.zeros(len(words.tokens)), word_by_word(passage)
        if self.options.ranking == "learned" and not alone:
            if not observed:
                favoured = search.favoured_in(nbest)
                nbest, passage = self.rank_again(nbest, passage, favoured)
            foreign, passage = self.find_foreign(nbest, passage)
            nbest, segmentation = self.join(nbest, passage, favoured)
        spans = segmentation.units
        posteriors = self.choose(nbest, passage.take(spans.start)._replace(word=spans.word), alone)

        units = output.word_units(nbest, segmentation, posteriors, foreign)
        tokens = [words.tokens[start] for start in spans.start.tolist()]
        if undecided := {index: token for index, token in enumerate(tokens) if token.undecided}:
            keys = original_keys(token.readings[-1] for token in undecided.values())
            output.add_other_readings(units, undecided, self.rank(keys))
        return self.tag(output.finished(units, tokens), words.text, words.offset)

    @cached_property
    def scorers(self) -> list[Scorer]:
        built_in = (
            built_in_morphology(self.model.search) if self.options.morphology != "off" else None
        )
        first = first_scorer(self.model.ranker, self.options)
        return [first, *filter(None, (built_in, self.model.bigrams)), *self.extra_scorers]

    def rank(self, keys: Sequence[str], favoured: Favoured = NOTHING_FAVOURED) -> NBest:
        """Search for the candidates of distinct words, and score them out of context."""
        spellings, wanted = keys, list[list[str]]()
        if self.adaptation and self.adaptation.choices:
            spellings, wanted = self.adaptation.respelled(keys), self.adaptation.wanted(keys)
        scorers = self.scorers[:1] if self.options.ranking == "channel" else self.scorers
        nbest = rank(self.model.search, scorers, spellings, self.options, wanted, favoured)
        return nbest._replace(keys=keys)

    def rank_again(
        self, nbest: NBest, passage: Passage, favoured: Favoured
    ) -> tuple[NBest, Passage]:
        """The words that the scribe's own links concern get new lists, after the others."""
        if not len(favoured.link):
            return nbest, passage
        concerned, number = favoured.concerns(nbest.originals), np.arange(len(nbest.keys))
        number[concerned] = len(number) + np.arange(len(concerned))
        again = self.rank([nbest.keys[word] for word in concerned.tolist()], favoured)
        return merged([nbest, again]), passage._replace(word=number[passage.word])

    def find_foreign(self, nbest: NBest, passage: Passage) -> tuple[Array, Passage]:
        """The chance that each word is foreign, and the passage with no join at such a word."""
        if self.model.foreign is None:
            return np.zeros(len(passage.word)), passage
        foreign = foreignness(self.model.foreign, nbest, passage)
        is_native = np.maximum(foreign, np.roll(foreign, -1)) < 0.5
        return foreign, passage._replace(joinable=passage.joinable & is_native)

    def join(
        self, nbest: NBest, passage: Passage, favoured: Favoured
    ) -> tuple[NBest, Segmentation]:
        """Divide the passage into units. The lists gain those of the spans that were tried."""
        if not self.model.joins or not (proposed := self.propose_joins(nbest, passage, favoured)):
            return nbest, word_by_word(passage)
        nbest, spans, features = proposed
        odds = self.model.joins.span_odds(features, nbest, spans, self.adaptation)
        return nbest, segment(passage, spans, odds)

    def propose_joins(
        self, nbest: NBest, passage: Passage, favoured: Favoured = NOTHING_FAVOURED
    ) -> tuple[NBest, Spans, Features] | None:
        joins = self.model.joins
        proposal = joins and joins.propose(self.model.search, nbest, passage, self.adaptation)
        if not proposal:
            return None
        nbest = merged([nbest, self.rank(proposal.keys, favoured)])
        model = self.model
        features = span_features(
            model.search, model.bigrams, model.clause, nbest, passage, proposal
        )
        return nbest, proposal.spans, features

    def choose(self, nbest: NBest, passage: Passage, alone: bool) -> Posteriors:
        """The probability of each candidate in its place."""
        if self.options.ranking == "channel" or (alone and not self.adaptation):
            return out_of_context(nbest, passage.word)
        lattice, evidence = self.gather_evidence(nbest, passage, alone)
        return (self.model.choice or Choice()).posteriors(nbest, lattice, evidence)

    def tag(self, units: list[Unit], text: str, offset: int = 0) -> list[Unit]:
        """With `words`, if the options ask for them."""
        tagging, search = self.model.tagging, self.model.search
        if not (self.options.tags and tagging and search.analyser):
            return units
        return with_words(tagging, search.analyser, search.alphabet, units, text, offset)

    def gather_evidence(
        self, nbest: NBest, passage: Passage, alone: bool = False
    ) -> tuple[Lattice, Evidence]:
        lattice, confirmations = confirmed_lattice(nbest, passage, self.adaptation)
        channel, size = self.model.search.decoder.channel, (len(passage.word), len(MODERNITY))
        return lattice, Evidence(
            confirmations,
            habits=habit_features(channel, nbest, lattice, self.adaptation, alone=alone),
            bigrams=bigram_features(self.model.bigrams, nbest, lattice),
            clause=clause_fits(self.model.clause, nbest, lattice),
            modernity=np.zeros(size, np.float32)
            if alone
            else modernity(nbest, passage, self.adaptation),
        )
