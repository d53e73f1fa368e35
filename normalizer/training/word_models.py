"""Estimating the bigram models."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from normalizer.context.bigrams import Bigrams
from normalizer.numeric.sequences import (
    FIRST_LETTER,
    Array,
    Sequences,
    numbered,
    offsets,
)
from normalizer.source.arpa import RESERVED_TOKENS, as_written, format_arpa
from normalizer.source.estimation import count_ngrams, estimate
from normalizer.source.word_model import WordModel, tokens_of
from normalizer.training.corpus import BREAK, Corpus

_DECIMALS = 2
_ENOUGH_MODERN_WORDS = 2_000_000
"""More would drown the normalized text in the model of endings, and cost much memory."""


def sentences_of(corpus: Corpus, texts: Iterable[Array]) -> list[list[str]]:
    """The modern side of the texts, cut at breaks. An empty word stands for punctuation."""
    sentences: list[list[str]] = [[]]
    for pair in np.concatenate([np.append(text, BREAK) for text in texts]).tolist():
        if pair >= 0:
            sentences[-1] += corpus.moderns[pair].split(" ")
        elif pair == BREAK and sentences[-1]:
            sentences.append([])
        elif sentences[-1]:
            sentences[-1].append("")
    return sentences[:-1]


def train_bigrams(normalized: list[list[str]], modern: list[list[str]] | None) -> Bigrams:
    """A model of the corpus's own phrases and, unless `modern` is None, one of endings."""
    normalized = [list(filter(None, words)) for words in normalized]
    words = _word_model(normalized, listed_words=4000, most_bigrams=280_000)
    if modern is None:
        return Bigrams(words)
    stride = sum(map(len, modern)) // _ENOUGH_MODERN_WORDS + 1
    both = normalized + [list(filter(None, each)) for each in modern[::stride]]
    return Bigrams(words, _word_model(both, listed_words=150, most_bigrams=150_000))


def _word_model(
    sentences: Sequence[list[str]], *, listed_words: int, most_bigrams: int
) -> WordModel:
    words, stream = numbered(chain.from_iterable(sentences))
    counts = np.bincount(stream)
    commonest = (-counts).argsort(kind="stable")[:listed_words]
    listed = {words[word] for word in commonest if counts[word] > 1} - set(RESERVED_TOKENS)
    printable = (word if word.isprintable() and " " not in word else "" for word in words)
    tokens, token = numbered(tokens_of(printable, listed))
    strings = Sequences(FIRST_LETTER + token[stream], offsets(list(map(len, sentences))))
    levels = count_ngrams(strings, FIRST_LETTER + len(tokens), 2)
    ranked = np.sort(levels[-1].count)
    least = ranked[-most_bigrams - 1] + 1 if len(ranked) > most_bigrams else 1
    # Affinities divide by unigrams, which under Kneser-Ney would not be the words' frequencies.
    ngrams = estimate(levels, "good-turing", (1, least))
    arpa = format_arpa(as_written(ngrams, _DECIMALS), [*RESERVED_TOKENS, *tokens])
    return WordModel(arpa.encode())
