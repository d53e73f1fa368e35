"""Estimating the word models and the models that tell languages apart."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from normalizer.channel.spelling import Script, original_key, plain
from normalizer.document.context import tokens_of
from normalizer.document.foreign import Languages, in_base_letters
from normalizer.numeric.sequences import FIRST_LETTER, SPACE, UNKNOWN, Array, Sequences, offsets
from normalizer.source.arpa import RESERVED_TOKENS, as_written, format_arpa
from normalizer.source.estimation import count_ngrams, estimate
from normalizer.source.ngram import NgramModel
from normalizer.training.corpus import BREAK, Corpus

_LISTED_WORDS = (20_000, 150)
"""How many of the commonest words each word model lists; the rest stand as their endings."""
_MOST_BIGRAMS = 150_000
_LANGUAGE_ORDER = 4


def sentences_of(corpus: Corpus, texts: Iterable[Array]) -> list[list[str]]:
    """The modern side of the texts, cut at breaks."""
    sentences: list[list[str]] = [[]]
    for pair in np.concatenate([np.append(text, BREAK) for text in texts]).tolist():
        if pair >= 0:
            sentences[-1] += corpus.moderns[pair].split(" ")
        elif pair == BREAK and sentences[-1]:
            sentences.append([])
    return sentences[:-1]


def word_arpas(sentences: Sequence[list[str]]) -> list[str]:
    counts = Counter(chain.from_iterable(sentences))
    number = {word: index for index, word in enumerate(counts)}
    stream = np.array([number[word] for word in chain.from_iterable(sentences)])
    starts = offsets(list(map(len, sentences)))
    arpas = []
    for size in _LISTED_WORDS:
        listed = {word for word, count in counts.most_common(size) if count > 1}
        spelled = tokens_of(
            (w if w.isprintable() and " " not in w else "" for w in counts),
            listed - set(RESERVED_TOKENS),
        )
        tokens = sorted(set(spelled))
        symbol = {token: FIRST_LETTER + index for index, token in enumerate(tokens)}
        strings = Sequences(np.array([symbol[token] for token in spelled])[stream], starts)
        levels = count_ngrams(strings, FIRST_LETTER + len(tokens), 2)
        ranked = np.sort(levels[-1].count)
        least = ranked[-_MOST_BIGRAMS - 1] + 1 if len(ranked) > _MOST_BIGRAMS else 1
        arpas.append(
            format_arpa(as_written(estimate(levels, least=(1, least))), [*RESERVED_TOKENS, *tokens])
        )
    return arpas


def train_languages(corpus: Corpus, script: Script, foreign_words: Iterable[str]) -> Languages:
    characters = script.alphabet.characters
    bases = [plain(character)[:1] for character in characters]
    encoded = script.alphabet.encode([base or " " for base in bases]).symbols
    base = np.where(encoded == UNKNOWN, np.arange(len(characters)), encoded).astype(np.uint16)
    base[base == SPACE] = 0
    base[UNKNOWN] = UNKNOWN

    def model(words: Iterable[str]) -> NgramModel:
        letters = in_base_letters(base, script.encode(list({original_key(word) for word in words})))
        return estimate(count_ngrams(letters, len(characters), _LANGUAGE_ORDER)).automaton()

    return Languages(base, model(chain(corpus.originals, corpus.moderns)), model(foreign_words))
