"""Building a section's units from its words, their division and their candidates."""

import unicodedata
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from normalizer.context.choice import Posteriors, out_of_context
from normalizer.context.segmentation import Segmentation, Spans
from normalizer.context.words import Words
from normalizer.numeric.sequences import Array, owners
from normalizer.output.candidates import CandidateBuilder, scaled
from normalizer.ranking.nbest import NBest
from normalizer.results import DOUBTFUL_BELOW, Candidate, Unit
from normalizer.text.tokens import Token


@dataclass(frozen=True)
class UnitBuilder:
    words: Words
    candidates: CandidateBuilder

    def word_units(
        self, nbest: NBest, segmentation: Segmentation, posteriors: Posteriors, foreign: Array
    ) -> list[Unit]:
        """`foreign` is the chance that each word of the passage is in another language."""
        start = segmentation.units.start
        units = self._units(nbest, posteriors, segmentation.units, segmentation.confidence)
        for index in (foreign[start] >= 0.5).nonzero()[0].tolist():
            token, chance = self.words.tokens[start[index]], foreign[start[index]]
            units[index] = self._as_foreign(units[index], token, chance)
        spans = segmentation.alternatives
        if len(spans.start):
            chances = out_of_context(nbest, spans.word)
            others = self._units(nbest, chances, spans, segmentation.alternative_confidence)
            owning = start.searchsorted(segmentation.alternative_of).tolist()
            for index, other in zip(owning, others, strict=True):
                units[index] = replace(units[index], alternative=(*units[index].alternative, other))
        return units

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
        return units

    def _units(
        self, nbest: NBest, posteriors: Posteriors, spans: Spans, confidence: Array
    ) -> list[Unit]:
        """`confidence` is the chance that each span's boundaries are right."""
        tokens, text, offset = self.words.tokens, self.words.text, self.words.offset
        edges = list(zip(spans.start.tolist(), spans.end.tolist(), strict=True))
        written = [token.readings[0] for token in tokens]
        readings = [" ".join(written[first:last]) for first, last in edges]
        probability = posteriors.probability * confidence[owners(posteriors.first)]
        ranked = self.candidates.ranked(
            nbest, posteriors._replace(probability=probability), readings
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

    def _as_foreign(self, unit: Unit, token: Token, chance: float) -> Unit:
        form = unicodedata.normalize("NFC", token.readings[0])
        same = [each for each in unit.candidates if each.form.lower() == form.lower()]
        others = scaled([each for each in unit.candidates if each not in same], 1 - chance)
        kept = replace(same[0], form=form) if same else Candidate(form, 0.0, 0.0, 0.0)
        (kept,) = scaled([replace(kept, probability=1)], chance + (1 - chance) * kept.probability)
        return replace(self._relisted(unit, [kept, *others]), foreign=True)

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
