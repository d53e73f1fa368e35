"""From the tokens of a section to its normalized units."""

import unicodedata
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from normalizer.channel.spelling import original_keys
from normalizer.document.boundaries import best_path
from normalizer.document.candidates import ranked_candidates, scaled
from normalizer.document.foreign import foreignness
from normalizer.document.passage import Passage
from normalizer.document.reader import Choices, Joins, Reader, unweighed
from normalizer.numeric.sequences import Array, numbered, owners, ranges
from normalizer.ranking.shortlists import Shortlists
from normalizer.results import DOUBTFUL_BELOW, Candidate, Unit
from normalizer.text.tokens import MAX_WORD_LENGTH, Token

_WORTH_OFFERING = 0.03
"""A join that lost is offered as an alternative if it was at least this likely."""


def read_units(
    reader: Reader, text: str, tokens: Sequence[Token], offset: int = 0, *, alone: bool = False
) -> list[Unit]:
    """If the tokens stand `alone`, each is read as if it were the only one."""
    section = _Section(reader, text, _with_known_words(reader, text, tokens), offset)
    units = section.word_units(alone) if section.words else []
    if len(section.words) < len(tokens):
        units += map(section.passed_through, section.others)
        units.sort(key=lambda unit: unit.start)
    return units


def _with_known_words(reader: Reader, text: str, tokens: Sequence[Token]) -> Sequence[Token]:
    """A sign, or what looks like a numeral, is a word after all if training saw it normalized."""
    doubted = {
        index: text[token.start : token.end]
        for index, token in enumerate(tokens)
        if token.kind != "word" and not token.undecided
    }
    written = [each for each in set(doubted.values()) if len(each) <= MAX_WORD_LENGTH]
    if not written:
        return tokens
    seen = reader.model.speller.commonest(original_keys(written))
    words = {
        each for each, form in zip(written, seen, strict=True) if form not in (None, each.lower())
    }
    tokens = list(tokens)
    for index, reading in doubted.items():
        if reading in words:
            tokens[index] = replace(tokens[index], kind="word", readings=(reading,))
    return tokens


def _with_gaps(unit: Unit, before: str, after: str) -> Unit:
    """What is left of a damaged word is only a guess, and the gaps at its edges stay visible."""
    listed = tuple(replace(each, form=before + each.form + after) for each in unit.candidates)
    return replace(unit, normalized=listed[0].form, candidates=listed, doubtful=True)


