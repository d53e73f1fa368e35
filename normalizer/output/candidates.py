"""Turning the arrays of a lattice into `Candidate` objects.

This runs for every word, so it works on whole columns and visits single words only when they
have a capital or a letter that the model does not know.
"""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np
from msgspec.structs import replace

from normalizer.adaptation.corrections import Adaptation
from normalizer.context.posteriors import Posteriors
from normalizer.decoder.hypotheses import CHANNEL, SOURCE
from normalizer.numeric.sequences import (
    UNKNOWN,
    UNKNOWN_LETTER,
    Array,
    offsets,
    owners,
    spread,
    strings_of,
)
from normalizer.options import Options
from normalizer.ranking.morphology import CAPITAL
from normalizer.ranking.nbest import Analyses, NBest, Scorer
from normalizer.ranking.search import Search
from normalizer.results import Candidate, Rule
from normalizer.text.case import apply_shape, shape
from normalizer.text.keys import modern_key

_INNER_CAPITAL = re.compile("[a-z]-?[A-Z]|[A-Z]{2}-[a-z]")


def shortened(probabilities: Array) -> Array:
    """Cut to four significant digits: short in JSON, never zero, and no sum passes 1."""
    probabilities = np.clip(probabilities, 1e-18, 1)
    scale = 10 ** (3 - np.floor(np.log10(probabilities)))
    return np.floor(probabilities * scale) / scale


def scaled(candidates: Sequence[Candidate], factor: float) -> list[Candidate]:
    probabilities = shortened(np.array([each.probability for each in candidates]) * factor).tolist()
    return [replace(each, probability=p) for each, p in zip(candidates, probabilities, strict=True)]


