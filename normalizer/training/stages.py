"""The order of training: each stage learns from the output of the stages before it, on text that
those have not seen."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from normalizer.context.choice import Choice
from normalizer.context.clause import Clause
from normalizer.context.joins import Joins
from normalizer.grammar.analyser import Analyser
from normalizer.model import Model
from normalizer.numeric.sequences import Array
from normalizer.options import Options
from normalizer.pipeline import Pipeline
from normalizer.ranking.ranker import Ranker
from normalizer.ranking.search import Search
from normalizer.source.estimation import Ngrams
from normalizer.source.phrases import count_phrases
from normalizer.training import in_context, ranker
from normalizer.training.breaks import train_breaks
from normalizer.training.clause import LEAST_WORDS, ClauseTrainer
from normalizer.training.corpus import Corpus
from normalizer.training.examples import TrainingSet, combined, learn
from normalizer.training.folds import Fold, split
from normalizer.training.grammar.learning import GrammarLearner
from normalizer.training.in_context import Sample
from normalizer.training.links import align_corpus
from normalizer.training.names import train_names
from normalizer.training.search import attested_words, train_search, train_source, with_analyser
from normalizer.training.settings import Settings
from normalizer.training.tables import (
    Tables,
    train_abbreviations,
    train_archaisms,
    train_languages,
)
from normalizer.training.tagging import train_tagging
from normalizer.training.word_models import sentences_of, train_bigrams

Progress = Callable[[str, float], None]

_MOST_THREADS = 4
_TUNING_PAIRS = 4000
_MODERN_SHARE = 0.08
"""How much already modern text the stages in context read, against held-out text."""


class _HeldOut(NamedTuple):
    sample: Sample
    pipeline: Pipeline
    """Its model has not seen the sample."""
    by_scribe: bool


def _each[Item, Outcome](work: Callable[[Item], Outcome], items: Iterable[Item]) -> list[Outcome]:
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
    tables: Tables,
    broken: Sequence[tuple[str, str]],
    grammar: GrammarLearner | None,
    settings: Settings,
    progress: Progress,
) -> tuple[Model, Ngrams]:
    """The model, and its character model in the form that ARPA files are written from."""
    progress("Aligning letters", 0.1)
    aligned = align_corpus(corpus, taught)
    folds = split(corpus)

    every = [Fold(corpus.texts, [], corpus.texts), *folds]

    def train_on(fold: Fold) -> tuple[Model, Ngrams]:
        counts = corpus.counts(fold.seen)
        source = given_source or train_source(corpus, counts, settings)
        modern = None if _has_clause(corpus) else corpus.modern_sentences
        bigrams = train_bigrams(sentences_of(corpus, fold.deduplicated), modern)
        search = train_search(corpus, aligned, counts, source, has_analyser=grammar is not None)
        return Model(search, bigrams=bigrams), source

    progress("Learning rules, words and endings", 0.15)
    with ThreadPoolExecutor(1) as beside:
        language = beside.submit(_learn_language, corpus, every, grammar)
        trained, sources = zip(*_each(train_on, every), strict=True)
        phrases = count_phrases(corpus.modern_sentences, corpus.alphabet)
        models = [
            replace(
                each,
                search=with_analyser(replace(each.search, phrases=phrases), analyser, corpus),
                clause=clause,
            )
            for each, (analyser, clause) in zip(trained, language.result(), strict=True)
        ]

    progress("Training the ranker", 0.5)
    weights, trained_ranker = _train_ranker(corpus, folds, [each.search for each in models[1:]])
    model, *fold_models = (
        replace(each, search=_weighted(each.search, weights), ranker=trained_ranker)
        for each in models
    )
    pipelines = [
        (fold, Pipeline(each, Options())) for fold, each in zip(folds, fold_models, strict=True)
    ]
    model = with_tables(model, corpus, tables, broken)
    model = replace(model, names=train_names(corpus, tables.titles, pipelines))

    if model.search.analyser:
        model = replace(model, tagging=train_tagging(corpus, model.search.analyser))

    held_out = _held_out(corpus, folds, fold_models)
    if any(" " in original for original in corpus.originals):
        progress("Learning word boundaries", 0.6)
        model = replace(model, joins=_train_joins(held_out))

    progress("Learning from context and scribes", 0.75)
    return replace(model, choice=_train_choice(held_out)), sources[0]


def with_tables(
    model: Model, corpus: Corpus, tables: Tables, broken: Sequence[tuple[str, str]]
) -> Model:
    """With the stages that no classifier is trained on."""
    return replace(
        model,
        abbreviations=train_abbreviations(corpus, tables.abbreviations),
        breaks=train_breaks(model.search.script, broken),
        foreign=train_languages(corpus, model.search.script, tables),
        archaisms=train_archaisms(tables.archaisms),
    )


def _has_clause(corpus: Corpus) -> bool:
    return sum(map(len, corpus.modern_sentences)) >= LEAST_WORDS


def _learn_language(
    corpus: Corpus, folds: Sequence[Fold], grammar: GrammarLearner | None
) -> list[tuple[Analyser | None, Clause | None]]:
    """For each fold, of which the first holds nothing out, what modern text teaches it.

    The other folds share an analyser that knows no stem from the pairs, held out or not.
    """
    modern = grammar.analyser({}) if grammar else None
    clauses: Sequence[Clause | None] = [None] * len(folds)
    if _has_clause(corpus):
        trainer = ClauseTrainer(corpus.modern_sentences, corpus.alphabet, modern)
        clauses = _each(lambda fold: trainer.clause(sentences_of(corpus, fold.deduplicated)), folds)
    attested = attested_words(corpus, corpus.counts(corpus.texts))
    analysers = [grammar.analyser(attested) if grammar else None, *[modern] * (len(folds) - 1)]
    return list(zip(analysers, clauses, strict=True))


def _weighted(search: Search, weights: Array) -> Search:
    return replace(search, decoder=search.decoder._replace(weights=weights))


def _train_ranker(
    corpus: Corpus, folds: Sequence[Fold], searches: Sequence[Search]
) -> tuple[Array, Ranker]:
    """The decoder's weights, and a ranker for what it finds with them."""
    held_out = [corpus.counts(fold.held_out) for fold in folds]

    def sampled(fold: int) -> tuple[TrainingSet, Array]:
        present = np.cumsum(held_out[fold] > 0)
        chosen = (present - 1) % (present[-1] // _TUNING_PAIRS + 1) == 0
        return ranker.ranker_examples(corpus, searches[fold], held_out[fold] * chosen)

    samples, parts = zip(*_each(sampled, range(len(folds))), strict=True)
    weights = ranker.tune_weights(combined(samples), np.concatenate(parts))

    def listed(fold: int) -> TrainingSet:
        return ranker.ranker_examples(corpus, _weighted(searches[fold], weights), held_out[fold])[0]

    examples = combined(_each(listed, range(len(folds))))
    both = [examples, ranker.without_morphology(examples)]
    return weights, Ranker(*_each(lambda each: learn(each, ranker.HYPERPARAMETERS), both))


def _held_out(corpus: Corpus, folds: Sequence[Fold], models: Sequence[Model]) -> list[_HeldOut]:
    held_out = []
    for index, (fold, model) in enumerate(zip(folds, models, strict=True)):
        pipeline = Pipeline(model, Options())
        whole = [in_context.held_out_sample(corpus, text) for text in fold.held_out]
        held_out += [_HeldOut(p, pipeline, True) for each in whole for p in in_context.pieces(each)]
        sentences = corpus.modern_sample[index :: len(folds)] or sentences_of(corpus, fold.held_out)
        size = 1 + int(_MODERN_SHARE * sum(len(each.originals) for each in whole))
        modern = in_context.modern_sample(sentences).part(0, size)
        held_out += [_HeldOut(piece, pipeline, False) for piece in in_context.pieces(modern)]
    return held_out


def _train_joins(held_out: Sequence[_HeldOut]) -> Joins | None:
    texts = _each(
        lambda each: (each.pipeline, in_context.running_text(each.pipeline, each.sample)), held_out
    )
    examples = _each(lambda each: in_context.gap_examples(*each), texts)
    joins = Joins(learn(combined(examples), in_context.GAP_HYPERPARAMETERS))

    def spans(each: tuple[Pipeline, in_context.RunningText]) -> TrainingSet | None:
        pipeline, text = each
        proposing = replace(pipeline, model=replace(pipeline.model, joins=joins))
        return in_context.span_examples(proposing, text)

    if not (proposed := list(filter(None, _each(spans, texts)))):
        return None
    return replace(joins, spans=learn(combined(proposed), in_context.SPAN_HYPERPARAMETERS))


def _train_choice(held_out: Sequence[_HeldOut]) -> Choice:
    def read(each: _HeldOut) -> list[TrainingSet]:
        return list(in_context.choice_examples(each.pipeline, each.sample, rehearse=each.by_scribe))

    examples = combined([each for some in _each(read, held_out) for each in some])
    settings = in_context.CHOICE_HYPERPARAMETERS
    epochs = min(settings.epochs, in_context.CHOICE_STEPS / len(examples.answers))
    return Choice(learn(examples, settings._replace(epochs=epochs)))
