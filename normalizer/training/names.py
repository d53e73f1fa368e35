"""Training the name stage: on names that no model has seen, against held-out scribes' words."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from normalizer.context.names import Names, as_names, no_names
from normalizer.numeric.fitting import Hyperparameters
from normalizer.numeric.sequences import Strings
from normalizer.pipeline import Pipeline
from normalizer.ranking.nbest import IS_ANALYSED, IS_UNCHANGED
from normalizer.source.estimation import count_ngrams, estimate
from normalizer.text.keys import modern_key, original_key
from normalizer.training.corpus import Corpus
from normalizer.training.examples import TrainingSet, combined, learn, yes_or_no
from normalizer.training.folds import Fold

_ORDER = 4
_LEAST_NAMES = 200
_MOST_PAIRS = 6000
_OPENING = 4
"""A name has become another word if so many first letters are not all right."""
_HYPERPARAMETERS = Hyperparameters(16, 8, slots=1, epochs=6, rate=0.005)


def train_names(
    corpus: Corpus, titles: Sequence[str], folds: Sequence[tuple[Fold, Pipeline]]
) -> Names | None:
    if len(corpus.new_names) < _LEAST_NAMES:
        return None
    known = sorted(corpus.names.intersection(chain(corpus.modern_counts, corpus.moderns)))
    levels = count_ngrams(corpus.alphabet.encode(known), len(corpus.alphabet), _ORDER)
    letters = estimate(levels).automaton().coarsened()

    def examples(number: int) -> TrainingSet:
        """Only a spelling that the model would change matters."""
        fold, pipeline = folds[number]
        held_out = np.flatnonzero(corpus.counts(fold.held_out))
        pairs = [
            (corpus.originals[n], corpus.moderns[n])
            for n in held_out[:: len(held_out) // _MOST_PAIRS + 1]
        ]
        new = corpus.new_names[number :: len(folds)]
        keys, forms = zip(*pairs, *((original_key(name), name) for name in new), strict=True)
        nbest = pipeline.rank(keys)
        best = nbest.best()
        guesses = nbest.forms(best)
        is_right = np.array(guesses) == forms
        is_lost = [
            form in corpus.names and form[:_OPENING] != guess[:_OPENING]
            for form, guess in zip(forms, guesses, strict=True)
        ]
        is_name = is_lost & (nbest.features[best, IS_ANALYSED] > 0) & ~nbest.is_name(best)
        is_name[len(pairs) :] = True
        asked = np.flatnonzero(
            (is_right | is_name) & ~nbest.is_seen() & (nbest.features[best, IS_UNCHANGED] == 0)
        )
        return yes_or_no(
            as_names(letters, pipeline.model.search, nbest, asked, no_names(nbest, 0)),
            is_name[asked],
        )

    every = combined([examples(number) for number in range(len(folds))])
    is_name = every.answers == 0
    if is_name.all() or not is_name.any():
        return None
    weights = np.where(is_name, (~is_name).sum() / is_name.sum(), 1.0)
    classifier = learn(every._replace(weights=weights), _HYPERPARAMETERS)
    return Names(letters, classifier, Strings.of(list(map(modern_key, titles))))