@dataclass(frozen=True)
class CandidateBuilder:
    search: Search
    scorers: Sequence[Scorer]
    options: Options
    adaptation: Adaptation | None

    def ranked(
        self,
        nbest: NBest,
        posteriors: Posteriors,
        readings: Sequence[str],
        keeps_case: Array | None = None,
    ) -> list[tuple[Candidate, ...]]:
        """Each word's best candidates. `readings` are the words as written, for their capitals.

        A word that `keeps_case` gains no capital from the model.
        """
        options = self.options
        entries, first = self._best_entries(nbest, posteriors)
        shown = posteriors.candidate[entries]
        is_shown = np.zeros(len(nbest.score), np.bool_)
        is_shown[shown] = True
        distinct, place = is_shown.nonzero()[0], offsets(is_shown)[shown]
        scores = (
            nbest.candidates.parts[distinct][:, [CHANNEL, SOURCE]].astype(np.float64).round(4).T
        )
        columns = [self._forms(nbest, distinct), *scores.tolist()]
        columns += self._analyses(nbest, distinct) or ()
        if options.explain:
            columns += [[None] * len(distinct)] * (5 - len(columns)) + [
                self._rules(nbest, distinct)
            ]
        forms, *others = (
            np.fromiter(column, object, len(distinct))[place].tolist() for column in columns
        )
        if keeps_case is not None and options.case == "original":
            is_named = np.logical_or.reduceat(nbest.is_name(shown), first[:-1])
            for index in np.flatnonzero(keeps_case & is_named).tolist():
                listed = slice(first[index], first[index + 1])
                forms[listed] = self._with_taught_capitals([each.lower() for each in forms[listed]])
        for index, reading in enumerate(readings if options.case == "original" else ()):
            if not reading.islower() and (written := shape(reading)) != "lower":
                listed = slice(first[index], first[index + 1])
                forms[listed] = map(apply_shape, forms[listed], repeat(written))
                if _INNER_CAPITAL.search(reading):
                    forms[listed] = (_as_written(form, reading) for form in forms[listed])
        probabilities = shortened(posteriors.probability[entries]).tolist()
        flat = tuple(map(Candidate, forms, probabilities, *others, strict=False))
        return [flat[start:end] for start, end in zip(first, first[1:], strict=False)]

    def _best_entries(self, nbest: NBest, posteriors: Posteriors) -> tuple[Array, list[int]]:
        """The entries to show, best first, and where each word's start among them."""
        position, starts = owners(posteriors.first), posteriors.first[:-1]
        # One sort orders all the lists: positive floats compare as their bits do.
        bits = posteriors.probability.astype(np.float32).view(np.int32)
        order = ((position.astype(np.int64) << 32) - bits).argsort(kind="stable")
        keep = np.ones(len(order), np.bool_)
        if self.options.filter_unknown:
            asked, inverse = np.unique(posteriors.candidate[order], return_inverse=True)
            if analyses := self._analyses(nbest, asked):
                keep = np.array(analyses.known, np.bool_)[inverse]
            keep[starts] |= np.bincount(position, keep) == 0
        kept_before = offsets(keep)
        keep &= kept_before[:-1] - kept_before[starts][position] < self.options.n
        return order[keep], offsets(keep)[posteriors.first].tolist()

    def _analyses(self, nbest: NBest, chosen: Array) -> Analyses | None:
        analyses = None
        for scorer in self.scorers:
            analyses = scorer.analyse(nbest, chosen, analyses)
        return analyses

    def _forms(self, nbest: NBest, chosen: Array) -> list[str]:
        alphabet, candidates = nbest.alphabet, nbest.candidates
        letters, starts = spread(candidates.forms.starts, chosen)
        symbols = candidates.forms.symbols[letters]
        capital = nbest.flags[letters] & CAPITAL
        forms = strings_of(
            np.where(capital, alphabet.capitals[symbols], alphabet.points[symbols]), starts
        )
        incomplete = starts.searchsorted((symbols == UNKNOWN).nonzero()[0], side="right") - 1
        for index in set(incomplete.tolist()):
            word = candidates.first.searchsorted(chosen[index], side="right") - 1
            forms[index] = self._completed(nbest.keys[word], forms[index])
        return self._with_taught_capitals(forms)

    def _with_taught_capitals(self, forms: list[str]) -> list[str]:
        written, openings = self._taught_capitals
        if not (self.adaptation and written):
            return forms
        capitalized = self.adaptation.capitalized
        return [
            (written.get(form) or capitalized(form)) if form[:2] in openings else form
            for form in forms
        ]

    @cached_property
    def _taught_capitals(self) -> tuple[dict[str, str], set[str]]:
        """The forms by their keys, and their first two letters, which no ending changes."""
        capitals = sorted(+self.adaptation.capitals) if self.adaptation else []
        written = {modern_key(form): " ".join(form.split()) for form in capitals}
        return written, {key[:2] for key in written}

    def _completed(self, key: str, form: str) -> str:
        """A form with the letters that the model lacks: a confirmed form's, or the original's."""
        alphabet, script, adaptation = self.search.alphabet, self.search.script, self.adaptation
        for confirmed in sorted(adaptation.choices.get(key, ())) if adaptation else ():
            if alphabet.decode(alphabet.encode([confirmed])) == [form.lower()]:
                return confirmed
        if adaptation:
            key = key.translate(adaptation.letters.respelling)
        strange = [letter for letter in script.readable(key) if letter not in script.letters]
        pieces = form.split(UNKNOWN_LETTER)
        if form != UNKNOWN_LETTER and len(strange) == len(pieces) - 1:
            key = "".join(map(str.__add__, pieces, [*strange, ""], strict=False))
        return unicodedata.normalize("NFC", key)

    def _rules(self, nbest: NBest, chosen: Array) -> list[tuple[Rule, ...]]:
        candidates, explained = nbest.candidates, []
        words = candidates.first.searchsorted(chosen, side="right") - 1
        for index, word, form in zip(chosen, words, self._forms(nbest, chosen), strict=True):
            links = candidates.links.symbols[slice(*candidates.links.starts[index : index + 2])]
            if len(links) and UNKNOWN not in links:
                rules = self.search.rule_book.explain(links.tolist())
            else:
                whole = unicodedata.normalize("NFC", nbest.keys[word])
                probability = math.exp(candidates.parts[index, CHANNEL])
                rules = (Rule(f"^{form.lower()}$", f"^{whole}$", probability),)
            explained.append(rules)
        return explained


def _as_written(form: str, reading: str) -> str:
    """A word that stays as it is keeps all its capitals, as in `McAdam` and `XVIII-ik`."""
    written = unicodedata.normalize("NFC", reading)
    return written if written.lower() == form.lower() else form
