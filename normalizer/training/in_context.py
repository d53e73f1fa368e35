"""Examples for the stages that decide within a passage, from held-out text read as users would."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from normalizer.adaptation.corrections import Adaptation
from normalizer.context.choice import choice_features
from normalizer.context.joins import gap_features
from normalizer.context.modernity import modernity
from normalizer.context.passage import Passage
from normalizer.numeric.fitting import NONE, Hyperparameters
from normalizer.numeric.sequences import WHOLE, Array, digests, numbered, offsets, owners
from normalizer.pipeline import Pipeline
from normalizer.ranking.nbest import NBest
from normalizer.text.keys import original_key
from normalizer.training.corpus import BREAK, PUNCTUATION, Corpus
from normalizer.training.examples import TrainingSet, yes_or_no

GAP_HYPERPARAMETERS = Hyperparameters(
    32, 16, slots=16384, epochs=3, rate=0.02, key_dropout=0.2, key_rate=3
)
SPAN_HYPERPARAMETERS = Hyperparameters(
    32, 16, slots=8192, epochs=4, rate=0.01, key_dropout=0.3, key_rate=3
)
CHOICE_HYPERPARAMETERS = Hyperparameters(
    32, 16, slots=8192, epochs=2.0, rate=0.002, key_dropout=0.3, key_rate=5
)
CHOICE_STEPS = 400_000
"""Longer training fits the held-out scribes ever better, and other scribes worse."""

_LENGTHS = (1,) * 30 + (4, 8, 16) * 10 + (60, 250, 1000, 4000, 20_000)
"""Held-out text is cut into samples of these lengths in turn, from a word to a codex."""
_CONFIRMED_SHARES = (0.02, 0.2, 0.5)
_MOST_REHEARSED = 4000
"""Words read after each share of a sample has been confirmed."""


class Sample(NamedTuple):
    """A stretch of held-out text, as units in their order."""

    originals: list[str]
    moderns: list[str]
    follows: Array
    paused: Array

    def part(self, start: int, end: int) -> Sample:
        follows = self.follows[start:end].copy()
        follows[0] = False
        paused = self.paused[start:end] & follows
        return Sample(self.originals[start:end], self.moderns[start:end], follows, paused)


def held_out_sample(corpus: Corpus, text: Array) -> Sample:
    words = np.flatnonzero(text >= 0)
    follows = np.diff(np.cumsum(text == BREAK)[words], prepend=-1) == 0
    pairs = text[words].tolist()
    originals, moderns = (
        [side[pair] for pair in pairs] for side in (corpus.originals, corpus.moderns)
    )
    return Sample(originals, moderns, follows, text[words - 1] == PUNCTUATION)


def modern_sample(sentences: Sequence[list[str]]) -> Sample:
    """Text that is modern already, and must stay as it is."""
    tokens = [word for sentence in sentences for word in ("", *sentence)]
    words = list(filter(None, tokens))
    paused = np.array([not before for before, word in pairwise(tokens) if word], np.bool_)
    return Sample(list(map(original_key, words)), words, np.ones(len(words), np.bool_), paused)


def pieces(sample: Sample) -> Iterator[Sample]:
    """Every other piece loses its punctuation, as some codices have none."""
    start, size = 0, len(sample.originals)
    scale = min(1, size / sum(_LENGTHS))
    while start < size:
        for length in _LENGTHS:
            if start < size:
                end = start + max(round(length * (scale if length > 16 else scale**0.5)), 1)
                piece = sample.part(start, end)
                yield piece._replace(paused=piece.paused & bool(start % 2))
                start = end


def _ranked(pipeline: Pipeline, keys: Sequence[str]) -> tuple[NBest, Array]:
    distinct, word = numbered(keys)
    return pipeline.rank(distinct), word


class RunningText(NamedTuple):
    """A sample as the scribe divided it."""

    nbest: NBest
    passage: Passage
    unit: Array
    """The unit that each written word belongs to."""


def running_text(pipeline: Pipeline, sample: Sample) -> RunningText:
    parts = [original.split(" ") for original in sample.originals]
    first = offsets(list(map(len, parts)))
    unit = owners(first)
    is_first = np.arange(len(unit)) == first[unit]
    follows, paused = sample.follows[unit] | ~is_first, sample.paused[unit] & is_first
    nbest, word = _ranked(pipeline, [part for written in parts for part in written])
    joinable = np.append((follows & ~paused)[1:], False)
    return RunningText(nbest, Passage(word, follows, paused, joinable), unit)


def gap_examples(pipeline: Pipeline, text: RunningText) -> TrainingSet:
    nbest, passage, unit = text
    features = gap_features(pipeline.model.search, nbest, passage, modernity(nbest, passage))
    gaps = passage.joinable.nonzero()[0]
    return yes_or_no(features, unit[gaps] == unit[gaps + 1])


def span_examples(pipeline: Pipeline, text: RunningText) -> TrainingSet | None:
    nbest, passage, unit = text
    if not (proposed := pipeline.propose_joins(nbest, passage)):
        return None
    _, proposal, features = proposed
    start, end, _ = proposal.spans
    is_whole = (unit[start] == unit[end - 1]) & (np.bincount(unit)[unit[start]] == end - start)
    return yes_or_no(features, is_whole)


def _choice_examples(pipeline: Pipeline, sample: Sample) -> TrainingSet:
    nbest, word = _ranked(pipeline, sample.originals)
    passage = Passage(word, sample.follows, sample.paused, np.zeros(len(word), np.bool_))
    lattice, evidence = pipeline.gather_evidence(nbest, passage)
    gold = digests(nbest.alphabet.encode(sample.moderns), WHOLE)
    right = (nbest.candidates.digests[lattice.candidate] == gold[lattice.position]).nonzero()[0]
    answered = lattice.position[right]
    answers = np.full(len(word), NONE)
    answers[answered] = right - lattice.first[answered]
    features = choice_features(nbest, lattice, evidence)
    return TrainingSet(features, lattice.first, answers, np.ones(len(word)))


def choice_examples(pipeline: Pipeline, sample: Sample, *, rehearse: bool) -> Iterator[TrainingSet]:
    """The sample read as it is and, to `rehearse` adaptation, after some confirmations."""
    yield _choice_examples(pipeline, sample)
    size = len(sample.originals)
    if not rehearse or size < 50:
        return
    adaptation = Adaptation(pipeline.model.search, pipeline.model.ranker)
    if size % 2:
        adaptation.observe(sample.originals)
    cuts = [int(size * share) for share in _CONFIRMED_SHARES]
    for done, cut, end in zip([0, *cuts], cuts, [*cuts[1:], size], strict=False):
        adaptation.confirm_all(
            zip(sample.originals[done:cut], sample.moderns[done:cut], strict=True)
        )
        rest = sample.part(cut, min(end, cut + _MOST_REHEARSED))
        yield _choice_examples(replace(pipeline, adaptation=adaptation), rest)
