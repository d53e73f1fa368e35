"""Turning the arrays of a reading into `Candidate` objects.

This runs for every word, so it works on whole columns and visits single words only when they
have a capital or a letter that the model does not know.
"""

import math
import re
import unicodedata
from collections.abc import Sequence
from itertools import repeat

import numpy as np
from msgspec.structs import replace

from normalizer.channel.spelling import modern_key
from normalizer.decoder.hypotheses import CHANNEL, SOURCE
from normalizer.document.reader import Choices, Reader
from normalizer.numeric.sequences import (
    UNKNOWN,
    UNKNOWN_LETTER,
    Array,
    offsets,
    owners,
    spread,
    strings_of,
)
from normalizer.ranking.morphology import CAPITAL, STARTS_MORPH
from normalizer.ranking.shortlists import IN_PAIRS, IS_KNOWN, Shortlists
from normalizer.results import Candidate, Rule
from normalizer.text.case import apply_shape, shape

_INNER_CAPITAL = re.compile("[a-z]-?[A-Z]")


def shortened(probabilities: Array) -> Array:
    """Cut to four significant digits: short in JSON, never zero, and no sum passes 1."""
    probabilities = np.clip(probabilities, 1e-18, 1)
    scale = 10 ** (3 - np.floor(np.log10(probabilities)))
    return np.floor(probabilities * scale) / scale


def ranked_candidates(
    reader: Reader, lists: Shortlists, choices: Choices, readings: Sequence[str]
) -> list[tuple[Candidate, ...]]:
    """The best candidates of each word. `readings` are the words as written, for their capitals."""
    options = reader.options
    token = owners(choices.first)
    # One sort orders all the lists: positive floats compare as their bits do.
    bits = choices.probability.astype(np.float32).view(np.int32)
    order = ((token.astype(np.int64) << 32) - bits).argsort(kind="stable")
    keep = np.ones(len(order), np.bool_)
    if options.filter_unknown:
        asked, inverse = np.unique(choices.candidate[order], return_inverse=True)
        keep = np.array(_verdicts(reader, lists, asked)[0], np.bool_)[inverse]
        keep[choices.first[:-1]] |= np.bincount(token, keep) == 0
    kept_before = offsets(keep)
    keep &= kept_before[:-1] - kept_before[choices.first[:-1]][token] < options.n
    entries = order[keep]
    shown = choices.candidate[entries]
    first = offsets(keep)[choices.first].tolist()

    is_shown = np.zeros(len(lists.score), np.bool_)
    is_shown[shown] = True
    distinct, place = is_shown.nonzero()[0], offsets(is_shown)[shown]
    scores = lists.found.parts[distinct][:, [CHANNEL, SOURCE]].astype(np.float64).round(4).T
    columns = [_forms(reader, lists, distinct), *scores.tolist()]
    if options.morphology != "off":
        columns += _verdicts(reader, lists, distinct)
    if options.explain:
        columns += [[None] * len(distinct)] * (5 - len(columns)) + [_rules(reader, lists, distinct)]
    forms, *others = (
        np.fromiter(column, object, len(distinct))[place].tolist() for column in columns
    )
    if options.case == "original":
        for index, reading in enumerate(readings):
            if not reading.islower() and (written := shape(reading)) != "lower":
                listed = slice(first[index], first[index + 1])
                forms[listed] = map(apply_shape, forms[listed], repeat(written))
                if _INNER_CAPITAL.search(reading):
                    forms[listed] = (_as_written(form, reading) for form in forms[listed])
    flat = tuple(map(Candidate, forms, shortened(choices.probability[entries]).tolist(), *others))
    return [flat[start:end] for start, end in zip(first, first[1:], strict=False)]


def _as_written(form: str, reading: str) -> str:
    """A word that stays as it is keeps all its capitals, as in `McAdam`."""
    written = unicodedata.normalize("NFC", reading)
    return written if written.lower() == form.lower() else form


