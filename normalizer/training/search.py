"""Training everything that lists a word's candidates, on all of a corpus or on a part."""

from collections import Counter
from dataclasses import replace

import numpy as np

from normalizer.channel import tagger
from normalizer.channel.rules import build_channel
from normalizer.decoder.hypotheses import Decoder
from normalizer.grammar.analyser import Analyser, measured
from normalizer.numeric.network import Network
from normalizer.numeric.sequences import Array, Sequences
from normalizer.ranking.features import FeatureModels
from normalizer.ranking.memory import build_memory, with_alternants
from normalizer.ranking.search import Search
from normalizer.source.arpa import as_written
from normalizer.source.estimation import Ngrams, count_ngrams, estimate, least_to_fit
from normalizer.source.lexicon import build_lexicon
from normalizer.source.ngram import NgramModel
from normalizer.training.corpus import Corpus
from normalizer.training.links import Aligned, symbol_classes
from normalizer.training.paradigms import learn_morphology
from normalizer.training.settings import Settings

INITIAL_WEIGHTS = np.array([0.2, 0, 0.25, 0.2, 0.6, 0.5, 0], np.float32)
_COMMON_MODERN_WORDS = 60_000
"""Rarer modern words are left to the lexicon: they do not improve the character model."""
_MOST_SOURCE_NGRAMS = 200_000
_BACKWARD_ORDER, _MOST_BACKWARD_NGRAMS = 7, 450_000
_MOST_BACKWARD_WORDS = 250_000
_LEAST_TAGGER_STEPS = 300_000
"""A small corpus is shown more often, up to `_MOST_TAGGER_EPOCHS` times."""
_MOST_TAGGER_EPOCHS = 20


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
    least = least_to_fit(levels, _MOST_SOURCE_NGRAMS)
    return as_written(estimate(levels, settings.smoothing, least))


def train_search(
    corpus: Corpus, aligned: Aligned, counts: Array, source: Ngrams, *, has_analyser: bool
) -> Search:
    """`counts` says how often each pair of the corpus is seen; it may be never."""
    attested = attested_words(corpus, counts)
    words = list(corpus.modern_counts | attested)
    spelled = corpus.alphabet.encode(words)
    lexicon = build_lexicon(
        spelled,
        attested=np.array([attested.get(word, 0) for word in words]),
        modern=np.array([corpus.modern_counts.get(word, 0) for word in words]),
        is_name=np.array([word in corpus.only_names for word in words]),
    )

    seen = np.setdiff1d(np.flatnonzero(counts), _other_names(corpus, aligned))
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
    backward = None if has_analyser else _train_backward(corpus, attested)
    models = FeatureModels(memory, learn_morphology(lexicon, spelled), backward)
    return Search(aligned.script, corpus.alphabet, decoder, models)


def _other_names(corpus: Corpus, aligned: Aligned) -> Array:
    """The pairs in which an editor put one name for another. An abbreviation is no such pair."""
    replaced = np.flatnonzero(aligned.is_replacement[: len(corpus.moderns)]).tolist()
    pairs = ((pair, corpus.originals[pair], corpus.moderns[pair]) for pair in replaced)
    return np.array(
        [
            n
            for n, old, new in pairs
            if new in corpus.names and old.isalpha() and len(old) >= len(new)
        ],
        np.int64,
    )


def with_analyser(search: Search, analyser: Analyser | None, corpus: Corpus) -> Search:
    """Editions often replace an old inflection (*engemet*) with today's (*engem*), so a word's list
    gains the form that modern text prefers for the same lemma and tag."""
    if analyser is None:
        return search
    counts = corpus.modern_counts
    seen = {word for form in corpus.moderns for word in form.split()}
    words = sorted(seen.union(counts), key=lambda word: (-counts.get(word, 0), word))
    spelled = corpus.alphabet.encode(words)
    analysis = measured(analyser, spelled).analysis
    _, first, group = np.unique(analysis, return_index=True, return_inverse=True)
    usual, count = first[group], np.array([counts.get(word, 0) for word in words])
    old = np.flatnonzero((analysis != 0) & (count[usual] > count + 1))
    memory = with_alternants(search.models.memory, spelled.take(old), spelled.take(usual[old]))
    return replace(search, analyser=analyser, models=search.models._replace(memory=memory))


def _train_backward(corpus: Corpus, attested: Counter[str]) -> NgramModel:
    running = sorted(corpus.running_words, key=lambda word: (-corpus.modern_counts[word], word))
    words = [word[::-1] for word in attested.keys() | running[:_MOST_BACKWARD_WORDS]]
    levels = count_ngrams(corpus.alphabet.encode(words), len(corpus.alphabet), _BACKWARD_ORDER)
    least = least_to_fit(levels, _MOST_BACKWARD_NGRAMS)
    return estimate(levels, least=least).automaton().coarsened()


def _train_tagger(aligned: Aligned, pairs: Sequences, weights: Array) -> Network:
    needed = min(_LEAST_TAGGER_STEPS / len(pairs.symbols), _MOST_TAGGER_EPOCHS)
    chosen = tagger.HYPERPARAMETERS._replace(
        epochs=max(float(tagger.HYPERPARAMETERS.epochs), float(needed))
    )
    return tagger.train_tagger(aligned.links, pairs, weights / weights.mean(), chosen)
