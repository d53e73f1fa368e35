"""The clause model, on a toy text in which only a distant word tells two homographs apart."""

import random

import numpy as np
import pytest

from normalizer.context.clause import REACH, clause_fits
from normalizer.context.passage import Passage, lattice_of
from normalizer.options import Options
from normalizer.pipeline import Pipeline
from normalizer.ranking.pruning import prune
from normalizer.storage.parameters import load_model
from normalizer.training.clause import ClauseTrainer
from tests.project.docs import ROOT

FILLERS = ["ma", "itt", "most", "csak", "nagy", "szép"]


@pytest.fixture(scope="module")
def model():
    return load_model(ROOT / "models" / "old-hungarian")[0]


@pytest.fixture(scope="module")
def clause(model):
    chance = random.Random(0)
    sentences = [
        [cue, *chance.choices(FILLERS, k=3), word, *chance.choices(FILLERS, k=6)]
        for cue, word in [("király", "levelét"), ("egy", "levelet")] * 6000
    ]
    return ClauseTrainer(sentences, model.search.alphabet, None).clause(sentences[:50])


def lead(model, clause, words, broken_at=0, paused_at=-1):
    """How much better *levelét* fits than *levelet*, where the text has the latter."""
    keys = sorted(set(words))
    nbest = Pipeline(model, Options()).rank(keys)
    follows = ~np.isin(np.arange(len(words)), (0, broken_at))
    paused = np.arange(len(words)) == paused_at
    passage = Passage(np.array(list(map(keys.index, words))), follows, paused, follows & False)
    lattice = lattice_of(passage, prune(nbest))
    here = lattice.position == words.index("levelet")
    fits = clause_fits(clause, nbest, lattice)[here]
    by_form = dict(zip(nbest.forms(lattice.candidate[here]), fits, strict=True))
    return by_form["levelét"] - by_form["levelet"]


def test_a_word_four_places_away_decides(model, clause):
    rest = ["itt", "most", "csak", "levelet", "itt", "most", "csak", "nagy", "itt"]
    assert lead(model, clause, ["király", *rest]) > 1
    assert lead(model, clause, ["egy", *rest]) < -1


def test_nothing_counts_beyond_the_reach_or_across_a_break(model, clause):
    far = [*["itt"] * REACH, "levelet"]
    assert lead(model, clause, ["király", *far]) == lead(model, clause, ["egy", *far])
    near = ["itt", "levelet"]
    assert lead(model, clause, ["király", *near], 1) == lead(model, clause, near)
    assert lead(model, clause, ["király", *near]) != lead(model, clause, near)


def test_punctuation_is_part_of_the_clause(model):
    chance = random.Random(0)
    sentences = [
        ["ma", *before, word, *chance.choices(FILLERS, k=2)]
        for before, word in [([""], "levelét"), ([], "levelet")] * 6000
    ]
    clause = ClauseTrainer(sentences, model.search.alphabet, None).clause(sentences[:50])
    words = ["ma", "levelet", "itt"]
    assert lead(model, clause, words, paused_at=1) > 0 > lead(model, clause, words)