def scaled(candidates: Sequence[Candidate], factor: float) -> list[Candidate]:
    probabilities = shortened(np.array([each.probability for each in candidates]) * factor).tolist()
    return [replace(each, probability=p) for each, p in zip(candidates, probabilities, strict=True)]


def _forms(reader: Reader, lists: Shortlists, candidates: Array) -> list[str]:
    alphabet = reader.model.speller.alphabet
    letters, starts = spread(lists.found.forms.starts, candidates)
    symbols = lists.found.forms.symbols[letters]
    capital = lists.flags[letters] & CAPITAL
    forms = strings_of(
        np.where(capital, alphabet.capitals[symbols], alphabet.points[symbols]), starts
    )
    incomplete = starts.searchsorted((symbols == UNKNOWN).nonzero()[0], side="right") - 1
    for index in set(incomplete.tolist()):
        word = lists.found.first.searchsorted(candidates[index], side="right") - 1
        forms[index] = _completed(reader, lists.keys[word], forms[index])
    if reader.adaptation and (capitals := +reader.adaptation.capitals):
        written = {modern_key(form): " ".join(form.split()) for form in sorted(capitals)}
        forms = [written.get(form, form) for form in forms]
    return forms


def _completed(reader: Reader, key: str, form: str) -> str:
    """A form with the letters that the model lacks: a confirmed form's, or else the original's."""
    speller = reader.model.speller
    for chosen in sorted(reader.adaptation.choices.get(key, ())) if reader.adaptation else ():
        if speller.alphabet.decode(speller.alphabet.encode([chosen])) == [form.lower()]:
            return chosen
    if reader.adaptation:
        key = key.translate(reader.adaptation.letters.respelling)
    strange = [c for c in speller.script.readable(key) if c not in speller.script.letters]
    pieces = form.split(UNKNOWN_LETTER)
    if form != UNKNOWN_LETTER and len(strange) == len(pieces) - 1:
        key = "".join(piece + letter for piece, letter in zip(pieces, [*strange, ""], strict=True))
    return unicodedata.normalize("NFC", key)


def _verdicts(reader: Reader, lists: Shortlists, candidates: Array) -> list[list[object]]:
    """The verdict on each candidate, and its analysis."""
    letters, starts = spread(lists.found.forms.starts, candidates)
    points = reader.model.speller.alphabet.points[lists.found.forms.symbols[letters]]
    is_cut = lists.flags[letters] & STARTS_MORPH > 0
    cut = strings_of(
        np.insert(points, is_cut.nonzero()[0], ord("+")), starts + offsets(is_cut)[starts]
    )
    known = lists.facts[candidates, IS_KNOWN] > 0
    if reader.hunspell:
        known = lists.facts[candidates, IN_PAIRS] > 0
        for index, form in enumerate(strings_of(points, starts)):
            if reader.hunspell.accepts(form):
                known[index], cut[index] = True, reader.hunspell.analyse(form)
    return [known.tolist(), np.where(known, np.array(cut, object), None).tolist()]  # type: ignore[call-overload]


def _rules(reader: Reader, lists: Shortlists, candidates: Array) -> list[tuple[Rule, ...]]:
    found, explained = lists.found, []
    words = found.first.searchsorted(candidates, side="right") - 1
    forms = _forms(reader, lists, candidates)
    for candidate, word, form in zip(candidates, words, forms, strict=True):
        links = found.links.symbols[slice(*found.links.starts[candidate : candidate + 2])].tolist()
        if links and UNKNOWN not in links:
            rules = reader.model.rule_book.explain(links)
        else:
            whole = unicodedata.normalize("NFC", lists.keys[word])
            probability = math.exp(found.parts[candidate, CHANNEL])
            rules = (Rule(f"^{form.lower()}$", f"^{whole}$", probability),)
        explained.append(rules)
    return explained
