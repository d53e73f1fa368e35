"""What keeps the pipeline from making a text worse: the stages that may leave a word as it is.

They know what the Bibles could not teach the classifiers. A user's correction overrules them all.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from normalizer.adaptation.capitals import capitals_of, has_capital
from normalizer.adaptation.corrections import Adaptation
from normalizer.context.archaisms import doubtful_changes
from normalizer.context.foreign import foreignness
from normalizer.context.initials import initials
from normalizer.context.modernity import MOSTLY_MODERN, WHOLLY_MODERN, how_modern
from normalizer.context.names import NewNames, no_names
from normalizer.context.posteriors import Posteriors
from normalizer.context.segmentation import Spans
from normalizer.context.words import Words
from normalizer.grammar.analyser import measured
from normalizer.grammar.measures import ANALYSED
from normalizer.model import Model
from normalizer.numeric.sequences import Array, owners
from normalizer.options import Options
from normalizer.output.units import Kept
from normalizer.ranking.nbest import IS_ANALYSED, IS_UNCHANGED, NBest
from normalizer.text.keys import modern_key, original_keys

_STAYS_IN_MODERN_TEXT = 0.7
_PROBABLE = 0.4
_IF_OLD_SPELLING = 3
"""A word that a known old spelling explains is a name only if that is all but certain."""
_AGAINST_JOINS = 2.5
"""The log odds against joining words of a text whose word boundaries are probably today's, and
against joining a word that has been explained by itself."""


class Findings(NamedTuple):
    """Each array has an entry for each word of a passage."""

    names: NewNames
    foreign: Array
    """The chance that it is in another language."""
    is_unresolved: Array
    """It is an abbreviation of unknown meaning."""
    is_expanded: Array
    """A table or a taught stem says what it is."""
    modernity: Array

    def joinable(self, joinable: Array) -> Array:
        is_free = (self.foreign < 0.5) & (self.names.chance < 0.5) & ~self.is_unresolved
        return joinable & is_free & np.roll(is_free, -1)


@dataclass(frozen=True)
class Safeguards:
    model: Model
    options: Options
    adaptation: Adaptation | None

    def survey(self, words: Words, nbest: NBest, marked: Sequence[str], alone: bool) -> Findings:
        """`marked` are the written words that the source marks as names."""
        model, word = self.model, words.passage.word
        nothing = np.zeros(len(word))
        found = Findings(no_names(nbest, len(word)), nothing, nothing > 0, nothing > 0, nothing)
        if self.options.ranking == "channel":
            return found
        is_open = ~self._is_given(nbest)[word]
        is_capital = has_capital([token.readings[0] for token in words.tokens])
        names = self._names(words, nbest, is_capital, marked, alone)
        found = found._replace(names=names._replace(chance=names.chance * is_open))
        if alone:
            return found
        if model.foreign and self.options.foreign == "auto":
            # A word that was confirmed as it is written may still be foreign.
            stays = (nbest.features[nbest.best(), IS_UNCHANGED] > 0) & ~_has_least(nbest)
            foreign = foreignness(model.foreign, nbest, words) * (is_open | stays[word])
            found = found._replace(foreign=foreign)
        if model.abbreviations:
            is_short = model.abbreviations.unresolved(nbest)[word] | initials(words, is_capital)
            found = found._replace(
                is_unresolved=is_short & is_open & (found.foreign < 0.5),
                is_expanded=(_has_least(nbest) & ~nbest.is_seen())[word],
            )
        return found._replace(modernity=how_modern(nbest, words.passage, self.adaptation))

    def against_joins(self, found: Findings) -> Array:
        """The log odds to take from a span that starts at each word."""
        is_modern = (found.modernity > WHOLLY_MODERN) & bool(self.model.archaisms)
        return _AGAINST_JOINS * (is_modern | found.is_expanded | np.roll(found.is_expanded, -1))

    def overrule(
        self, found: Findings, nbest: NBest, posteriors: Posteriors, units: Spans
    ) -> tuple[Posteriors, Kept]:
        is_given, is_single = self._is_given(nbest)[units.word], units.end - units.start == 1
        modernity, stays = found.modernity[units.start], np.zeros(len(units.word))
        is_name = found.names.chance[units.start] * is_single
        is_open = (modernity > MOSTLY_MODERN) & ~is_given & is_single
        # An old spelling that would stay is worth mending in a text of any age.
        may_be_old = is_open | (_would_stay(nbest, posteriors) & ~is_given & is_single)
        if self.model.archaisms and may_be_old.any():
            posteriors, is_old = self.model.archaisms.applied(
                nbest, posteriors, units.word, may_be_old
            )
            is_name[is_old] **= _IF_OLD_SPELLING
            is_rare = is_open & ~is_old & (modernity > WHOLLY_MODERN)
            if is_rare.any():
                search = self.model.search
                forms = search.alphabet.encode(list(map(modern_key, nbest.keys)))
                is_word = measured(search.analyser, forms).numbers[units.word, ANALYSED] > 0
                stays = _STAYS_IN_MODERN_TEXT * (
                    is_rare & doubtful_changes(nbest, posteriors, is_word)
                )
                posteriors = posteriors.mixed(stays, np.zeros(len(nbest.score)))
        if is_name.any():
            # In a text of today, a name is not even respelled.
            is_current = is_name * (modernity > WHOLLY_MODERN)
            posteriors = posteriors.mixed(is_current, np.zeros(len(nbest.score)))
            stays, is_name = (1 - is_current) * stays + is_current, is_name - is_current
            _, as_written, respelled = found.names
            posteriors = posteriors.mixed(
                is_name, np.pad(respelled, (0, len(nbest.score) - len(respelled)))
            )
            stays = (1 - is_name) * stays + is_name * as_written[np.where(is_single, units.word, 0)]
        is_written = nbest.features[posteriors.candidate, IS_UNCHANGED]
        gain = is_written * stays[owners(posteriors.first)]
        posteriors = posteriors._replace(probability=posteriors.probability + gain)
        stays[np.add.reduceat(is_written, posteriors.first[:-1]) > 0] = 0
        kept = Kept(
            as_written=stays,
            foreign=found.foreign[units.start],
            is_unresolved=found.is_unresolved[units.start],
            keeps_case=modernity > MOSTLY_MODERN,
            is_given=is_given,
        )
        return posteriors.at_least(nbest.least[posteriors.candidate]), kept

    def _is_given(self, nbest: NBest) -> Array:
        """Whether a correction or a table says what each word is."""
        confirmed = self.adaptation.choices if self.adaptation else {}
        is_given = _has_least(nbest)
        return is_given | [key in confirmed for key in nbest.keys] if confirmed else is_given

    def _names(
        self, words: Words, nbest: NBest, is_capital: Array, marked: Sequence[str], alone: bool
    ) -> NewNames:
        observed = self.adaptation.observed if self.adaptation else None
        passage, capitals = words.passage, observed.capitals if observed else None
        if not self.model.names or not (is_capital.any() or marked or capitals):
            return no_names(nbest, len(passage.word))
        if not capitals:
            counted, is_inner = slice(0 if alone else None), passage.follows & ~passage.paused
            capitals = capitals_of(
                nbest,
                passage.word[counted],
                is_capital[counted],
                is_inner[counted],
                original_keys(marked),
            )
        return self.model.names.find(self.model.search, nbest, words, is_capital, capitals)


def _would_stay(nbest: NBest, posteriors: Posteriors) -> Array:
    """Whether each unit would probably be left as it is written, though that is no word."""
    features = nbest.features[posteriors.candidate]
    is_strange = features[:, IS_UNCHANGED] * (features[:, IS_ANALYSED] == 0)
    return np.add.reduceat(posteriors.probability * is_strange, posteriors.first[:-1]) > _PROBABLE


def _has_least(nbest: NBest) -> Array:
    return np.maximum.reduceat(nbest.least, nbest.candidates.first[:-1]) > 0
