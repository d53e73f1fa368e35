"""The analyser: which forms are words, how likely they are, and their lemmas and tags."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from normalizer.grammar.automaton import MOST_MORPHS, NO_PARSE, Automaton, Parses, parse
from normalizer.grammar.tags import gloss, merged_tag
from normalizer.numeric.sequences import SPACE, Alphabet, Array, Sequences, offsets, strings_of
from normalizer.numeric.shapes import expect, within

NO_LEMMA, NOT_IN_LEMMA = -1, -2
"""An arc that leaves the lemma as it is, and a prefix that is no part of it."""

ANALYSIS_NAMES = ("analysed", "analysis.score", "analysis.ending_score", "analysis.morphs")
"""Whether a form has a parse, ln P of the best one and of its inflection, and its length."""

_REMEMBERED_TAGS = 20_000


class Strings(NamedTuple):
    """Texts in the form that a model stores."""

    points: Array
    starts: Array

    def check(self) -> None:
        within(expect(self, "starts", np.int32, None), "starts", len(self.points) + 1)

    def texts(self) -> list[str]:
        return strings_of(self.points, self.starts)


@dataclass(frozen=True)
class Analyser:
    automaton: Automaton
    lemma: Array
    """What each arc's morph is in the lemma. The letters before the last such morph stay."""
    tag: Array
    lemmas: Strings
    tags: Strings
    labels: Strings
    """A label of glosses, a space, and the features that it stands for."""
    hyphen: Array
    """Its symbol. What follows a hyphen is analysed as a word of its own."""

    def measure(self, forms: Sequences) -> Array:
        """[form, measure]. A form of several words is as good as its worst."""
        words, first = _words_of(forms, self.hyphen[0])
        parses = parse(self.automaton, words)
        cost, morphs = parses.cost[:, 0], parses.morphs[:, 0]
        is_ending = (self.lemma[parses.arcs[:, 0]] == NO_LEMMA) & _is_morph(parses)
        endings = (self.automaton.cost[parses.arcs[:, 0]] * is_ending).sum(axis=1)
        columns = (cost >= NO_PARSE, cost, np.where(morphs, endings, NO_PARSE / 2), morphs)
        worst = np.maximum.reduceat(np.stack(columns, axis=1, dtype=np.float32), first[:-1])
        return np.array([1, 0, 0, 0], np.float32) + worst * np.array([-1, -1, -1, 1], np.float32)

    def tag_digests(self, forms: Sequences) -> Array:
        """Hashes that are equal for forms whose last words are inflected alike; 0 for no parse."""
        words, first = _words_of(forms, self.hyphen[0])
        parses = parse(self.automaton, words.take(first[1:] - 1))
        return (self._tag_digests[self.tag[parses.arcs[:, 0]]] * _is_morph(parses)).sum(axis=1)

    def describe(self, forms: Sequences, alphabet: Alphabet) -> list[str | None]:
        """The likeliest analysis of each form, such as `mond VERB Narr.3Sg.Def`, if it has one."""
        words, first = _words_of(forms, self.hyphen[0])
        parses = parse(self.automaton, words)
        arcs, is_morph, rows = parses.arcs[:, 0], _is_morph(parses), np.arange(words.size)
        lemma = np.where(is_morph, self.lemma[arcs], NO_LEMMA)
        last = MOST_MORPHS - 1 - (lemma >= 0)[:, ::-1].argmax(axis=1)
        ends = parses.ends[:, 0]
        kept_from = (ends * (lemma == NOT_IN_LEMMA)).max(axis=1)
        kept_to = ends[rows, last - 1] * (last > 0)
        tags = (self.tag[arcs] * is_morph).astype(np.int32).view(f"V{4 * MOST_MORPHS}")[:, 0]
        lemmas, glossed = self._lemmas, self._glossed
        columns = (kept_from, kept_to, lemma[rows, last], tags)
        described = [
            f"{word[low:high]}{lemmas[end]} {glossed(tag)}" if end >= 0 else None
            for word, low, high, end, tag in zip(
                alphabet.decode(words), *(column.tolist() for column in columns), strict=True
            )
        ]
        whole = [described[start] for start in first[:-1].tolist()]
        for form in np.flatnonzero(np.diff(first) > 1).tolist():
            parts = described[first[form] : first[form + 1]]
            whole[form] = "; ".join(filter(None, parts)) if all(parts) else None
        return whole

    @cached_property
    def _tag_digests(self) -> Array:
        return np.array([zlib.crc32(tag.encode()) for tag in self.tags.texts()], np.int64)

    @cached_property
    def _lemmas(self) -> list[str]:
        return self.lemmas.texts()

    @cached_property
    def _glossed(self) -> Callable[[bytes], str]:
        """From the packed tag numbers of a parse to its gloss. Tag 0 is the empty one."""
        tags, labels = self.tags.texts(), dict(each.split(" ") for each in self.labels.texts())

        @lru_cache(_REMEMBERED_TAGS)
        def glossed(packed: bytes) -> str:
            return gloss(merged_tag(tags[n] for n in np.frombuffer(packed, np.int32)), labels)

        return glossed

    def __getstate__(self) -> dict[str, object]:
        """Without what is cached, since a local function cannot be pickled."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def check(self) -> None:
        arcs = len(self.automaton.target)
        lemmas, tags = len(self.lemmas.starts) - 1, len(self.tags.starts) - 1
        within(expect(self, "lemma", np.int32, arcs), "lemma", lemmas, NOT_IN_LEMMA)
        within(expect(self, "tag", np.int32, arcs), "tag", tags)
        expect(self, "hyphen", np.uint16, 1)


def analysis_measures(analyser: Analyser | None, forms: Sequences) -> Array:
    return analyser.measure(forms) if analyser else np.zeros((forms.size, len(ANALYSIS_NAMES)))


def _is_morph(parses: Parses) -> Array:
    return np.arange(MOST_MORPHS) < parses.morphs[:, :1]


def _words_of(forms: Sequences, hyphen: int) -> tuple[Sequences, Array]:
    """The words of the forms, and where each form's start among them."""
    is_space = forms.symbols == SPACE
    is_cut = is_space | (forms.symbols == hyphen)
    if not is_cut.any():
        return forms, np.arange(forms.size + 1)
    is_cut[forms.starts[:-1][forms.lengths > 0]] = False
    starts = offsets(~is_space)[np.sort(np.append(forms.starts, np.flatnonzero(is_cut)))]
    first = np.arange(forms.size + 1) + offsets(is_cut)[forms.starts]
    return Sequences(forms.symbols[~is_space], starts), first