class _Section:
    def __init__(self, reader: Reader, text: str, tokens: Sequence[Token], offset: int) -> None:
        self.reader, self.text, self.offset = reader, text, offset
        is_word = [bool(token.readings and token.readings[0].strip()) for token in tokens]
        self.words = [token for token, word in zip(tokens, is_word, strict=True) if word]
        self.others = [token for token, word in zip(tokens, is_word, strict=True) if not word]
        self.readings = [token.readings[0] for token in self.words]
        positions = np.flatnonzero(is_word)
        breaks = np.cumsum([token.after_break for token in tokens])[positions]
        self.follows = np.diff(breaks, prepend=-1) == 0
        self.paused = (np.diff(positions, prepend=0) > 1) & self.follows

    def passed_through(self, token: Token) -> Unit:
        original = self.text[token.start : token.end]
        form = "" if token.kind == "word" else original
        confidence = 0.5 if token.undecided else 1.0
        start, end = token.start + self.offset, token.end + self.offset
        candidates = (Candidate(form, confidence, 0.0, 0.0),)
        return Unit(
            original, form, confidence, candidates, start, end, token.kind, doubtful=token.undecided
        )

    def word_units(self, alone: bool) -> list[Unit]:
        reader, size = self.reader, len(self.words)
        keys, word = numbered(original_keys(self.readings))
        lists = reader.shortlist(keys)
        joinable = np.array([token.joinable for token in self.words])
        joinable &= np.append(self.follows[1:] & ~self.paused[1:], False)
        passage = Passage(word, self.follows, self.paused, joinable)
        foreign, joins = np.zeros(size), None
        if reader.options.ranking == "learned" and not alone:
            foreign = foreignness(reader.model.languages, lists, passage)
            joinable &= np.maximum(foreign, np.roll(foreign, -1)) < 0.5
            joins = reader.joins(lists, passage)

        start, end = np.arange(size), np.arange(1, size + 1)
        sureness = np.ones(size)
        alternatives: dict[int, tuple[Unit, ...]] = {}
        if joins:
            lists = joins.lists
            word, end, sureness, alternatives = self._regrouped(joins, passage)
            start = start[end > 0]
            word, end, sureness = word[start], end[start], sureness[start]
            passage = passage.take(start)._replace(word=word)
        units = self._units(
            lists, reader.choices(lists, passage, alone=alone), start, end, sureness
        )

        for index in (foreign[start] >= 0.5).nonzero()[0].tolist():
            units[index] = self._as_foreign(units[index], start[index], foreign[start[index]])
        for index, first in enumerate(start.tolist()):
            if first in alternatives:
                units[index] = replace(units[index], alternative=alternatives[first])
        undecided = np.array([token.undecided for token in self.words])[start].nonzero()[0]
        if len(undecided):
            self._add_second_readings(units, undecided.tolist(), start[undecided].tolist())
        for index, first in enumerate(start.tolist()):
            if gaps := self.words[first].gaps:
                units[index] = _with_gaps(units[index], *gaps)
        return units

    def _units(
        self, lists: Shortlists, choices: Choices, start: Array, end: Array, sureness: Array
    ) -> list[Unit]:
        """The units of the words `start:end`, whose boundaries are right with this `sureness`."""
        words, text, offset = self.words, self.text, self.offset
        spans = list(zip(start.tolist(), end.tolist(), strict=True))
        readings = [" ".join(self.readings[first:last]) for first, last in spans]
        choices = choices._replace(
            probability=choices.probability * sureness[owners(choices.first)]
        )
        units = []
        for (first, last), listed in zip(
            spans, ranked_candidates(self.reader, lists, choices, readings), strict=True
        ):
            low, high, best = words[first].start, words[last - 1].end, listed[0]
            doubtful = best.probability < DOUBTFUL_BELOW
            units.append(
                Unit(
                    text[low:high],
                    best.form,
                    best.probability,
                    listed,
                    low + offset,
                    high + offset,
                    "word",
                    False,
                    doubtful,
                )
            )
        return units

    def _regrouped(
        self, joins: Joins, passage: Passage
    ) -> tuple[Array, Array, Array, dict[int, tuple[Unit, ...]]]:
        """For each written word: its unit's number in the shortlists, the unit's end (0 within a
        unit) and the chance of those boundaries; and the readings that lost, by first word."""
        lists, spans, size = joins.lists, joins.spans, len(passage.word)
        odds = self.reader.span_odds(joins).astype(np.float64)
        chance = 1 / (1 + np.exp(-np.clip(odds, -30, 30)))
        won = best_path(spans, odds)
        covered, firsts = ranges(spans.start, spans.end - spans.start)
        apart = np.exp(np.bincount(covered, np.log1p(-chance)[owners(firsts)], size))

        inside, firsts = ranges(spans.start[won], (spans.end - spans.start)[won])
        word, end, sureness = passage.word.copy(), np.arange(1, size + 1), apart.copy()
        end[inside] = 0
        leads = spans.start[won]
        word[leads], end[leads], sureness[leads] = joins.word[won], spans.end[won], chance[won]

        parts = (
            self._units(
                lists, unweighed(lists, passage.word[inside]), inside, inside + 1, apart[inside]
            )
            if len(won)
            else []
        )
        alternatives = {
            lead: tuple(parts[low:high])
            for lead, low, high in zip(leads.tolist(), firsts, firsts[1:], strict=False)
        }
        is_single = np.cumsum(np.append(0, end != np.arange(1, size + 1)))
        lost = (
            (chance > _WORTH_OFFERING) & (is_single[spans.end] == is_single[spans.start])
        ).nonzero()[0]
        lost = lost[chance[lost].argsort(kind="stable")]
        if len(lost):
            choices = unweighed(lists, joins.word[lost])
            joined = self._units(lists, choices, spans.start[lost], spans.end[lost], chance[lost])
            alternatives |= {
                lead: (unit,) for lead, unit in zip(spans.start[lost].tolist(), joined, strict=True)
            }
        return word, end, sureness, alternatives

    def _as_foreign(self, unit: Unit, word: int, chance: float) -> Unit:
        form = unicodedata.normalize("NFC", self.readings[word])
        same = [each for each in unit.candidates if each.form.lower() == form.lower()]
        others = scaled([each for each in unit.candidates if each not in same], 1 - chance)
        kept = replace(same[0], form=form) if same else Candidate(form, 0.0, 0.0, 0.0)
        (kept,) = scaled([replace(kept, probability=1)], chance + (1 - chance) * kept.probability)
        return replace(self._relisted(unit, [kept, *others]), foreign=True)

    def _add_second_readings(self, units: list[Unit], indices: list[int], words: list[int]) -> None:
        """Words with brackets of unknown meaning are doubtful, and list both readings."""
        readings = [self.words[word].readings[-1] for word in words]
        lists = self.reader.shortlist(original_keys(readings))
        seconds = ranked_candidates(
            self.reader, lists, unweighed(lists, np.arange(len(words))), readings
        )
        for index, word, second in zip(indices, words, seconds, strict=True):
            unit = units[index]
            if len(self.words[word].readings) > 1:
                both: dict[str, Candidate] = {}
                for each in scaled([*unit.candidates, *second], 0.5):
                    earlier = both.get(each.form, replace(each, probability=0))
                    both[each.form] = replace(
                        earlier, probability=round(earlier.probability + each.probability, 18)
                    )
                # The best of each reading is listed, however likely the other's runners-up are.
                leading = {unit.normalized, second[0].form}
                ranked = sorted(
                    both.values(), key=lambda c: (c.form not in leading, -c.probability)
                )
                ranked = sorted(ranked[: self.reader.options.n], key=lambda c: -c.probability)
                unit = self._relisted(unit, ranked)
            units[index] = replace(unit, doubtful=True)

    def _relisted(self, unit: Unit, candidates: list[Candidate]) -> Unit:
        best = candidates[0]
        return replace(
            unit,
            normalized=best.form,
            confidence=best.probability,
            candidates=tuple(candidates[: self.reader.options.n]),
            doubtful=best.probability < DOUBTFUL_BELOW,
        )
