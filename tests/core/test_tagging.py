"""Lemmas and tags: the choice on a toy chain, and the bundled model's on composed text."""

from itertools import product

import numpy as np
import pytest
from msgspec.structs import astuple, replace

from normalizer import AnalysedWord, InputError
from normalizer.context.tagging import REACH, beliefs, chain_of
from normalizer.evaluation import evaluate
from normalizer.evaluation.report import TagScores
from normalizer.evaluation.tags import score_tags
from normalizer.grammar.analyser import Readings


def test_beliefs_are_exact_where_the_reach_covers_the_text():
    chance, size = np.random.default_rng(0), REACH + 1
    prior, ratio = chance.random((size, 2)), chance.random((2, 2))
    readings = Readings(np.arange(0, 2 * size + 1, 2, dtype=np.int32), [], [], prior.ravel())
    chain = chain_of(readings, np.arange(size), np.arange(size) > 0)
    exact = np.zeros((size, 2))
    for path in product(range(2), repeat=size):
        exact[range(size), path] += (
            prior[range(size), path].prod() * ratio[path[:-1], path[1:]].prod()
        )
    got = beliefs(chain, prior.ravel(), ratio[chain.left % 2, chain.right % 2])[2]
    assert got == pytest.approx((exact / exact.sum(axis=1, keepdims=True)).ravel())


def analysed(nz, text):
    return [word for unit in nz.normalize(text, tags=True).units for word in unit.words]


def test_each_word_of_a_normalization_has_its_analysis(nz):
    narrative = "Definite=Def|Mood=Ind|Number=Sing|Person=3|Tense=Imp|Voice=Act"
    assert list(map(astuple, analysed(nz, "Mondá dauid: xxiiii egfel"))) == [
        ("Mondá", "mond", "VERB", narrative),
        ("Dávid", "Dávid", "PROPN", "Case=Nom|Number=Sing"),
        (":", ":", "PUNCT", ""),
        ("xxiiii", "xxiiii", "NUM", ""),
        *(astuple(word) for word in nz.normalize("xxiiii egfel", tags=True).units[1].words),
    ]
    assert [word.form for word in analysed(nz, "egfel")] == ["egy", "fél"]
    assert nz.normalize("egfel").units[0].words is None


@pytest.mark.parametrize(
    ("text", "form", "lemma", "upos"),
    [
        ("A király a várban vár.", "vár", "vár", "VERB"),
        ("A nagy vár mellett állt.", "vár", "vár", "NOUN"),
        ("Látom az embert.", "az", "az", "DET"),
        ("Mert az nem igaz.", "az", "az", "PRON"),
        ("Vajon tudod-e ezt?", "tudod-e", "tud", "VERB"),
        ("Domine exaudi vocem servi tui quia tu es spes mea", "vocem", "vocem", "X"),
    ],
)
def test_the_context_decides(nz, text, form, lemma, upos):
    assert [(w.lemma, w.upos) for w in analysed(nz, text) if w.form == form] == [(lemma, upos)]


def test_a_corrected_form_is_tagged_and_an_unknown_one_is_guessed(nz):
    text = "az ember vala"
    first, second, third = nz.normalize(text).units
    units = [first, replace(second, normalized="brumpliságokban"), replace(third, normalized="")]
    _, guessed, dropped = nz.tag(text, units)
    assert guessed.words == (
        AnalysedWord("brumpliságokban", "brumpliság", "NOUN", "Case=Ine|Number=Plur"),
    )
    assert dropped.words == ()


@pytest.mark.parametrize(
    "text", ["", "\n\n", ", 12 [...]", "-", "a-", "-e --a", "a" * 300, "λ ember[...]"]
)
def test_any_text_can_be_tagged(nz, text):
    for unit in nz.normalize(text, tags=True).units:
        assert [word.form for word in unit.words] == unit.normalized.split()
        assert all(word.lemma and word.upos for word in unit.words)


def test_a_model_without_tagged_text_says_that_it_has_no_tags(toy):
    assert not toy.has_tags
    with pytest.raises(InputError, match="gives no tags"):
        toy.normalize("cert", tags=True)


def test_scores_count_what_the_corpus_gives():
    noun = AnalysedWord("urat", "úr", "PROPN", "Case=Acc|Number=Sing")
    pairs = [
        (noun, replace(noun, lemma="Úr", upos="NOUN")),
        (noun, replace(noun, feats="Case=Acc|Number=Sing|Person[psor]=3")),
        (AnalysedWord("is", "is", "ADV", ""), AnalysedWord("és", "és", "CCONJ", "")),
        (AnalysedWord("őt", "ő", "", ""), None),
        (AnalysedWord(",", ",", "PUNCT", ""), None),
    ]
    assert score_tags(pairs) == TagScores(2 / 4, 2 / 3, 1 / 2)


def test_evaluation_scores_tags_only_if_it_is_given_some(nz):
    gold = [("zent", "szent"), None, ("embert", "embert"), ("kertben", "kertben")]
    right = AnalysedWord("embert", "ember", "NOUN", "Case=Acc|Number=Sing")
    analyses = {2: right, 3: replace(right, lemma="kert")}
    assert evaluate(nz, gold, analyses=analyses).tags == TagScores(1, 1, 0.5)
    assert evaluate(nz, gold).tags is None
