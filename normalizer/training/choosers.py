"""Training the networks that decide within a passage, by reading held-out text as users would."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from normalizer.channel.spelling import original_key
from normalizer.document.adaptation import Adaptation
from normalizer.document.passage import Passage
from normalizer.document.reader import Reader
from normalizer.numeric.fitting import NONE, Recipe
from normalizer.numeric.network import Rows
from normalizer.numeric.sequences import WHOLE, Array, digests, numbered, offsets, owners
from normalizer.ranking.shortlists import Shortlists
from normalizer.training.corpus import BREAK, PUNCTUATION, Corpus
from normalizer.training.rankers import Lessons

GAP_RECIPE = Recipe(32, 16, slots=16384, epochs=3, rate=0.02, key_dropout=0.2, key_rate=3)
SPAN_RECIPE = Recipe(32, 16, slots=8192, epochs=4, rate=0.01, key_dropout=0.3, key_rate=3)
WORD_RECIPE = Recipe(32, 16, slots=8192, epochs=2.0, rate=0.002, key_dropout=0.3, key_rate=5)
WORD_STEPS = 400_000
"""Longer training fits the held-out scribes ever better, and other scribes worse."""

_LENGTHS = (1,) * 30 + (4, 8, 16) * 10 + (60, 250, 1000, 4000, 20_000)
"""Held-out text is cut into documents of these lengths in turn, from a word to a codex."""
_CONFIRMED_SHARES = (0.02, 0.2, 0.5)
_MOST_REHEARSED = 4000
"""Words read after each share of a document has been confirmed."""


class Document(NamedTuple):
    """Units in text order."""

    originals: list[str]
    moderns: list[str]
    follows: Array
    paused: Array

    def part(self, start: int, end: int) -> "Document":
        follows = self.follows[start:end].copy()
        follows[0] = False
        paused = self.paused[start:end] & follows
        return Document(self.originals[start:end], self.moderns[start:end], follows, paused)


def held_out_document(corpus: Corpus, text: Array) -> Document:
    words = np.flatnonzero(text >= 0)
    follows = np.diff(np.cumsum(text == BREAK)[words], prepend=-1) == 0
    pairs = text[words].tolist()
    originals, moderns = (
        [side[pair] for pair in pairs] for side in (corpus.originals, corpus.moderns)
    )
    return Document(originals, moderns, follows, text[words - 1] == PUNCTUATION)


def modern_document(sentences: Sequence[list[str]]) -> Document:
    """Text that is modern already, and must stay as it is."""
    words = [word for sentence in sentences for word in sentence]
    paused = np.zeros(len(words), np.bool_)
    paused[offsets(list(map(len, sentences)))[:-1]] = True
    return Document(list(map(original_key, words)), words, np.ones(len(words), np.bool_), paused)


def pieces(document: Document) -> Iterator[Document]:
    """Every other piece loses its punctuation, as some codices have none."""
    start, size = 0, len(document.originals)
    scale = min(1, size / sum(_LENGTHS))
    while start < size:
        for length in _LENGTHS:
            if start < size:
                end = start + max(round(length * (scale if length > 16 else scale**0.5)), 1)
                piece = document.part(start, end)
                yield piece._replace(paused=piece.paused & bool(start % 2))
                start = end


def _listed(reader: Reader, keys: Sequence[str]) -> tuple[Shortlists, Array]:
    distinct, word = numbered(keys)
    return reader.shortlist(distinct), word


class RunningText(NamedTuple):
    """A document as the scribe divided it."""

    lists: Shortlists
    passage: Passage
    unit: Array
    """The unit that each written word belongs to."""


def running_text(reader: Reader, document: Document) -> RunningText:
    parts = [original.split(" ") for original in document.originals]
    first = offsets(list(map(len, parts)))
    unit = owners(first)
    is_first = np.arange(len(unit)) == first[unit]
    follows, paused = document.follows[unit] | ~is_first, document.paused[unit] & is_first
    lists, word = _listed(reader, [part for written in parts for part in written])
    joinable = np.append((follows & ~paused)[1:], False)
    return RunningText(lists, Passage(word, follows, paused, joinable), unit)


def _yes_or_no(rows: Rows, is_yes: Array) -> Lessons:
    size = len(is_yes)
    return Lessons(
        rows, np.arange(size + 1, dtype=np.int32), np.where(is_yes, 0, NONE), np.ones(size)
    )


def gap_lessons(reader: Reader, text: RunningText) -> Lessons:
    gaps = text.passage.joinable.nonzero()[0]
    return _yes_or_no(
        reader.gap_rows(text.lists, text.passage), text.unit[gaps] == text.unit[gaps + 1]
    )


def span_lessons(reader: Reader, text: RunningText) -> Lessons | None:
    joins = reader.joins(text.lists, text.passage)
    if joins is None:
        return None
    unit, (start, end) = text.unit, joins.spans
    is_whole = (unit[start] == unit[end - 1]) & (np.bincount(unit)[unit[start]] == end - start)
    return _yes_or_no(joins.rows, is_whole)


def _choice_lessons(reader: Reader, document: Document) -> Lessons:
    lists, word = _listed(reader, document.originals)
    passage = Passage(word, document.follows, document.paused, np.zeros(len(word), np.bool_))
    rivals, lattice, _, rows = reader.weighing(lists, passage)
    gold = digests(reader.model.speller.alphabet.encode(document.moderns), WHOLE)
    token = owners(lattice.first)
    right = (lists.found.digests[rivals.candidate[lattice.contender]] == gold[token]).nonzero()[0]
    answers = np.full(len(word), NONE)
    answers[token[right]] = right - lattice.first[token[right]]
    return Lessons(rows, lattice.first, answers, np.ones(len(word)))


def choice_lessons(reader: Reader, document: Document, *, rehearse: bool) -> Iterator[Lessons]:
    """The document read as it is and, to `rehearse` adaptation, after some confirmations."""
    yield _choice_lessons(reader, document)
    size = len(document.originals)
    if not rehearse or size < 50:
        return
    adaptation = Adaptation(reader.model)
    if size % 2:
        adaptation.observe(document.originals)
    cuts = [int(size * share) for share in _CONFIRMED_SHARES]
    for done, cut, end in zip([0, *cuts], cuts, [*cuts[1:], size], strict=False):
        adaptation.confirm_all(
            zip(document.originals[done:cut], document.moderns[done:cut], strict=True)
        )
        rest = document.part(cut, min(end, cut + _MOST_REHEARSED))
        yield _choice_lessons(replace(reader, adaptation=adaptation), rest)
