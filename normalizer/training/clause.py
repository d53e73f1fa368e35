"""Training the clause model to tell each word of running text from words that might stand for it.

Those are its near-homographs, which a scribe spells alike, and any words at all. Both are drawn by
frequency, so that frequency cannot tell them from the right word.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from normalizer.channel.spelling import plain
from normalizer.context.clause import (
    MOST_CONTEXT_ROWS,
    REACH,
    STEP,
    WIDTH,
    Clause,
    context_rows,
    fit,
    row_of,
    summed,
    word_keys,
)
from normalizer.grammar.analyser import Analyser, measured
from normalizer.kernels import inlined, kernel
from normalizer.numeric.sequences import Alphabet, Array, numbered, offsets

LEAST_WORDS = 100_000
"""Less modern text teaches nothing that the bigram models do not."""

_SLOTS = 1 << 17
_HOMOGRAPHS, _STRANGERS = 3, 3
_MISREAD = 0.12
"""The share of the neighbours that are swapped for a homograph, as they will be in use."""
_UNPUNCTUATED = 0.3
"""The share of the contexts that are read without their punctuation, as some scribes have none."""
_PAUSE = 0
"""The number of the empty word, which stands for punctuation."""
_RATE = 0.012
_EPOCHS, _TUNING_EPOCHS = 5, 3
_MOST_STEPS, _MOST_TUNING_STEPS = 14_000_000, 3_000_000
_COMMON = 2e-4
"""A word with a greater share of the text is the one to be told only now and then."""
_CHUNK = 100_000
_CLOSE_VOWELS = str.maketrans("iu", "eo")
_REPEATED = re.compile(r"(.)\1")


class _Text(NamedTuple):
    keys: Array
    words: Array
    homographs: Array
    """The words again, sorted so that each group of homographs is one run."""
    first: Array
    group: Array
    """Of each distinct word: its run is `first[group]:first[group + 1]`."""


@inlined
def _homograph(text: _Text, word: int, chance: float) -> int:
    low, high = text.first[text.group[word]], text.first[text.group[word] + 1]
    return text.homographs[low + int(chance * (high - low))]


@kernel
def _descend(embeddings: Array, text: _Text, positions: Array, rate: float, chances: Array) -> None:
    """One step for each position, with a row of uniform random numbers for each step."""
    rows, around = np.empty(MOST_CONTEXT_ROWS, np.int64), np.empty(2 * REACH + 1, np.int64)
    context, gradient = np.empty(WIDTH, np.float32), np.empty(WIDTH, np.float32)
    rivals = np.empty(1 + _HOMOGRAPHS + _STRANGERS, np.int64)
    odds, slots = np.empty(len(rivals), np.float32), len(embeddings)
    for step, position in enumerate(positions):
        for side in (-1, 1):
            place = position
            for index in range(REACH + side, REACH + side * (REACH + 1), side):
                place = (place + side) % len(text.words)
                if text.words[place] == _PAUSE and chances[step, REACH] < _UNPUNCTUATED:
                    place = (place + side) % len(text.words)
                word, chance = text.words[place], chances[step, index]
                around[index] = (
                    _homograph(text, word, chance / _MISREAD) if chance < _MISREAD else word
                )
        count = context_rows(text.keys, around[:REACH], around[REACH + 1 :], slots, rows)
        summed(embeddings, rows[:count], context)
        rivals[0] = text.words[position]
        for index in range(len(rivals)):
            chance = chances[step, len(around) + index]
            if index > _HOMOGRAPHS:
                place = int(chance * len(text.words))
                rivals[index] = text.words[place - (text.words[place] == _PAUSE)]
            elif index:
                rivals[index] = _homograph(text, rivals[0], chance)
            odds[index] = fit(embeddings, text.keys[rivals[index]], context)
        # Two choices are learned at once: among the homographs, and among the strangers.
        top, near, far = odds.max(), 0.0, 0.0
        for index in range(len(rivals)):
            odds[index] = np.exp(max(odds[index] - top, -30))
            near += odds[index] * (index <= _HOMOGRAPHS)
            far += odds[index] * (index == 0 or index > _HOMOGRAPHS)
        gradient[:] = 0
        for index in range(len(rivals)):
            error = odds[index] / (near if index <= _HOMOGRAPHS else far)
            if index == 0:
                error += odds[0] / far - 2
            change = np.float32(rate * error)
            for key in text.keys[rivals[index]]:
                row = row_of(key, 0, slots)
                for column in range(WIDTH):
                    gradient[column] += change * embeddings[row, column]
                    embeddings[row, column] -= change * context[column]
        for row in rows[:count]:
            for column in range(WIDTH):
                embeddings[row, column] -= gradient[column]


class ClauseTrainer:
    """Reads the modern text once. Each model then goes on with its own normalized text."""

    def __init__(
        self, modern: Sequence[list[str]], alphabet: Alphabet, analyser: Analyser | None
    ) -> None:
        self._modern, self._alphabet, self._analyser = modern, alphabet, analyser
        start = np.random.default_rng(0).normal(0, 0.02, (_SLOTS, WIDTH))
        self._embeddings = start.astype(np.float32)
        text = self._text(modern)
        steps = min(_EPOCHS * len(text.words), _MOST_STEPS)
        _train(self._embeddings, text, steps)

    def clause(self, normalized: Sequence[list[str]]) -> Clause:
        embeddings, size = self._embeddings.copy(), sum(map(len, normalized))
        # As much modern text again keeps the model from forgetting it.
        stride = max(sum(map(len, self._modern)) // max(size, 1), 1)
        text = self._text([*normalized, *self._modern[::stride]])
        _train(embeddings, text, min(_TUNING_EPOCHS * size, _MOST_TUNING_STEPS))
        return Clause(np.clip(np.round(embeddings / STEP), -127, 127).astype(np.int8))

    def _text(self, sentences: Sequence[list[str]]) -> _Text:
        distinct, words = numbered(word for sentence in sentences for word in ("", *sentence))
        words = words[(words != _PAUSE) | (np.roll(words, 1) != _PAUSE)]
        folded = (_REPEATED.sub(r"\1", plain(word).translate(_CLOSE_VOWELS)) for word in distinct)
        group = numbered(folded)[1]
        forms = self._alphabet.encode(distinct)
        keys = word_keys(forms, measured(self._analyser, forms).tag)
        homographs = words[group[words].argsort(kind="stable")]
        return _Text(keys, words, homographs, offsets(np.bincount(group[words])), group)


def _train(embeddings: Array, text: _Text, steps: int) -> None:
    chance, share = np.random.default_rng(1), np.bincount(text.words) / len(text.words)
    kept = np.sqrt(_COMMON / share)
    kept[_PAUSE] = 0
    for done in range(0, steps, _CHUNK):
        positions = chance.integers(len(text.words), size=min(_CHUNK, steps - done))
        positions = positions[chance.random(len(positions)) < kept[text.words[positions]]]
        chances = chance.random((len(positions), 2 * REACH + 2 + _HOMOGRAPHS + _STRANGERS))
        _descend(embeddings, text, positions, _RATE * (1 - done / steps), chances)
