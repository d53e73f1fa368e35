"""Building a section's units from its words, their division and their candidates."""

import unicodedata
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from normalizer.context.posteriors import Posteriors, out_of_context
from normalizer.context.segmentation import Segmentation, Spans
from normalizer.context.words import Words
from normalizer.numeric.sequences import Array, owners
from normalizer.output.candidates import CandidateBuilder, scaled, shortened
from normalizer.ranking.nbest import NBest
from normalizer.results import DOUBTFUL_BELOW, Candidate, Unit
from normalizer.text.case import apply_shape, shape
from normalizer.text.keys import original_key
from normalizer.text.tokens import Token

_WORTH_LISTING = 1e-3
_CONFIRMED = 0.95
_WILD = 0.06
"""A form that is no word, and less likely than this, is a worse answer than the original."""


class Kept(NamedTuple):
    """Why each unit of a passage may stay as it is written."""

    as_written: Array
    """The chance that its spelling is today's, if that is not among its candidates."""
    foreign: Array
    """The chance that it is in another language."""
    is_unresolved: Array
    keeps_case: Array
    is_given: Array
    """A correction or a table says what it is, so it does not stay for want of confidence."""


@dataclass(frozen=True)
class UnitBuilder:
    words: Words
    candidates: CandidateBuilder

    def word_units(
        self, nbest: NBest, segmentation: Segmentation, posteriors: Posteriors, kept: Kept
    ) -> list[Unit]:
        start = segmentation.units.start
        confidence = segmentation.confidence
        units = self._units(nbest, posteriors, segmentation.units, confidence, kept.keeps_case)
        for index in (kept.as_written > _WORTH_LISTING).nonzero()[0].tolist():
            units[index] = self._with_original(
                units[index], kept.as_written[index] * confidence[index], 1
            )
        for index in kept.is_unresolved.nonzero()[0].tolist():
            units[index] = self._left_as_written(units[index])
        for index in (kept.foreign >= 0.5).nonzero()[0].tolist():
            unit = self._with_original(units[index], kept.foreign[index], 1 - kept.foreign[index])
            units[index] = replace(unit, foreign=True)
        spans = segmentation.alternatives
        if len(spans.start):
            chances, owning = (
                out_of_context(nbest, spans.word),
                start.searchsorted(segmentation.alternative_of),
            )
            others = self._units(
                nbest, chances, spans, segmentation.alternative_confidence, kept.keeps_case[owning]
            )
            for index, other in zip(owning.tolist(), others, strict=True):
                units[index] = replace(units[index], alternative=(*units[index].alternative, other))
        return units

    def withhold_guesses(self, units: list[Unit], kept: Kept) -> None:
        """A wild guess, or one below the least confidence asked for, is only a candidate."""
        least = self.candidates.options.min_confidence
        for index, unit in enumerate(units):
            is_wild = unit.confidence < _WILD and unit.candidates[0].known is False
            if (is_wild or unit.confidence < least) and not (unit.foreign or kept.is_given[index]):
                units[index] = self._left_as_written(unit)

    def add_other_readings(self, units: list[Unit], tokens: dict[int, Token], nbest: NBest) -> None:
        """Units with brackets of unknown meaning are doubtful, and list both readings.

        `tokens` has those units' words by index, and `nbest` the last reading of each.
        """
        readings = [token.readings[-1] for token in tokens.values()]
        posteriors = out_of_context(nbest, np.arange(len(tokens)))
        others = self.candidates.ranked(nbest, posteriors, readings)
        for (index, token), other in zip(tokens.items(), others, strict=True):
            unit = self._with_both(units[index], other) if len(token.readings) > 1 else units[index]
            units[index] = replace(unit, doubtful=True)

    def finished(self, units: list[Unit], tokens: list[Token]) -> list[Unit]:
        """The units, of which `tokens` are the first words, among those that pass through."""
        for index, token in enumerate(tokens):
            if token.gaps:
                units[index] = _with_gaps(units[index], *token.gaps)
        if self.words.others:
            units += map(self._passed_through, self.words.others)
            units.sort(key=lambda unit: unit.start)
        adaptation = self.candidates.adaptation
        for index, unit in enumerate(units if adaptation and adaptation.literal else ()):
            if adaptation and (forms := adaptation.literal.get(original_key(unit.original))):
                units[index] = self._corrected(unit, forms)
        return units

    def _units(
        self,
        nbest: NBest,
        posteriors: Posteriors,
        spans: Spans,
        confidence: Array,
        keeps_case: Array,
    ) -> list[Unit]:
        """`confidence` is the chance that each span's boundaries are right."""
        tokens, text, offset = self.words.tokens, self.words.text, self.words.offset
        edges = list(zip(spans.start.tolist(), spans.end.tolist(), strict=True))
        written = [token.readings[0] for token in tokens]
        readings = [" ".join(written[first:last]) for first, last in edges]
        probability = posteriors.probability * confidence[owners(posteriors.first)]
        ranked = self.candidates.ranked(
            nbest, posteriors._replace(probability=probability), readings, keeps_case
        )
        units = []
        for (first, last), listed in zip(edges, ranked, strict=True):
            low, high, best = tokens[first].start, tokens[last - 1].end, listed[0]
            units.append(
                Unit(
                    text[low:high],
                    best.form,
                    best.probability,
                    listed,
                    low + offset,
                    high + offset,
                    doubtful=best.probability < DOUBTFUL_BELOW,
                )
            )
        return units

    def _passed_through(self, token: Token) -> Unit:
        original = self.words.text[token.start : token.end]
        form = "" if token.kind == "word" else original
        confidence = 0.5 if token.undecided else 1.0
        start, end = token.start + self.words.offset, token.end + self.words.offset
        candidates = (Candidate(form, confidence, 0.0, 0.0),)
        return Unit(
            original, form, confidence, candidates, start, end, token.kind, doubtful=token.undecided
        )

    def _with_original(self, unit: Unit, chance: float, others: float) -> Unit:
        """The unit as it is written gains this chance, and its candidates keep this share."""
        original, rest = self._original_and_rest(unit)
        (original,) = scaled(
            [replace(original, probability=1)], chance + others * original.probability
        )
        listed = sorted([original, *scaled(rest, others)], key=lambda each: -each.probability)
        return self._relisted(unit, listed)

    def _left_as_written(self, unit: Unit) -> Unit:
        """The original comes first, however unlikely it is, and the unit is doubtful."""
        original, rest = self._original_and_rest(unit)
        return replace(self._relisted(unit, [*scaled([original], 1), *rest]), doubtful=True)

    def _original_and_rest(self, unit: Unit) -> tuple[Candidate, list[Candidate]]:
        tokens, offset = self.words.tokens, self.words.offset
        first, last = (
            bisect_left(tokens, at - offset, key=attrgetter("start"))
            for at in (unit.start, unit.end)
        )
        form = unicodedata.normalize(
            "NFC", " ".join(token.readings[0] for token in tokens[first:last])
        )
        same = [each for each in unit.candidates if each.form.lower() == form.lower()]
        rest = [each for each in unit.candidates if each not in same]
        if same:
            return replace(same[0], form=form), rest
        return Candidate(form, 0.0, 0.0, 0.0, None if rest[0].known is None else False), rest

    def _corrected(self, unit: Unit, forms: Counter[str]) -> Unit:
        """For what the model cannot read as one word, the forms that were confirmed come first."""
        total, written = forms.total() / _CONFIRMED, shape(unit.original)
        confirmed = [
            Candidate(
                apply_shape(form, written), float(shortened(np.array(count / total))), 0.0, 0.0
            )
            for form, count in sorted(forms.items(), key=lambda each: (-each[1], each[0]))
        ]
        given = {each.form.lower() for each in confirmed}
        rest = scaled(
            [each for each in unit.candidates if each.form.lower() not in given], 1 - _CONFIRMED
        )
        return replace(self._relisted(unit, confirmed + rest), kind="word", foreign=False)

    def _with_both(self, unit: Unit, other: tuple[Candidate, ...]) -> Unit:
        both: dict[str, Candidate] = {}
        for each in scaled([*unit.candidates, *other], 0.5):
            earlier = both.get(each.form, replace(each, probability=0))
            total = round(earlier.probability + each.probability, 18)
            both[each.form] = replace(earlier, probability=total)
        # The best of each reading is listed, however likely the other's runners-up are.
        leading = {unit.normalized, other[0].form}
        ranked = sorted(both.values(), key=lambda c: (c.form not in leading, -c.probability))
        listed = ranked[: self.candidates.options.n]
        return self._relisted(unit, sorted(listed, key=lambda c: -c.probability))

    def _relisted(self, unit: Unit, candidates: list[Candidate]) -> Unit:
        best = candidates[0]
        return replace(
            unit,
            normalized=best.form,
            confidence=best.probability,
            candidates=tuple(candidates[: self.candidates.options.n]),
            doubtful=best.probability < DOUBTFUL_BELOW,
        )


def _with_gaps(unit: Unit, before: str, after: str) -> Unit:
    """What is left of a damaged word is only a guess, and the gaps at its edges stay visible."""
    listed = tuple(replace(each, form=before + each.form + after) for each in unit.candidates)
    return replace(unit, normalized=listed[0].form, candidates=listed, doubtful=True)
