"""Reading a passage: from the keys of its words to the probability of each candidate in place."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np

from normalizer.document import boundaries, habits
from normalizer.document.adaptation import Adaptation
from normalizer.document.boundaries import Spans
from normalizer.document.choice import Evidence, choice_rows
from normalizer.document.context import Lattice, context_scores, lattice_of, with_fitting_splits
from normalizer.document.passage import (
    MODERNITY_COLUMNS,
    Contenders,
    Passage,
    contenders,
    modernity,
)
from normalizer.model import Model
from normalizer.numeric.network import Rows, choose, is_trained
from normalizer.numeric.sequences import Array, numbered, owners, spread
from normalizer.options import Options
from normalizer.ranking.hunspell import ACCEPTED_BONUS, Hunspell
from normalizer.ranking.shortlists import IN_PAIRS, Shortlists, merged, normalized, shortlist
from normalizer.text.tokens import MAX_WORD_LENGTH

_CONFIRMED_JOIN = 4.0
"""The least log odds of a span that was confirmed as one unit."""
_OVERTURNED_ABOVE = -9.0
"""A few confirmations can overturn what the model thought all but impossible."""
_CORRECTION = 0.6
"""The least probability of the only form that a word was ever corrected to."""


class Choices(NamedTuple):
    """Word `t` of a passage has the entries `first[t]:first[t + 1]`, in no particular order."""

    first: Array
    candidate: Array
    probability: Array


class Joins(NamedTuple):
    lists: Shortlists
    """Of the passage's words and then of the spans, each read as one unit."""
    spans: Spans
    word: Array
    rows: Rows


class Weighing(NamedTuple):
    rivals: Contenders
    lattice: Lattice
    evidence: Evidence
    rows: Rows


