"""A correction always applies, teaches its stem, harms no other scribe, and can be kept."""

import random

import pytest

from normalizer import InputError, Normalizer
from normalizer.cli import main
from normalizer.text.keys import original_key
from tests.core import toy as corpus

LATIN = "Domine exaudi vocem servi tui quia tu es spes mea"


def taught(nz, *pairs):
    adaptation = nz.adaptation()
    adaptation.confirm_all(pairs)
    return adaptation


@pytest.mark.parametrize(
    ("text", "pair", "options"),
    [
        (LATIN, ("servi", "szolgái"), {}),
        ("az te[ze]m vala", ("te[ze]m", "tettem"), {}),
        ("az te[ze]m vala", ("te[ze]m", "tettem"), {"brackets": "deleted"}),
        ("az te[ze]m vala", ("tezem", "tettem"), {}),
        ("vyz + kenyer", ("+", "meg"), {}),
        ("az xii ember", ("xii", "tizenkét"), {}),
        ("az fwl vala", ("fwl", "egészen"), {"ranking": "channel"}),
        ("az prsp vala", ("prsp", "prépost"), {"min_confidence": 1}),
        ("az Pontyi vram", ("Pontyi", "Pongrác"), {}),
    ],
)
def test_a_correction_applies_until_it_is_retracted(nz, text, pair, options):
    adaptation = taught(nz, pair)
    (unit,) = (
        u
        for u in nz.normalize(text, adaptation=adaptation, **options).units
        if u.normalized == pair[1]
    )
    assert (unit.kind, unit.foreign) == ("word", False)
    adaptation.retract(*pair)
    assert nz.normalize(text, adaptation=adaptation, **options) == nz.normalize(text, **options)


@pytest.mark.parametrize(
    ("pair", "original", "modern"),
    [
        (("bernald", "Bernát"), "bernaldnak", "Bernátnak"),
        (("bernaldnak", "Bernátnak"), "bernaldhoz", "Bernáthoz"),
        (("kbt", "kapitány"), "kbtnek", "kapitánynak"),
        (("zrg", "Szeregnye"), "zrgben", "Szeregnyében"),
        (("Pontyi", "Pontyi"), "Pontyinak", "Pontyinak"),
        (("zer", "szerda"), "zerelmes", "szerelmes"),
    ],
)
def test_a_correction_teaches_its_stem_and_no_more(nz, pair, original, modern):
    assert (
        nz.normalize(f"es az {original} monda", adaptation=taught(nz, pair)).units[2].normalized
        == modern
    )


def test_an_editions_convention_carries_to_other_spellings(nz):
    adaptation = taught(nz, ("ewtet", "őt"), ("ewteth", "őt"))
    assert nz.normalize("lata őtet es wtet", adaptation=adaptation).text.endswith("őt és őt")


def test_only_a_text_in_another_hand_is_taken_for_another_scribes(nz):
    search, chance = nz._model.search, random.Random(0)
    forms = search.alphabet.decode(search.models.memory.forms)
    common = [
        key for key, seen in zip(forms, nz.seen(forms), strict=True) if seen and key.isascii()
    ]
    common = chance.sample(common, 300)
    rare = [form for form in forms if "sz" in form and len(form) > 9 and form.isalpha()][:300]
    one, other = ([form.replace("sz", letters) + "h" for form in rare] for letters in ("zz", "ſz"))
    adaptation = taught(nz, *zip(common + one, common + rare, strict=True))
    assert not adaptation.is_another_scribes(list(map(original_key, common[:200] + one[:150])))
    assert adaptation.is_another_scribes(list(map(original_key, common[:200] + other)))
    on_purpose = taught(nz, *((each, "egyéb") for each in common + one))
    assert not on_purpose.is_another_scribes(list(map(original_key, common[:200] + other)))


def test_a_saved_adaptation_reads_as_it_did(nz, tmp_path):
    adaptation = taught(nz, ("fwl", "fúl"), ("fwl", "fúl"), ("&", "meg"), ("bernald", "Bernát"))
    adaptation.observe(["zent", "Zolga", ",", "zeretet"], ["pontyi"])
    adaptation.save(tmp_path / "a.json")
    loaded, text = nz.adaptation(), "fwl & bernaldnak pontyi"
    loaded.load(tmp_path / "a.json")
    assert nz.normalize(text, adaptation=loaded) == nz.normalize(text, adaptation=adaptation)
    (tmp_path / "a.json").write_text("fwl\tfúl\n")
    with pytest.raises(InputError, match="no saved adaptation"):
        loaded.load(tmp_path / "a.json")


def test_a_model_made_from_a_base_reads_as_the_base_with_its_corrections(toy, toy_folder, tmp_path):
    pairs = [("qrt", "kert"), ("es", "is"), ("es", "is")]
    base, text = toy_folder, "qrtben es zem zz"
    for name, some in (("first", pairs), ("second", [("zz", "szív")])):
        table = corpus.write_pairs(tmp_path / f"{name}.tsv", some)
        assert (
            main(["train", "--base", str(base), "--pairs", str(table), "-o", str(tmp_path / name)])
            == 0
        )
        base = tmp_path / name
    derived = Normalizer(base)
    expected = toy.normalize(text, adaptation=taught(toy, *pairs, ("zz", "szív")))
    assert derived.normalize(text).units == expected.units
    assert expected.text == "kertben is szem szív"
    assert (
        derived.normalize("zz zem", adaptation=taught(derived, ("zem", "név"))).text == "szív név"
    )
    assert derived.normalize("zem").text == "szem"


def test_a_base_takes_nothing_but_pairs(tmp_path, capsys):
    assert main(["train", "--base", "bundled", "--modern", "a.txt", "-o", str(tmp_path)]) == 1
    assert "leave out --modern" in capsys.readouterr().err
