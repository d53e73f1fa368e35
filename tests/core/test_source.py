"""The n-gram estimator, and ARPA files as KenLM reads them."""

import math
import random

import kenlm
import numpy as np
import pytest

from normalizer import InputError
from normalizer.numeric.sequences import START, Alphabet
from normalizer.source.arpa import as_written, format_arpa, letter_tokens, ngrams_of, parse_arpa
from normalizer.source.estimation import count_ngrams, estimate, least_to_fit
from normalizer.source.ngram import score_strings

SMOOTHINGS = ["kneser-ney", "good-turing"]


def random_words(count, letters="aábcde", seed=0):
    chance = random.Random(seed)
    weights = range(len(letters), 0, -1)
    return ["".join(chance.choices(letters, weights, k=chance.randint(1, 8))) for _ in range(count)]


CORPORA = {
    "one letter": ["a"],
    "one word repeated": ["ab"] * 50,
    "two letters": random_words(300, "ab"),
    "ordinary": random_words(3000),
}


def counted(words, order):
    alphabet = Alphabet("".join(words))
    return alphabet, count_ngrams(alphabet.encode(words), len(alphabet), order)


def kenlm_scores(path, words):
    model = kenlm.Model(str(path))
    return [model.score(" ".join(word)) * math.log(10) for word in words]


def test_kneser_ney_gives_the_scores_worked_out_by_hand():
    alphabet, levels = counted(["ab", "b"], 2)
    # Continuation counts are a: 1, b: 2, end: 1. The fixed discounts 0.5 and 1 take half of every
    # count, and five symbols share what the unigrams give up.
    a, b, end = 1 / 8 + 1 / 10, 1 / 4 + 1 / 10, 1 / 8 + 1 / 10
    expected = [(1 / 4 + a / 2) * (1 / 2 + b / 2) * (1 / 2 + end / 2), (1 / 4 + a / 2) * end / 2]
    scores = score_strings(estimate(levels).automaton(), alphabet.encode(["ab", "a"]))
    assert np.exp(scores) == pytest.approx(expected)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize("name", CORPORA)
@pytest.mark.parametrize("size", [10**6, 500])
def test_every_context_sums_to_one(name, smoothing, size):
    alphabet, levels = counted(CORPORA[name], 5)
    ngrams = estimate(levels, smoothing, least_to_fit(levels, size))
    table = np.zeros((len(ngrams.score), len(alphabet)))
    for node in range(len(table)):
        table[node] = table[ngrams.suffix[node]] * math.exp(ngrams.backoff[node])
        children = 1 + np.flatnonzero(ngrams.parent[1:] == node)
        table[node, ngrams.symbol[children]] = np.exp(ngrams.score[children])
    assert np.delete(table, START, axis=1).sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize("name", CORPORA)
def test_kenlm_and_our_own_reader_score_a_written_model_as_we_do(name, smoothing, tmp_path):
    alphabet, levels = counted(CORPORA[name], 6)
    ngrams = as_written(estimate(levels, smoothing, least_to_fit(levels, 3000)))
    arpa = format_arpa(ngrams, letter_tokens(alphabet))
    (tmp_path / "model.arpa").write_text(arpa, "utf-8")
    words = random_words(200, "aábcdex", seed=1)
    expected = pytest.approx(kenlm_scores(tmp_path / "model.arpa", words), abs=1e-3)
    for model in (ngrams, ngrams_of(parse_arpa(arpa, "model.arpa"), alphabet)):
        assert score_strings(model.automaton(), alphabet.encode(words)).tolist() == expected


def test_the_decoders_source_scores_are_kenlms(nz):
    candidates = [
        each for word in ("zerzete", "fwl", "vylagnac") for each in nz.suggest(word, n=10)
    ]
    single = [each for each in candidates if " " not in each.form]
    arpa = nz.folder / nz.manifest.files["source.arpa"].name
    expected = kenlm_scores(arpa, [each.form.lower() for each in single])
    assert len(single) > 20
    assert [each.source for each in single] == pytest.approx(expected, abs=1e-3)


def test_a_word_model_is_refused_as_a_character_model():
    arpa = "\\data\\\nngram 1=3\n\n\\1-grams:\n-1\t<s>\n-1\t</s>\n-1\talma\n\n\\end\\\n"
    with pytest.raises(InputError, match="not a character model"):
        parse_arpa(arpa, "words.arpa")


def test_a_damaged_arpa_file_is_refused_by_name_or_still_gives_finite_scores():
    alphabet, levels = counted(random_words(20), 3)
    arpa = format_arpa(estimate(levels), letter_tokens(alphabet))
    chance, refused = random.Random(0), 0
    for _ in range(300):
        at = chance.randrange(len(arpa))
        insert = chance.choice(["", "\n", "\t", "nan", "inf", "1e999", "\x00", "\\9-grams:\n", "-"])
        damaged = arpa[:at] + insert + arpa[at + chance.choice([0, 1, 5, 400]) :]
        try:
            model = ngrams_of(parse_arpa(damaged, "mine.arpa"), alphabet).automaton()
        except InputError as error:
            assert "mine.arpa" in str(error)
            refused += 1
        else:
            assert np.isfinite(score_strings(model, alphabet.encode(random_words(20)))).all()
    assert 0 < refused < 300
