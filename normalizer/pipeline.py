"""The steps from a scribe's text to its units, in the order of docs/model.md.

`run` calls each step once, and the steps follow it in that order. Training calls the same ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from normalizer.adaptation.corrections import Adaptation
from normalizer.channel.favoured import NOTHING_FAVOURED, Favoured
from normalizer.context.bigrams import bigram_features
from normalizer.context.breaks import mend_breaks
from normalizer.context.choice import Choice, Evidence, confirmed_lattice
from normalizer.context.clause import clause_fits
from normalizer.context.habits import habit_features
from normalizer.context.joins import Proposal, span_features
from normalizer.context.modernity import MODERNITY, modernity
from normalizer.context.passage import Lattice, Passage
from normalizer.context.posteriors import Posteriors, out_of_context
from normalizer.context.segmentation import Segmentation, segment, word_by_word
from normalizer.context.words import Words, find_words
from normalizer.interruption import checkpoint
from normalizer.model import Model
from normalizer.numeric.features import Features
from normalizer.numeric.sequences import Array, owners
from normalizer.options import Options
from normalizer.output.candidates import CandidateBuilder
from normalizer.output.units import UnitBuilder
from normalizer.output.words import with_words
from normalizer.ranking.nbest import NBest, Scorer, merged
from normalizer.ranking.ranker import built_in_morphology, first_scorer, rank
from normalizer.ranking.stems import inflected, with_forms
from normalizer.results import Unit
from normalizer.safeguards import Safeguards
from normalizer.text.keys import original_keys
from normalizer.text.sections import Section

_SEARCHED_AGAIN_BELOW = 0.6


@dataclass(frozen=True)
class Pipeline:
    model: Model
    options: Options
    adaptation: Adaptation | None = None
    extra_scorers: Sequence[Scorer] = ()
    """Those that are not part of the model, such as Hunspell."""

    favoured: Favoured = NOTHING_FAVOURED
    """The links of this scribe's own."""
    is_another_scribe: bool = False
    """The corrections come from another hand, and so say nothing of this one's habits."""

    def run(self, section: Section, *, alone: bool = False) -> list[Unit]:
        """If the words stand `alone`, each is read as if it were the only one."""
        checkpoint()
        search = self.model.search
        words = find_words(search, section, self.options.brackets)
        if not words.tokens:
            return self.tag(self._output(words).finished([], []), words.text, words.offset)
        in_context = self.options.ranking == "learned" and not alone
        observed = self.adaptation.observed if self.adaptation else None
        reader = replace(self, favoured=observed.favoured) if observed else self
        if in_context and self.adaptation and self.adaptation.is_another_scribes(words.keys):
            reader = replace(reader, is_another_scribe=True)

        nbest, sure = reader.rank(words.keys), np.ones(len(words.tokens))
        if in_context:
            words, nbest, sure = mend_breaks(self.model.breaks, search, words, nbest, reader.rank)
        if in_context and not observed:
            reader = replace(reader, favoured=search.favoured_in(nbest))
            nbest = reader.rank_again(nbest)

        safeguards = Safeguards(self.model, self.options, self.adaptation)
        found = safeguards.survey(words, nbest, section.names, alone)
        passage = words.passage._replace(joinable=found.joinable(words.passage.joinable))
        segmentation = word_by_word(passage)
        if in_context:
            nbest, segmentation = reader.join(nbest, passage, safeguards.against_joins(found))
        spans = segmentation.units
        posteriors = reader.choose(
            nbest, passage.take(spans.start)._replace(word=spans.word), alone
        )
        posteriors, kept = safeguards.overrule(found, nbest, posteriors, spans)

        checkpoint()
        output = self._output(words)
        segmentation = segmentation._replace(confidence=segmentation.confidence * sure[spans.start])
        units = output.word_units(nbest, segmentation, posteriors, kept)
        tokens = [words.tokens[start] for start in spans.start.tolist()]
        if undecided := {
            n: t for n, t in enumerate(tokens) if t.undecided and not kept.is_given[n]
        }:
            keys = original_keys(token.readings[-1] for token in undecided.values())
            output.add_other_readings(units, undecided, reader.rank(keys))
        if not alone:
            output.withhold_guesses(units, kept)
        return self.tag(output.finished(units, tokens), words.text, words.offset)

    def _output(self, words: Words) -> UnitBuilder:
        candidates = CandidateBuilder(
            self.model.search, self.scorers, self.options, self.adaptation
        )
        return UnitBuilder(words, candidates)

    @cached_property
    def scorers(self) -> list[Scorer]:
        built_in = (
            built_in_morphology(self.model.search) if self.options.morphology != "off" else None
        )
        first = first_scorer(self.model.ranker, self.options)
        return [first, *filter(None, (built_in, self.model.bigrams)), *self.extra_scorers]

    def rank(self, keys: Sequence[str]) -> NBest:
        """Search for the candidates of distinct words, and score them out of context."""
        nbest, adaptation, model = self._search(keys), self.adaptation, self.model
        stems = (
            model.abbreviations.stems(nbest)
            if model.abbreviations and self.options.ranking == "learned"
            else []
        )
        if adaptation and adaptation.choices and not self.is_another_scribe:
            stems += adaptation.stems.find(nbest, adaptation.choices) + adaptation.conventions(
                nbest
            )
        stems = [
            each for each in stems if not adaptation or keys[each.word] not in adaptation.choices
        ]
        forms = inflected(model.search, stems, self._search)
        if given := {
            stem.word: (form, stem.probability)
            for stem, form in zip(stems, forms, strict=True)
            if form
        }:
            again = self._search(
                [keys[word] for word in given], [form for form, _ in given.values()]
            )
            nbest = with_forms(nbest, again, given)
        if adaptation and adaptation.choices:
            least = adaptation.overruling(nbest)
            if self.is_another_scribe:  # For a common spelling, training knows better than they.
                least *= ~nbest.is_seen()[owners(nbest.candidates.first)]
            nbest = nbest._replace(least=np.maximum(nbest.least, least))
        return nbest

    def _search(self, keys: Sequence[str], forms: Sequence[str] = ()) -> NBest:
        """If there are `forms`, each word's list has its own."""
        spellings, wanted = keys, [[form] for form in forms]
        if self.adaptation and self.adaptation.choices:
            spellings, confirmed = self.adaptation.respelled(keys), self.adaptation.wanted(keys)
            wanted = [some + list(forms[word : word + 1]) for word, some in enumerate(confirmed)]
        scorers = self.scorers[:1] if self.options.ranking == "channel" else self.scorers
        nbest = rank(self.model.search, scorers, spellings, self.options, wanted, self.favoured)
        return nbest._replace(keys=keys)

    def rank_again(self, nbest: NBest) -> NBest:
        """The doubtful words that the scribe's own links concern get new lists."""
        if not len(self.favoured.link):
            return nbest
        words = self.favoured.concerns(nbest.originals)
        words = words[np.exp(nbest.score[nbest.best()[words]]) < _SEARCHED_AGAIN_BELOW]
        if not len(words):
            return nbest
        return nbest.replaced(words, self.rank([nbest.keys[word] for word in words.tolist()]))

    def join(self, nbest: NBest, passage: Passage, against: Array) -> tuple[NBest, Segmentation]:
        """Divide the passage into units. The lists gain those of the spans that were tried."""
        if not self.model.joins or not (proposed := self.propose_joins(nbest, passage)):
            return nbest, word_by_word(passage)
        nbest, proposal, features = proposed
        spans = proposal.spans
        odds = self.model.joins.span_odds(features, nbest, proposal, self.adaptation)
        return nbest, segment(passage, spans, odds - against[spans.start])

    def propose_joins(
        self, nbest: NBest, passage: Passage
    ) -> tuple[NBest, Proposal, Features] | None:
        joins = self.model.joins
        proposal = joins and joins.propose(self.model.search, nbest, passage, self.adaptation)
        if not proposal:
            return None
        nbest = merged([nbest, self.rank(proposal.keys)])
        model = self.model
        features = span_features(
            model.search, model.bigrams, model.clause, nbest, passage, proposal
        )
        return nbest, proposal, features

    def choose(self, nbest: NBest, passage: Passage, alone: bool) -> Posteriors:
        """The probability of each candidate in its place."""
        if self.options.ranking == "channel" or (alone and not self.adaptation):
            return out_of_context(nbest, passage.word)
        reader = replace(self, adaptation=None) if self.is_another_scribe else self
        lattice, evidence = reader.gather_evidence(nbest, passage, alone)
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
