"""The analyser: which forms are words, how likely they are, and their lemmas and tags."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

import numpy as np

from normalizer.grammar.automaton import MOST_MORPHS, Automaton, least_costs, parse
from normalizer.grammar.measures import (
    NO_LEMMA,
    NOT_IN_LEMMA,
    Grammar,
    Measures,
    measure_forms,
    new_parser,
    unmeasured,
)
from normalizer.grammar.tags import gloss, merged_tag
from normalizer.numeric.sequences import SPACE, Alphabet, Array, Sequences, Strings, offsets
from normalizer.numeric.shapes import expect, within

_REMEMBERED_TAGS = 20_000


class Readings(NamedTuple):
    """Word `w` has the readings `first[w]:first[w + 1]`, the likeliest first."""

    first: Array
    lemma: list[str]
    tag: list[str]
    cost: Array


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

    @cached_property
    def grammar(self) -> Grammar:
        digests = np.array([zlib.crc32(tag.encode()) for tag in self.tags.texts()], np.int64)
        hyphen, least = int(self.hyphen[0]), least_costs(self.automaton)
        return Grammar(self.automaton, self.lemma, self.tag, digests, hyphen, least)

    def readings(self, words: Sequences, alphabet: Alphabet, most: int) -> Readings:
        """Those of the `most` likeliest parses of each word. Two may be the same."""
        parses = parse(self.automaton, words, most)
        word, slot = parses.morphs.nonzero()
        order = np.lexsort((parses.cost[word, slot], word))
        word, slot, rows = word[order], slot[order], np.arange(len(word))
        arcs, ends = parses.arcs[word, slot], parses.ends[word, slot]
        is_morph = np.arange(MOST_MORPHS) < parses.morphs[word, slot, None]
        lemma = np.where(is_morph, self.lemma[arcs], NO_LEMMA)
        last = MOST_MORPHS - 1 - (lemma >= 0)[:, ::-1].argmax(axis=1)
        kept_from = (ends * (lemma == NOT_IN_LEMMA)).max(axis=1)
        kept_to = ends[rows, last - 1] * (last > 0)
        tags = (self.tag[arcs] * is_morph).astype(np.int32).view(f"V{4 * MOST_MORPHS}")[:, 0]
        texts, lemmas = alphabet.decode(words), self._lemmas
        columns = (column.tolist() for column in (word, kept_from, kept_to, lemma[rows, last]))
        return Readings(
            offsets(np.bincount(word, minlength=words.size)),
            [texts[n][low:high] + lemmas[end] for n, low, high, end in zip(*columns, strict=True)],
            list(map(self._merged, tags.tolist())),
            parses.cost[word, slot],
        )

    def describe(self, forms: Sequences, alphabet: Alphabet) -> list[str | None]:
        """The likeliest analysis of each form, such as `mond VERB Narr.3Sg.Def`, if it has one."""
        words, first = _words_of(forms, self.hyphen[0])
        best = self.readings(words, alphabet, 1)
        described = np.full(words.size, None, object)
        glosses = zip(best.lemma, map(self._glossed, best.tag), strict=True)
        described[np.diff(best.first) > 0] = list(map(" ".join, glosses))
        whole: list[str | None] = described[first[:-1]].tolist()
        for form in np.flatnonzero(np.diff(first) > 1).tolist():
            parts = described[first[form] : first[form + 1]]
            whole[form] = "; ".join(parts) if all(parts) else None
        return whole

    @cached_property
    def _lemmas(self) -> list[str]:
        return self.lemmas.texts()

    @cached_property
    def _merged(self) -> Callable[[bytes], str]:
        """From the packed tag numbers of a parse to its tag. Tag 0 is the empty one."""
        tags = self.tags.texts()

        @lru_cache(_REMEMBERED_TAGS)
        def merged(packed: bytes) -> str:
            return merged_tag(tags[number] for number in np.frombuffer(packed, np.int32))

        return merged

    @cached_property
    def _glossed(self) -> Callable[[str], str]:
        labels = dict(each.split(" ") for each in self.labels.texts())
        return lru_cache(_REMEMBERED_TAGS)(partial(gloss, labels=labels))

    def __getstate__(self) -> dict[str, object]:
        """Without what is cached, since a local function cannot be pickled."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def check(self) -> None:
        arcs = len(self.automaton.target)
        lemmas, tags = len(self.lemmas.starts) - 1, len(self.tags.starts) - 1
        within(expect(self, "lemma", np.int32, arcs), "lemma", lemmas, NOT_IN_LEMMA)
        within(expect(self, "tag", np.int32, arcs), "tag", tags)
        expect(self, "hyphen", np.uint16, 1)


def measured(analyser: Analyser | None, forms: Sequences) -> Measures:
    measures = unmeasured(forms.size)
    if analyser:
        measure_forms(analyser.grammar, forms, new_parser(), measures)
    return measures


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
