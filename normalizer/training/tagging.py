"""Training the guesser and the tagging stage on what the analyser makes of untagged text.

Modern tagged text has other conventions and lacks the old grammar, so the normalized text itself
teaches which classes go together: its unambiguous words first, and through them the others.
"""

from collections import Counter, defaultdict
from itertools import chain

import numpy as np
from rapidfuzz.distance import Prefix

from normalizer.context.tagging import (
    UNKNOWN_CLASS,
    Tagging,
    beliefs,
    chain_of,
    class_of,
    list_readings,
)
from normalizer.grammar.analyser import Analyser
from normalizer.grammar.guesser import LONGEST_ENDING, SHORTEST_STEM, Guesser
from normalizer.numeric.network import half_precision
from normalizer.numeric.sequences import Array, Strings, numbered, owners
from normalizer.training.corpus import BREAK, Corpus
from normalizer.training.search import attested_words

_RARE = 20
"""Unknown words resemble those that are no commoner than this."""
_MOST_MODERN_WORDS = 60_000
_ATTESTED_WORTH = 3
_LEAST_WORDS, _LEAST_SHARE = 12, 0.1
_ROUNDS = 4
_MOST_TOKENS = 1_000_000
_PRIOR = 20.0
"""The counts that a pair of classes needs to outweigh what their parts of speech say."""


def train_tagging(corpus: Corpus, analyser: Analyser) -> Tagging:
    guesser = _train_guesser(corpus, analyser)
    tokens: list[str] = []
    for pair in np.concatenate([np.append(BREAK, text) for text in corpus.texts]).tolist():
        tokens += corpus.moderns[pair].split(" ") if pair >= 0 else ["" if pair == BREAK else ","]
    del tokens[_MOST_TOKENS:]
    follows = np.diff(np.flatnonzero(tokens), prepend=-2) == 1
    keys, words = numbered(filter(None, tokens))
    given = [(key, "PUNCT" * (key == ",")) for key in keys]
    readings = list_readings(analyser, guesser, corpus.alphabet, given)
    # The empty name sorts first, and so is the class that stands for unlisted ones.
    classes, kinds = numbered(chain([""], map(class_of, readings.tag)))
    upos = numbered(name.partition("|")[0] for name in classes)[1]
    text, size = chain_of(readings, words, follows), len(classes)
    kinds, prior = kinds[1:][text.reading], np.exp(-readings.cost[text.reading])
    edges, gap = kinds[text.left] * size + kinds[text.right], owners(text.first)[text.right]
    ratio = np.ones((size, size))
    for _ in range(_ROUNDS):
        fit = ratio.ravel()[edges]
        forward, backward, _ = beliefs(text, prior, fit)
        chance = forward[text.left] * fit * backward[text.right]
        counts = np.bincount(edges, chance / np.bincount(gap, chance)[gap], size * size)
        ratio = _ratios(counts.reshape(size, size), upos)
    return Tagging(guesser, Strings.of(classes), half_precision(np.log(ratio)))


def _ratios(counts: Array, upos: Array) -> Array:
    """How much commoner each pair of classes is than by chance."""
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)
    is_of = np.eye(upos.max() + 1)[upos]
    coarse = (is_of.T @ counts @ is_of + _PRIOR) / (is_of.T @ expected @ is_of + _PRIOR)
    return (counts + _PRIOR * coarse[upos][:, upos]) / (expected + _PRIOR)


def _train_guesser(corpus: Corpus, analyser: Analyser) -> Guesser:
    attested = attested_words(corpus, corpus.counts(corpus.texts))
    rare = sorted(word for word, count in corpus.modern_counts.items() if count <= _RARE)
    weights = dict.fromkeys(rare[:: len(rare) // _MOST_MODERN_WORDS + 1], 1)
    weights |= {word: _ATTESTED_WORTH for word, count in attested.items() if count <= _RARE}
    words = list(weights)
    best = analyser.readings(corpus.alphabet.encode(words), corpus.alphabet, 1)
    seen: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for index, lemma, tag in zip(owners(best.first).tolist(), best.lemma, best.tag, strict=True):
        word = words[index]
        shared = Prefix.similarity(word, lemma)
        if tag != UNKNOWN_CLASS:
            for cut in range(max(len(word) - LONGEST_ENDING, SHORTEST_STEM), shared + 1):
                seen[word[cut:]][lemma[cut:], tag] += weights[word]
    rows = [
        (ending, cited, tag, np.log(some.total() / count))
        for ending, some in sorted(seen.items())
        if some.total() >= _LEAST_WORDS
        for rank, ((cited, tag), count) in enumerate(some.most_common())
        if not rank or count >= _LEAST_SHARE * some.total()
    ]
    endings, cited_forms, tags = (Strings.of([row[n] for row in rows]) for n in range(3))
    return Guesser(endings, cited_forms, tags, half_precision(np.array([row[3] for row in rows])))
