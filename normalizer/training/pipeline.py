"""The order of training: each network learns from the output of the models before it, on text
that those models have not seen."""

import os
import tempfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from normalizer.document.context import WordModel
from normalizer.document.reader import Reader
from normalizer.model import Choosers, Model
from normalizer.numeric.network import Network, untrained
from normalizer.numeric.sequences import Array
from normalizer.options import Options
from normalizer.ranking.shortlists import Rankers
from normalizer.ranking.speller import Speller
from normalizer.source.arpa import format_arpa, letter_tokens
from normalizer.source.estimation import Ngrams
from normalizer.training import choosers, rankers
from normalizer.training.choosers import Document
from normalizer.training.corpus import Corpus
from normalizer.training.folds import Fold, split
from normalizer.training.links import align_corpus
from normalizer.training.rankers import Lessons, combined, learn
from normalizer.training.settings import Settings
from normalizer.training.speller import train_source, train_speller
from normalizer.training.word_models import sentences_of, train_languages, word_arpas

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Progress = Callable[[str, float], None]

_MOST_THREADS = 4
_TUNING_PAIRS = 4000
_MODERN_SHARE = 0.08
"""How much already modern text the choosers read, against held-out text."""


class Trained(NamedTuple):
    model: Model
    source_arpa: str
    word_arpas: list[str]


def _each(work: Callable[[Item], Outcome], items: Iterable[Item]) -> list[Outcome]:
    """Kernels release the GIL, so threads use the cores. Results keep the items' order."""
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)


def train_model(
    corpus: Corpus,
    taught: Sequence[tuple[str, str, float]],
    given_source: Ngrams | None,
    foreign_words: Sequence[str],
    settings: Settings,
    progress: Progress,
) -> Trained:
    progress("Aligning letters", 0.1)
    aligned = align_corpus(corpus, taught)
    folds = split(corpus)

    def train_on(fold: Fold) -> tuple[Speller, Ngrams, list[str]]:
        counts = corpus.counts(fold.seen)
        source = given_source or train_source(corpus, counts, settings)
        arpas = word_arpas(sentences_of(corpus, fold.unechoed), corpus.modern_sentences)
        return train_speller(corpus, aligned, counts, source), source, arpas

    progress("Learning rules, words and endings", 0.15)
    (speller, source, arpas), *others = _each(
        train_on, [Fold(corpus.texts, [], corpus.texts), *folds]
    )

    progress("Training the ranker", 0.5)
    weights, word_rankers = _train_rankers(corpus, folds, [other[0] for other in others])
    nothing = Choosers(*(untrained() for _ in Choosers._fields))
    languages = train_languages(corpus, aligned.script, foreign_words)
    model = Model(_weighted(speller, weights), word_rankers, nothing, [], languages)
    fold_models = [
        replace(model, speller=_weighted(fold_speller, weights), word_models=_loaded(fold_arpas))
        for fold_speller, _, fold_arpas in others
    ]
    trained = _train_choosers(corpus, folds, fold_models, progress)
    source_arpa = format_arpa(source, letter_tokens(corpus.alphabet))
    return Trained(replace(model, choosers=trained), source_arpa, arpas)


def _weighted(speller: Speller, weights: Array) -> Speller:
    return replace(speller, decoder=speller.decoder._replace(weights=weights))


def _loaded(arpas: Sequence[str]) -> list[WordModel]:
    models = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "words.arpa")
        for arpa in arpas:
            path.write_bytes(arpa.encode())
            models.append(WordModel(lambda: path))
            models[-1].load()
    return models


def _train_rankers(
    corpus: Corpus, folds: Sequence[Fold], spellers: Sequence[Speller]
) -> tuple[Array, Rankers]:
    """The decoder's weights, and rankers for what it finds with them."""
    held_out = [corpus.counts(fold.held_out) for fold in folds]

    def sampled(fold: int) -> tuple[Lessons, Array]:
        present = np.cumsum(held_out[fold] > 0)
        chosen = (present - 1) % (present[-1] // _TUNING_PAIRS + 1) == 0
        return rankers.word_lessons(corpus, spellers[fold], held_out[fold] * chosen)

    samples, parts = zip(*_each(sampled, range(len(folds))), strict=True)
    weights = rankers.tune_weights(combined(samples), np.concatenate(parts))

    def listed(fold: int) -> Lessons:
        return rankers.word_lessons(corpus, _weighted(spellers[fold], weights), held_out[fold])[0]

    lessons = combined(_each(listed, range(len(folds))))
    both = [lessons, rankers.without_morphology(lessons)]
    return weights, Rankers(*_each(lambda each: learn(each, rankers.RECIPE), both))


def _documents(corpus: Corpus, folds: Sequence[Fold]) -> list[tuple[int, Document, bool]]:
    """Each piece of text to read, its fold, and whether a scribe wrote it."""
    documents = []
    for index, fold in enumerate(folds):
        whole = [choosers.held_out_document(corpus, text) for text in fold.held_out]
        documents += [(index, piece, True) for each in whole for piece in choosers.pieces(each)]
        sentences = corpus.modern_sample[index :: len(folds)] or sentences_of(corpus, fold.held_out)
        size = 1 + int(_MODERN_SHARE * sum(len(each.originals) for each in whole))
        modern = choosers.modern_document(sentences).part(0, size)
        documents += [(index, piece, False) for piece in choosers.pieces(modern)]
    return documents


def _train_choosers(
    corpus: Corpus, folds: Sequence[Fold], models: Sequence[Model], progress: Progress
) -> Choosers:
    documents = _documents(corpus, folds)
    readers = [Reader(model, Options()) for model in models]
    gaps, spans = untrained(), untrained()
    if any(" " in original for original in corpus.originals):
        progress("Learning word boundaries", 0.6)
        gaps, spans = _train_boundaries(readers, documents)

    def lessons(entry: tuple[int, Document, bool]) -> list[Lessons]:
        fold, document, by_scribe = entry
        return list(choosers.choice_lessons(readers[fold], document, rehearse=by_scribe))

    progress("Learning from context and scribes", 0.75)
    every = combined([each for some in _each(lessons, documents) for each in some])
    epochs = min(choosers.WORD_RECIPE.epochs, choosers.WORD_STEPS / len(every.answers))
    return Choosers(gaps, spans, learn(every, choosers.WORD_RECIPE._replace(epochs=epochs)))


def _train_boundaries(
    readers: Sequence[Reader], documents: Sequence[tuple[int, Document, bool]]
) -> tuple[Network, Network]:
    texts = _each(
        lambda entry: (entry[0], choosers.running_text(readers[entry[0]], entry[1])), documents
    )
    lessons = _each(lambda entry: choosers.gap_lessons(readers[entry[0]], entry[1]), texts)
    gaps = learn(combined(lessons), choosers.GAP_RECIPE)
    with_gaps = [
        replace(
            reader, model=replace(reader.model, choosers=reader.model.choosers._replace(gaps=gaps))
        )
        for reader in readers
    ]
    found = _each(lambda entry: choosers.span_lessons(with_gaps[entry[0]], entry[1]), texts)
    if not any(found):
        return untrained(), untrained()
    return gaps, learn(combined([each for each in found if each]), choosers.SPAN_RECIPE)
