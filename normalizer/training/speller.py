"""Training everything that lists a word's candidates, on all of a corpus or on a part."""

from collections import Counter

import numpy as np

from normalizer.channel import tagger
from normalizer.channel.rules import build_channel
from normalizer.decoder.hypotheses import Decoder
from normalizer.numeric.sequences import Array, Sequences
from normalizer.ranking.memory import build_memory
from normalizer.ranking.shortlists import Speller
from normalizer.source.arpa import as_written
from normalizer.source.estimation import Ngrams, count_ngrams, estimate
from normalizer.source.lexicon import build_lexicon
from normalizer.training.corpus import Corpus
from normalizer.training.links import Aligned, symbol_classes
from normalizer.training.paradigms import learn_morphology
from normalizer.training.settings import Settings

INITIAL_WEIGHTS = np.array([0.2, 0.1, 0.2, 0.6, 0.3, 0.3, 0], np.float32)
_COMMON_MODERN_WORDS = 60_000
"""Rarer modern words are left to the lexicon: they do not improve the character model."""
_LEAST_WORDS = (1, 1, 1, 1, 2, 3)
"""How many distinct words must show a character n-gram, by its order."""
_LEAST_TAGGER_STEPS = 300_000


def attested_words(corpus: Corpus, counts: Array) -> Counter[str]:
    words: Counter[str] = Counter()
    for form, count in zip(corpus.moderns, counts.tolist(), strict=True):
        if count:
            for word in form.split():
                words[word] += count
    return words


def train_source(corpus: Corpus, counts: Array, settings: Settings) -> Ngrams:
    """A character model of distinct words: new words resemble rare ones, not running text."""
    common = Counter(corpus.modern_counts).most_common(_COMMON_MODERN_WORDS)
    words = list(attested_words(corpus, counts).keys() | dict(common).keys())
    levels = count_ngrams(corpus.alphabet.encode(words), len(corpus.alphabet), settings.order)
    least = _LEAST_WORDS if len(words) > _COMMON_MODERN_WORDS / 2 else (1,)
    return as_written(estimate(levels, settings.smoothing, least))


def train_speller(corpus: Corpus, aligned: Aligned, counts: Array, source: Ngrams) -> Speller:
    """`counts` says how often each pair of the corpus is seen; it may be never."""
    attested = attested_words(corpus, counts)
    words = list(corpus.modern_counts | attested)
    spelled = corpus.alphabet.encode(words)
    lexicon = build_lexicon(
        spelled,
        attested=np.array([attested.get(word, 0) for word in words]),
        modern=np.array([corpus.modern_counts.get(word, 0) for word in words]),
        is_name=np.array([word in corpus.names for word in words]),
    )

    seen = np.flatnonzero(counts)
    # A frequent pair says little more about spelling than a rare one.
    damped = (1 + 0.5 * np.log(np.maximum(counts, 1))) * (counts > 0)
    weights = np.append(damped, aligned.taught_weights) * aligned.usable
    pairs, weights = aligned.pairs.take(np.flatnonzero(weights)), weights[weights > 0]
    decoder = Decoder(
        build_channel(aligned.links, pairs, weights),
        _train_tagger(aligned, pairs, weights),
        source.automaton(),
        lexicon,
        INITIAL_WEIGHTS,
    )
    fold = symbol_classes(aligned.links, corpus.alphabet)
    memory = build_memory(
        aligned.originals.take(seen), aligned.moderns.take(seen), counts[seen], fold
    )
    return Speller(
        aligned.script, corpus.alphabet, decoder, memory, learn_morphology(lexicon, spelled)
    )


def _train_tagger(aligned: Aligned, pairs: Sequences, weights: Array):
    recipe = tagger.RECIPE
    return tagger.train_tagger(aligned.links, pairs, weights / weights.mean(), recipe)
