"""The channel's rules, and the search against brute force."""

import math
import random
from itertools import product

import numpy as np
import pytest

from normalizer.decoder.hypotheses import CHANNEL, SOURCE
from normalizer.decoder.search import Beam
from normalizer.numeric.sequences import END, START
from normalizer.source.ngram import score_strings
from normalizer.storage.parameters import load_model

UNPRUNED = Beam(width=3000, size=3000, least=1, margin=np.inf, slack=np.inf)


def rule_table(channel):
    """The probability of each rule, by its links."""
    links = [()]
    for parent, link in zip(
        channel.joint.trie.parents[1:], channel.joint.trie.symbol[1:], strict=True
    ):
        links.append((*links[parent], int(link)))
    return dict(zip(links[1:], channel.rule_probability[1:].tolist(), strict=True))


def partition_probabilities(links, rules):
    if not links:
        yield 1.0
    for cut in range(1, len(links) + 1):
        if links[:cut] in rules:
            for rest in partition_probabilities(links[cut:], rules):
                yield rules[links[:cut]] * rest


def brute_force(search, word):
    """Each form's best alignment, as the mean of all its partitions."""
    channel = search.decoder.channel
    rules, labels = rule_table(channel), search.alphabet.decode(channel.links.labels)
    first, best = channel.links.first, {}
    for links in product(
        *(range(first[s], first[s + 1]) for s in search.script.encode([word]).symbols)
    ):
        form = "".join(labels[link] for link in links)
        if all(form.split(" ")):
            total = sum(partition_probabilities((START, *links, END), rules))
            score = math.log(total / 2 ** (len(links) + 1))
            best[form] = max(best.get(form, -math.inf), score)
    return best


@pytest.mark.parametrize("seed", range(4))
def test_without_pruning_the_search_equals_brute_force(seed, trained, tmp_path):
    chance = random.Random(seed)
    spellings = {"a": ["a", "a", "o", "aa"], "b": ["b", "p"], "o": ["o", "a"], "c": ["c", "cb", ""]}
    moderns = ["".join(chance.choices("abco", k=chance.randint(2, 5))) + "a" for _ in range(60)]
    trained([("".join(chance.choice(spellings[c]) for c in word), word) for word in moderns])
    search = load_model(tmp_path / "model")[0].search
    for _ in range(8):
        word = "".join(chance.choices("abcop", k=chance.randint(1, 4)))
        expected = brute_force(search, word)
        found = search.nbest([word], UNPRUNED, plain=True).candidates
        forms = search.alphabet.decode(found.forms)
        assert sorted(forms) == sorted(expected)
        channel, source = found.parts[:, CHANNEL], found.parts[:, SOURCE]
        assert channel.tolist() == pytest.approx([expected[form] for form in forms], abs=1e-4)
        assert source == pytest.approx(score_strings(search.decoder.source, found.forms), abs=1e-4)
        assert (np.diff(channel + source) < 1e-4).all()


def test_neighbouring_links_merge_into_rules_with_word_edges(trained):
    normalizer = trained([("the", "te"), ("tha", "ta"), ("eth", "et"), ("ath", "at")])
    rules = {(rule.modern, rule.original) for rule, _ in normalizer.rules()}
    assert {("t", "th"), ("e", "he"), ("te", "the"), ("^te$", "^the$"), ("t$", "th$")} <= rules
    filtered = {rule.original for rule, _ in normalizer.rules(modern="te", original="^")}
    assert filtered == {"^the", "^the$"}


def test_a_candidates_rules_spell_it_letter_by_letter(toy):
    rules = toy.suggest("zeec", explain=True)[0].rules
    assert [(rule.modern, rule.original) for rule in rules] == [
        ("sz", "z"),
        ("é", "ee"),
        ("k", "c"),
    ]
    assert set(rules) <= {rule for rule, _ in toy.rules()}


def test_channel_ranking_is_the_order_of_the_two_scores(nz):
    totals = [each.channel + each.source for each in nz.suggest("fwl", n=10, ranking="channel")]
    assert len(totals) == 10
    assert totals == sorted(totals, reverse=True)


@pytest.mark.parametrize("n", [1, 10, 100])
def test_n_distinct_spellings_come_best_first(nz, n):
    for candidates in nz.suggest_many(["zerzete", "ees", "meeltoosaagh", "az"], n=n):
        probabilities = [each.probability for each in candidates]
        assert len({each.form for each in candidates}) == n
        assert probabilities == sorted(probabilities, reverse=True)
        assert probabilities[-1] > 0
        assert sum(probabilities) <= 1


def test_a_word_scores_the_same_alone_and_in_a_batch(nz):
    words = ["zerent", "Vylag", "meg zocot", "ygen", "zerent"]
    assert nz.suggest_many(words) == [nz.suggest(word) for word in words]


@pytest.mark.parametrize(
    ("original", "modern"), [("cẽrtbẹn", "kertben"), ("teſtben", "testben"), ("certþ", "kertþ")]
)
def test_an_unseen_letter_falls_back_to_its_base_or_passes_through(toy, original, modern):
    assert toy.suggest(original)[0].form == modern
