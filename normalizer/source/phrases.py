"""How often two words follow each other in modern text, to set against their compound."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from normalizer.kernels import kernel
from normalizer.numeric.sequences import (
    SPACE,
    WHOLE,
    Alphabet,
    Array,
    Sequences,
    digest_of,
    digests,
    mix_all,
    numbered,
    string_at,
)
from normalizer.numeric.shapes import expect, require

OPENING = 4
"""A second word also counts by so many of its first letters, which leaves its ending out."""
_LEAST_COUNT = 3
_SLOTS_PER_PHRASE, _MOST_SLOTS = 4, 1 << 22
_STEP = 0.75


class Phrases(NamedTuple):
    """A hash table with a byte for each phrase: four bits of its hash, and its log count."""

    slots: Array

    def log_counts(self, left: Array, right: Array) -> Array:
        """Takes the hashes of the words, or those that `openings` gives for the second ones."""
        slot, mark = _place(_keys(left, right), len(self.slots))
        found = self.slots[slot]
        return (found & 15) * (found >> 4 == mark) * np.float32(_STEP)

    def of_splits(self, forms: Sequences) -> Array:
        """The log count of each form's first two words; 0 if it has only one."""
        splits, left, right = _first_two_words(forms)
        counts = np.zeros(forms.size, np.float32)
        counts[splits] = self.log_counts(left, right)
        return counts

    def check(self) -> None:
        slots = len(expect(self, "slots", np.uint8, None))
        require(slots.bit_count() == 1, "the slots do not number a power of two")


NO_PHRASES = Phrases(np.zeros(1, np.uint8))


def openings(words: Sequences) -> Array:
    return ~digests(words, OPENING)


def _keys(left: Array, right: Array) -> Array:
    """`mix` adds its arguments, so without the factor a phrase would equal its reverse."""
    return mix_all(3 * left, right)


def _place(keys: Array, slots: int) -> tuple[Array, Array]:
    return keys & (slots - 1), keys >> 40 & 15


@kernel
def _first_two_words(forms: Sequences) -> tuple[Array, Array, Array]:
    found, count = np.empty((3, len(forms.starts) - 1), np.int64), 0
    for index in range(found.shape[1]):
        form, space = string_at(forms, index), 0
        for end in range(len(form) + 1):
            if end < len(form) and form[end] != SPACE:
                continue
            if space:
                found[0, count], found[1, count] = index, digest_of(form[:space])
                found[2, count] = digest_of(form[space + 1 : end])
                count += 1
                break
            space = end
    return found[0, :count], found[1, :count], found[2, :count]


def count_phrases(sentences: Iterable[list[str]], alphabet: Alphabet) -> Phrases | None:
    """An empty word is a pause, which no phrase spans."""
    distinct, text = numbered(chain([""], *([*words, ""] for words in sentences)))
    is_phrase, words = (text[:-1] > 0) & (text[1:] > 0), alphabet.encode(distinct)
    whole = digests(words, WHOLE)
    left, right = whole[text[:-1][is_phrase]], text[1:][is_phrase]
    keys, counts = np.unique(
        np.concatenate([_keys(left, second[right]) for second in (whole, openings(words))]),
        return_counts=True,
    )
    # The commonest are written last, and so win a slot that several want.
    kept = np.flatnonzero(counts >= _LEAST_COUNT)
    kept = kept[counts[kept].argsort(kind="stable")]
    if not len(kept):
        return None
    slots = np.zeros(min(1 << (_SLOTS_PER_PHRASE * len(kept)).bit_length(), _MOST_SLOTS), np.uint8)
    slot, mark = _place(keys[kept], len(slots))
    slots[slot] = mark << 4 | np.minimum(np.round(np.log(counts[kept]) / _STEP), 15).astype(int)
    return Phrases(slots)
