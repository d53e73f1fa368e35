"""Aligning the words of a verse with those of its normalization."""

from collections.abc import Iterator, Sequence

import numpy as np

from normalizer.channel.spelling import plain
from normalizer.kernels import kernel, routine
from normalizer.numeric.sequences import Alphabet, Array, Sequences
from normalizer.text.keys import original_key
from normalizer.text.tokens import Token, tokenize

# How many original and modern words may correspond. Editors also added and dropped words.
_MOVES = ((1, 1), (2, 1), (3, 1), (1, 2), (1, 0), (0, 1))
_REGROUPING_COST = 0.6
_SKIP_COST, _SKIP_COST_PER_LETTER = 0.6, 0.5
_DRIFT = 8
"""How far, in words, an alignment may stray from the diagonal."""
_MOST_CHANGED = 0.7
"""A pair that differs in a greater share of its letters is a replacement, not a respelling."""
_REPEATED_LETTER_COST = 0.3
_PUNCTUATION = (",", ",")

Pairs = list[tuple[str, str] | None]
"""Pairs in text order. None stands where the text does not run on."""


@routine
def _gap_cost(letters: Array, index: int) -> float:
    return _REPEATED_LETTER_COST if index and letters[index] == letters[index - 1] else 0.8


@routine
def _distance(original: Array, modern: Array, row: Array) -> float:
    row[0] = 0
    for j in range(len(modern)):
        row[j + 1] = row[j] + _gap_cost(modern, j)
    for i in range(len(original)):
        diagonal, dropped = row[0], _gap_cost(original, i)
        row[0] += dropped
        for j in range(len(modern)):
            changed = diagonal + 0.8 * (original[i] != modern[j])
            diagonal = row[j + 1]
            row[j + 1] = min(changed, diagonal + dropped, row[j] + _gap_cost(modern, j))
    return row[len(modern)]


@kernel
def _align(originals: Sequences, moderns: Sequences, joinable: Array) -> tuple[Array, Array]:
    """For each prefix of both verses, the last move of its best alignment, and that move's cost
    per letter."""
    rows, columns = len(originals.starts), len(moderns.starts)
    cost = np.full((rows, columns), np.inf)
    move = np.zeros((rows, columns), np.uint8)
    changed = np.zeros((rows, columns))
    row = np.empty(len(moderns.symbols) + 1)
    cost[0, 0] = 0
    for i in range(rows):
        for j in range(max(0, i - _DRIFT + min(columns - rows, 0)), columns):
            if j > i + _DRIFT + max(columns - rows, 0):
                break
            for index in range(len(_MOVES)):
                taken, given = _MOVES[index]
                if taken > i or given > j:
                    continue
                if (taken > 1 and not joinable[i - 2]) or (taken > 2 and not joinable[i - 3]):
                    continue
                original = originals.symbols[originals.starts[i - taken] : originals.starts[i]]
                modern = moderns.symbols[moderns.starts[j - given] : moderns.starts[j]]
                before = cost[i - taken, j - given]
                if not taken or not given:
                    step = _SKIP_COST + _SKIP_COST_PER_LETTER * (len(original) + len(modern))
                elif before < cost[i, j]:
                    step = _distance(original, modern, row) + _REGROUPING_COST * (taken + given - 2)
                else:
                    continue
                if before + step < cost[i, j]:
                    cost[i, j], move[i, j] = before + step, index
                    changed[i, j] = step / (max(len(original), len(modern)) + 1)
    return move, changed


def _glue(verse: str, left: Token, right: Token) -> str | None:
    """What the scribe wrote between two words that the edition marks as written together."""
    seam = verse[max(left.start, left.end - 5) : left.end] + verse[right.start : right.start + 2]
    if "==" not in seam:
        return None
    return "-" * ("-==" in seam and "@@" not in seam)


def _pairs(verse: str, tokens: list[Token], forms: list[str], move: Array, changed: Array) -> Pairs:
    """Read the best alignment off the chart, from the end."""
    passage: Pairs = []
    i, j = len(tokens), len(forms)
    while i or j:
        taken, given = _MOVES[move[i, j]]
        written = tokens[i - taken : i]
        original = " ".join(token.readings[0] for token in written)
        normalized = " ".join(forms[j - given : j])
        # Editions differ in what brackets mean, so such words teach nothing.
        if not taken or not given or changed[i, j] > _MOST_CHANGED or written[0].undecided:
            passage.append(None)
        elif not passage or not (following := passage[-1]) or written[-1].joinable:
            passage.append((original, normalized))
        elif (glue := _glue(verse, written[-1], tokens[i])) is not None:
            passage[-1] = original + glue + following[0], f"{normalized} {following[1]}"
        else:
            passage += [_PUNCTUATION, (original, normalized)]
        i, j = i - taken, j - given
    return passage[::-1]


def align_verses(verses: Sequence[tuple[str, str]]) -> Iterator[Pairs]:
    """The word pairs of each verse. Words with no convincing partner are left out."""
    worded = [
        [[t for t in tokenize(side) if t.kind == "word"] for side in verse] for verse in verses
    ]
    words = {token.readings[0] for verse in worded for side in verse for token in side}
    plain_of = {word: plain(original_key(word)) for word in words}
    alphabet = Alphabet("".join(plain_of.values()))
    for (verse, _), (old, new) in zip(verses, worded, strict=True):
        originals, moderns = (
            alphabet.encode([plain_of[token.readings[0]] for token in side]) for side in (old, new)
        )
        chart = _align(originals, moderns, np.array([token.joinable for token in old], np.bool_))
        yield _pairs(verse, old, [token.readings[0] for token in new], *chart)