@dataclass(frozen=True)
class Reader:
    """The steps of reading under one set of options. Training runs the same steps."""

    model: Model
    options: Options
    adaptation: Adaptation | None = None
    hunspell: Hunspell | None = None

    def spell(self, lists: Shortlists, candidates: Array) -> list[str]:
        return self.model.speller.alphabet.decode(lists.found.forms.take(candidates))

    def shortlist(self, keys: Sequence[str]) -> Shortlists:
        wanted: list[list[str]] = []
        spellings = keys
        if self.adaptation and self.adaptation.choices:
            wanted = self.adaptation.wanted(keys)
            spellings = [key.translate(self.adaptation.letters.respelling) or key for key in keys]
        lists = shortlist(self.model.speller, self.model.rankers, spellings, self.options, wanted)
        lists = lists._replace(keys=keys)
        if self.options.ranking == "channel":
            return lists
        lists = with_fitting_splits(self.model.word_models[0], partial(self.spell, lists), lists)
        if self.hunspell:
            asked = contenders(lists).candidate
            accepted = np.array([self.hunspell.accepts(form) for form in self.spell(lists, asked)])
            score = lists.score.copy()
            score[asked] += ACCEPTED_BONUS * (accepted | (lists.facts[asked, IN_PAIRS] > 0))
            score, none = normalized(score, lists.none + ACCEPTED_BONUS / 2, lists.found.first)
            lists = lists._replace(score=score, none=none)
        return lists

    def gap_rows(self, lists: Shortlists, passage: Passage) -> Rows:
        return boundaries.gap_rows(self.model.speller, lists, passage, modernity(lists, passage))

    def joins(self, lists: Shortlists, passage: Passage) -> Joins | None:
        """The spans that may be one word, if there are any."""
        if not passage.joinable.any() or not is_trained(self.model.choosers.gaps):
            return None
        odds = boundaries.log_odds(self.model.choosers.gaps, self.gap_rows(lists, passage))
        gaps = boundaries.gap_odds(passage, odds)
        written = [lists.keys[word] for word in passage.word.tolist()]
        if self.adaptation:
            joined = [key.split(" ") for key in self.adaptation.choices if " " in key]
            neighbours = {pair for key in joined for pair in zip(key, key[1:], strict=False)}
            for gap in passage.joinable.nonzero()[0].tolist():
                if (written[gap], written[gap + 1]) in neighbours:
                    gaps[gap] = max(gaps[gap], 0)
        spans = boundaries.likely_spans(gaps)
        keys = [
            " ".join(written[start:end])
            for start, end in zip(*map(np.ndarray.tolist, spans), strict=True)
        ]
        fits = np.array([len(key) <= MAX_WORD_LENGTH for key in keys], np.bool_)
        if not fits.any():
            return None
        distinct, word = numbered(compress(keys, fits))
        spans, joined_word = Spans(spans.start[fits], spans.end[fits]), len(lists.keys) + word
        both = merged([lists, self.shortlist(distinct)])
        rows = boundaries.span_rows(
            self.model.word_models,
            partial(self.spell, both),
            both,
            passage,
            modernity(lists, passage),
            gaps,
            spans,
            joined_word,
        )
        return Joins(both, spans, joined_word, rows)

    def span_odds(self, joins: Joins) -> Array:
        odds = boundaries.log_odds(self.model.choosers.spans, joins.rows)
        if self.adaptation:
            keys, choices = joins.lists.keys, self.adaptation.choices
            confirmed = np.array([keys[word] in choices for word in joins.word.tolist()])
            words = joins.spans.end - joins.spans.start
            odds = np.where(confirmed, np.maximum(odds, _CONFIRMED_JOIN * words), odds)
        return odds

    def weighing(self, lists: Shortlists, passage: Passage, *, alone: bool = False) -> Weighing:
        """If the words stand `alone`, none of them says anything about another."""
        confirmations = np.zeros((2, len(lists.score)))
        also = None
        if self.adaptation and self.adaptation.choices:
            confirmations = self.adaptation.confirmations(lists)
            also = confirmations.any(axis=0) | (lists.score > _OVERTURNED_ABOVE)
        rivals = contenders(lists, also)
        lattice = lattice_of(passage, rivals)
        evidence = Evidence(
            self._habits(lists, passage, rivals, alone), *confirmations[:, rivals.candidate]
        )
        context = context_scores(
            self.model.word_models, partial(self.spell, lists), passage, rivals, lattice
        )
        around = (
            np.zeros((len(passage.word), MODERNITY_COLUMNS), np.float32)
            if alone
            else modernity(lists, passage)
        )
        rows = choice_rows(lists, passage, rivals, lattice, evidence, context, around)
        return Weighing(rivals, lattice, evidence, rows)

    def _habits(
        self, lists: Shortlists, passage: Passage, rivals: Contenders, alone: bool
    ) -> Array:
        """Agreement with the document's own words, with confirmed ones, and with corrections."""
        ratios = np.ones((len(rivals.candidate), 3, habits.KINDS), np.float32)
        adaptation = self.adaptation
        if adaptation or not alone:
            events = habits.list_events(self.model.speller.decoder.channel, lists, rivals)
            own, word = habits.shares(rivals), owners(rivals.first)
            if adaptation and adaptation.observed is not None:
                own *= np.array([key in adaptation.observed_keys for key in lists.keys])[word]
                ratios[:, 0] = habits.agreement(adaptation.observed, events, rivals.first, own)
            elif not alone:
                own *= (np.bincount(passage.word, minlength=len(lists.keys)) > 0)[word]
                table = habits.empty_table()
                habits.tally(table, events, own)
                ratios[:, 0] = habits.agreement(table, events, rivals.first, own)
            if adaptation and adaptation.choices:
                nothing = np.zeros_like(own)
                ratios[:, 1] = habits.agreement(adaptation.confirmed, events, rivals.first, nothing)
                ratios[:, 2] = habits.surprise(adaptation.confirmed, adaptation.expected, events)
        return np.log(np.clip(ratios, 1e-18, 1e18)).reshape(len(ratios), -1)

    def choices(self, lists: Shortlists, passage: Passage, *, alone: bool = False) -> Choices:
        if self.options.ranking == "channel" or (alone and not self.adaptation):
            return unweighed(lists, passage.word)
        rivals, lattice, evidence, rows = self.weighing(lists, passage, alone=alone)
        score, rest = choose(self.model.choosers.words, rows, lattice.first)
        chosen = np.exp(score.astype(np.float64))
        rest = np.exp(rest.astype(np.float64))
        if evidence.confirmations.any():
            _honour_corrections(rivals, lattice, evidence.confirmations, chosen, rest)
        # The candidates that did not contend keep their shares of what is left.
        first, candidate, probability = unweighed(lists, passage.word)
        probability *= (rest / np.exp(rivals.rest[passage.word]))[owners(first)]
        shift = (first[:-1] - lists.found.first[passage.word])[owners(lattice.first)]
        probability[rivals.candidate[lattice.contender] + shift] = chosen
        return Choices(first, candidate, probability)


def unweighed(lists: Shortlists, words: Array) -> Choices:
    """The words' candidates with the probabilities that they have out of context."""
    candidate, first = spread(lists.found.first, words)
    return Choices(first, candidate, np.exp(lists.score[candidate].astype(np.float64)))


def _honour_corrections(
    rivals: Contenders, lattice: Lattice, confirmations: Array, chosen: Array, rest: Array
) -> None:
    """An annotator who has only ever overruled the model on a word must not be overruled back."""
    word, token = owners(rivals.first), owners(lattice.first)
    is_sole = (confirmations > 0) & (confirmations == np.bincount(word, confirmations)[word])
    top = np.maximum.reduceat(rivals.probability, rivals.first[:-1])[word]
    lifted = (is_sole & (rivals.probability < top))[lattice.contender] & (chosen < _CORRECTION)
    scale = np.ones(len(rest))
    scale[token[lifted]] = (1 - _CORRECTION) / (1 - chosen[lifted])
    chosen *= scale[token]
    rest *= scale
    chosen[lifted] = _CORRECTION
