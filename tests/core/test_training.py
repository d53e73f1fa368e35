import hashlib
import json

import pytest

from normalizer import InputError, LimitError, Normalizer
from normalizer.training import Settings, train
from tests.core import toy as corpus


def test_unseen_words_are_read_by_the_scribes_habits(toy):
    originals = [corpus.scribe(word) for word in corpus.UNSEEN]
    assert not any(toy.seen(originals))
    assert [listed[0].form for listed in toy.suggest_many(originals)] == corpus.UNSEEN


def test_context_and_joins_are_learned_from_a_few_hundred_pairs(toy):
    result = toy.normalize("cert es az zem meg neez. ceep es meg ceres.")
    assert result.text == "kert és az szem megnéz. kép is megkeres."


def test_morphology_knows_an_unseen_form_of_a_known_stem(toy):
    best = toy.suggest("zyuhez")[0]
    assert (best.known, best.analysis) == (True, "szív+hez")


def test_training_is_deterministic_and_reports_its_progress(toy_folder, tmp_path):
    shares = []
    pairs = toy_folder.parent / "pairs.tsv"
    train(tmp_path, pairs=[pairs], progress=lambda stage, share: shares.append(share))
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        path.name: path.read_bytes() for path in toy_folder.iterdir()
    }
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    checksum = hashlib.sha256(pairs.read_bytes()).hexdigest()
    first, *others = json.loads((tmp_path / "manifest.json").read_bytes())["sources"]
    assert first == {"role": "pairs", "name": "pairs.tsv", "sha256": checksum}
    assert {"latin.txt", "language.toml"} <= {source["name"] for source in others}


def test_a_language_folder_names_the_dictionary_and_the_foreign_words(trained, tmp_path):
    (tmp_path / "language.toml").write_text('name = "Toy"\nhunspell = "xx_YY"\n')
    normalizer = trained(corpus.pairs(), language=tmp_path)
    assert normalizer.manifest.language.name == "Toy"
    assert "foreign" not in normalizer.manifest.stages
    with pytest.raises(InputError, match="xx_YY"):
        normalizer.suggest("cert", morphology="hunspell")


@pytest.mark.parametrize("smoothing", ["kneser-ney", "good-turing"])
@pytest.mark.parametrize(
    "listed",
    [[("a", "b")], [("vnd", "und")] * 30, [("градъ", "град"), ("хлѣбъ", "хлеб"), ("лѣсъ", "лес")]],
    ids=["one letter", "one word", "another script"],
)
def test_a_tiny_corpus_gives_a_model_that_knows_its_pairs(trained, listed, smoothing):
    normalizer = trained(listed, settings=Settings(smoothing=smoothing))
    originals, moderns = zip(*listed, strict=True)
    assert normalizer.normalize(" ".join(originals)).text == " ".join(moderns)


def test_a_sign_is_a_word_only_if_it_is_mostly_normalized_to_one(trained):
    normalizer = trained([*corpus.pairs(), *[("&", "és")] * 5, (".", "pont")])
    assert normalizer.normalize("cert & zem.").text == "kert és szem."


def test_modern_text_teaches_words_and_names(trained, tmp_path):
    (tmp_path / "modern" / "deep").mkdir(parents=True)
    (tmp_path / "modern" / "deep" / "a.txt").write_text("Ott ült Vencel is.\n" * 20, "utf-8")
    normalizer = trained(corpus.pairs(), modern=[tmp_path / "modern"])
    assert normalizer.suggest("uencel")[0].form == "Vencel"


def test_a_linguists_rule_is_used(toy, trained, tmp_path):
    (tmp_path / "rules.tsv").write_text("modern\toriginal\tweight\nk\tq\t5\n", "utf-8")
    assert toy.suggest("qertben")[0].form != "kertben"
    assert (
        trained(corpus.pairs(), rules=tmp_path / "rules.tsv").suggest("qertben")[0].form
        == "kertben"
    )


def test_a_users_character_model_takes_the_place_of_ours(trained, tmp_path):
    letters = "".join(f"-1\t{token}\n" for token in ["<unk>", "<s>", "</s>", *"kert"])
    (tmp_path / "mine.arpa").write_text(f"\\data\\\nngram 1=7\n\n\\1-grams:\n{letters}\n\\end\\\n")
    best = trained(corpus.pairs(), source_arpa=tmp_path / "mine.arpa").suggest("cert")[0]
    assert (best.form, best.source) == ("kert", pytest.approx(-5 * 2.302585, abs=1e-3))


def test_verses_are_aligned_word_by_word_and_debris_is_not_learned(tmp_path):
    verses = [
        ("meg zocot az ember", "megszokott az ember"),
        ("eg== ==fel ember monda", "egy fél ember monda´"),
        ("az ember zerent", "az nagy ember szerint"),
    ]
    for side, suffix in enumerate("bn"):
        rows = [f"Mt\t1\t{number}\t{verse[side]}\n" for number, verse in enumerate(verses, 1)]
        (tmp_path / f"text_{suffix}.tsv").write_text("".join(rows), "utf-8")
    train(tmp_path / "model", parallel=[tmp_path / "text_b.tsv"])
    units = (
        Normalizer(tmp_path / "model")
        .normalize_tokens(["meg zocot", "egfel", "zerent", "monda"])
        .units
    )
    assert [unit.normalized for unit in units] == ["megszokott", "egy fél", "szerint", "monda"]


def test_several_texts_are_held_out_whole(tmp_path):
    files = [corpus.write_pairs(tmp_path / f"{n}.tsv", corpus.pairs(50, n)) for n in range(3)]
    train(tmp_path / "model", pairs=files)
    assert Normalizer(tmp_path / "model").normalize("cincsbewl").text == "kincsből"


def test_files_with_no_words_are_refused(trained):
    with pytest.raises(InputError, match="no pair of words"):
        trained([(".", "."), ("12", "12")])


def test_a_source_model_of_too_high_an_order_is_refused(tmp_path):
    grams = "".join(f"\\{n}-grams:\n-1 {' '.join('a' * n)} 0\n" for n in range(1, 9))
    grams = grams.replace("1-grams:\n", "1-grams:\n-1 <s> 0\n-1 </s> 0\n-1 b 0\n")
    (tmp_path / "high.arpa").write_text(f"\\data\\\n{grams}\\end\\\n")
    (tmp_path / "pairs.tsv").write_text("ab\tab\nba\tba\n")
    with pytest.raises(LimitError, match="its order is 8"):
        train(
            tmp_path / "model", pairs=[tmp_path / "pairs.tsv"], source_arpa=tmp_path / "high.arpa"
        )
