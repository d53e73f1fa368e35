"""Holding out parts of a corpus, so that rankers learn from words that are new to the models.

With several texts, whole texts are held out, and the rankers learn what a new scribe is like.
Such texts may be translations of one work, so a fold also forgets some stems, and its word models
the passages that the held-out text repeats. With one or two texts, short stretches from all over
them are held out.
"""

import zlib
from typing import NamedTuple

import numpy as np

from normalizer.numeric.sequences import Array, mix_all, numbered
from normalizer.training.corpus import BREAK, Corpus

FOLDS = 4
_STRETCH = 20
_MOST_HELD_OUT = 120_000
"""Words per fold; more would add time but no accuracy."""
_STEM_LETTERS = 6
_COMMON_STEM = 3e-4
"""A stem with a greater share of the corpus would occur in any text, and is never forgotten."""
_SHINGLE_WORDS = 4


class Fold(NamedTuple):
    seen: list[Array]
    held_out: list[Array]
    deduplicated: list[Array]
    """`seen` without the passages that the held-out texts repeat: what the bigram models see."""


def _stretches(text: Array, chosen: Array) -> Array:
    """The chosen part of a text, with a break wherever something is left out."""
    resumes = chosen & ~np.append(True, chosen[:-1])
    return np.insert(text[chosen], resumes[chosen].nonzero()[0], BREAK)


def _runs(text: Array, forms: Array) -> tuple[Array, Array]:
    """Where the text's words are, and a hash of the few modern forms from each on."""
    words = np.flatnonzero(text >= 0)
    digests = np.zeros(len(words), np.int64)
    for step in range(_SHINGLE_WORDS):
        digests = mix_all(digests, np.roll(forms[text[words]], -step))
    return words, digests


def _deduplicated(seen: list[Array], held_out: list[Array], forms: Array) -> list[Array]:
    known = np.unique(np.concatenate([_runs(text, forms)[1] for text in held_out]))
    deduplicated = []
    for text in seen:
        words, digests = _runs(text, forms)
        passage = np.cumsum(text == BREAK)
        repeated = passage[words[np.isin(digests, known)]]
        deduplicated.append(np.where(np.isin(passage, repeated), BREAK, text))
    left, whole = (sum((text >= 0).sum() for text in texts) for texts in (deduplicated, seen))
    return deduplicated if left > whole / 10 else seen  # A model of next to nothing misleads more.


def _with_stems_withheld(corpus: Corpus, folds: list[Fold]) -> list[Fold]:
    stems, stem = numbered(form[:_STEM_LETTERS] for form in corpus.moderns)
    counts = np.bincount(stem, corpus.counts(corpus.texts))
    forgetter = np.array([zlib.crc32(each.encode()) % FOLDS for each in stems])
    forgetter[counts > _COMMON_STEM * counts.sum()] = -1
    forms, withheld = numbered(corpus.moderns)[1], []
    for index, (seen, held_out, _) in enumerate(folds):
        # The last two entries are those of BREAK and PUNCTUATION.
        forgotten = np.append(forgetter[stem] == index, [False, False])
        remembered = [np.where(forgotten[text], BREAK, text) for text in seen]
        withheld.append(Fold(remembered, held_out, _deduplicated(seen, held_out, forms)))
    return withheld


def split(corpus: Corpus) -> list[Fold]:
    texts = corpus.texts
    sizes = np.array([(text >= 0).sum() for text in texts])
    by_text = len(texts) > 2 and sizes.max() <= sizes.sum() / 2
    if by_text:
        # Dealt out by size, so that the folds are alike.
        fold_of = np.argsort(np.argsort(-sizes, kind="stable")) % FOLDS
        parts = [np.full(len(text), fold) for text, fold in zip(texts, fold_of, strict=True)]
    else:
        stretch = int(np.clip(sizes.sum() // (10 * FOLDS), 1, _STRETCH))
        parts = [np.cumsum(text >= 0) // stretch % FOLDS for text in texts]
    folds = []
    for fold in range(FOLDS):
        seen, held_out = (
            [
                _stretches(text, chosen)
                for text, part in zip(texts, parts, strict=True)
                if (text[chosen := (part == fold) == is_held_out] >= 0).any()
            ]
            for is_held_out in (False, True)
        )
        if seen and held_out:
            held_out = [text[: _MOST_HELD_OUT // len(held_out)] for text in held_out]
            folds.append(Fold(seen, held_out, seen))
    return _with_stems_withheld(corpus, folds) if by_text else folds or [Fold(texts, texts, texts)]
