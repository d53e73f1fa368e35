"""What the analyser and the counts of phrases add to the search and to word boundaries."""

import random

import numpy as np
import pytest

from normalizer.channel.favoured import find_favoured
from normalizer.channel.rules import Links
from normalizer.grammar.analyser import measured
from normalizer.numeric.sequences import WHOLE, Alphabet, Sequences, digests
from normalizer.ranking.nbest import IS_ADDED
from normalizer.source.phrases import count_phrases, openings
from normalizer.text.keys import original_keys
from normalizer.training.corpus import written_solid


@pytest.mark.parametrize(
    ("original", "modern"),
    [("gÿczerete", "dicsérete"), ("gÿczewseges", "dicsőséges"), ("kiuanta", "kívánta")],
)
def test_a_real_word_is_found_through_an_unusual_substitution(nz, original, modern):
    best = nz.suggest(original)[0]
    assert (best.form, best.known) == (modern, True)


def test_an_old_inflection_is_listed_with_todays(nz):
    assert {"engemet", "engem"} <= {each.form for each in nz.suggest("engemeth", n=10)}


def test_all_that_the_guided_search_adds_to_a_non_words_list_is_a_word(nz):
    chance, search = random.Random(0), nz._model.search
    parts = ("gy", "cz", "ew", "er", "th", "ez", "al", "nak", "meg", "z", "y")
    keys = sorted({"".join(chance.choices(parts, k=4)) for _ in range(300)})
    nbest = search.nbest(keys)
    added = np.flatnonzero(nbest.features[:, IS_ADDED])
    assert len(added) > 100
    assert measured(search.analyser, nbest.candidates.forms.take(added)).numbers[:, 0].mean() > 0.9


HABIT = [
    stem + ending
    for stem in ("gÿczeret", "gÿczewseg", "gÿczeketes", "gÿczeres")
    for ending in ("e", "ben", "nek", "ewl", "eth", "edre", "ewnk")
]


def test_what_the_found_words_show_counts_in_the_search_for_others(nz):
    def listed(others):
        search, pipeline = nz._model.search, nz._pipeline(None, {})
        favoured = search.favoured_in(pipeline.rank(original_keys(others)))
        nbest = search.nbest(original_keys(["gÿo"]), favoured=favoured)
        return dict(zip(nbest.forms(np.arange(len(nbest.score))), nbest.score, strict=True))

    assert listed(HABIT)["dió"] > listed(["vala", "egy", "ember"]).get("dió", -16) + 0.3


def test_a_link_is_favoured_by_how_much_commoner_it_is_than_in_training():
    alphabet = Alphabet("abc")
    share = np.array([1, 1, 1, 1, 0.99, 0.01, 1, 1], np.float32)
    links = Links(np.array([0, 1, 2, 3, 4, 6, 7, 8]), alphabet.encode([""] * 8), share)
    words = alphabet.encode([*["ab"] * 5, "cab", "ac"])
    read = Sequences(np.array([5, 6] * 5, np.uint16), words.starts[:6])
    favoured = find_favoured(links, words, np.arange(5), read)
    assert (favoured.link.tolist(), favoured.concerns(words).tolist()) == ([5], [*range(6)])
    assert favoured.bonus == pytest.approx([2 * np.log(5 / 6 / 0.01)])
    assert not len(find_favoured(links, words, np.arange(4), read.take(np.arange(4))).link)


def test_a_page_of_an_observed_document_is_read_alike_in_any_company(nz):
    old = [*HABIT, "es", "monda", "gÿo", ",", "meg", "levelet", "fel", "az", "ember"]
    modern = ["a", "kertész", "reggel", "kiment", "a", "kertbe"] * 3
    adaptation = nz.adaptation()
    adaptation.observe(old + modern)

    def read(*tokens):
        units = nz.normalize_tokens(tokens, adaptation=adaptation, tags=True).units
        return [(unit.candidates, unit.words) for unit in units]

    assert read(*old, "", *modern) == read(*old) + read(*modern)


def test_phrases_are_counted_whole_and_by_their_opening_but_not_across_a_pause():
    alphabet = Alphabet("aeikmnrstz")
    text = (
        [["az", "isten"]] * 20 + [["az", "istenek"]] * 70 + [["mert", "", "az"], ["az", "te"]] * 2
    )
    phrases = count_phrases(text + [["mert", "", "az"]] * 9, alphabet)
    splits = alphabet.encode(
        ["az isten", "az istenek az", "azisten", "mert az", "az te", "istenek az"]
    )
    assert phrases.of_splits(splits).tolist() == [3, 4.5, 0, 0, 0, 0]
    left = digests(alphabet.encode(["az"]), WHOLE)
    assert phrases.log_counts(left, openings(alphabet.encode(["istenem"]))) == 4.5
    assert count_phrases([["az", "te"]], alphabet) is None


def test_a_listed_word_is_joined_everywhere_only_if_some_editor_joined_it():
    apart = [("nem", "nem"), ("chak", "csak"), None, ("meg", "még"), ("is", "is")]
    merged, _ = written_solid([apart, [("nem czak", "nemcsak")]], ["nemcsak", "mégis"])
    assert merged == [("nem chak", "nemcsak"), *apart[2:]]


@pytest.mark.parametrize(
    ("original", "modern"),
    [
        ("es monda az vr isten", "és mondá az úristen"),
        ("nem chak te", "nemcsak te"),
        ("tyzen negy eztendew", "tizennégy esztendő"),
        ("en nemtudom", "én nem tudom"),
        ("zent Peternek", "szent péternek"),
    ],
)
def test_compounds_and_phrases(nz, original, modern):
    assert nz.normalize(original).text.lower() == modern
