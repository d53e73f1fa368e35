"""The bundled model, through the Python API, on composed text."""

import random
import unicodedata

import pytest

from normalizer import InputError, LimitError, Normalizer

LATIN = [
    "Frater noster in horto sedebat et panem pauperibus dabat",
    "Domine exaudi vocem servi tui quia tu es spes mea",
    "Nemo potest sine caritate ad regnum caelorum pervenire",
    "Hunc librum scripsit quidam monachus anno domini",
    "Beata virgo ora pro nobis peccatoribus",
]
MODERN = (
    "A kertész reggel kiment a kertbe, és megöntözte a virágokat. Délután a szomszéd hozott egy "
    "kosár almát, de senki sem volt otthon. Este hosszan beszélgettek arról, hogy mikor érkezik "
    "meg a vonat, és ki megy el érte az állomásra."
)


@pytest.mark.parametrize(
    ("original", "modern"),
    [
        ("Vylag uilaga", "Világ világa"),
        ("zerzete zerent", "szerzete szerint"),
        ("ygen", "igen"),
        ("ke·", "kedig"),
        ("dauid", "Dávid"),
        ("IEſus", "Jézus"),
        ("YGEN, ygen!", "IGEN, igen!"),
        ("vyz ⁊ kenyer", "víz és kenyér"),
        ("xxiiii  12 λόγος", "xxiiii  12 λόγος"),
        ("meg zocot", "megszokott"),
        ("meg\nzocot", "megszokott"),
        ("zent lelekthwl", "Szentlélektől"),
        ("egfel", "egy fél"),
        ("", ""),
    ],
)
def test_examples(nz, original, modern):
    assert nz.normalize(original).text.strip() == modern


@pytest.mark.parametrize(("original", "modern"), [("fwl", "fül"), ("honneg", "honnét")])
def test_hard_words_are_in_the_top_ten(nz, original, modern):
    assert modern in [each.form for each in nz.suggest(original, n=10)]


def test_the_names_convention_drops_other_capitals(nz):
    assert nz.normalize("Ygen dauid", case="names").text == "igen Dávid"


def test_composed_and_decomposed_input_agree(nz):
    composed, decomposed = (
        unicodedata.normalize(form, "èn ÿgen zèrètem") for form in ("NFC", "NFD")
    )
    assert [unit.candidates for unit in nz.normalize(composed).units] == [
        unit.candidates for unit in nz.normalize(decomposed).units
    ]


def test_a_join_keeps_its_span_and_the_reading_that_lost(nz):
    joined = nz.normalize("ygen meg  zocot").units[1]
    assert (joined.original, joined.start, joined.end) == ("meg  zocot", 5, 15)
    assert [part.original for part in joined.alternative] == ["meg", "zocot"]


def test_no_join_crosses_a_blank_line_or_given_units(nz):
    assert len(nz.normalize("meg\n\nzocot").units) == 2
    assert len(nz.normalize_tokens(["meg", "zocot"]).units) == 2


def test_a_sign_for_a_word_is_read_within_a_unit(nz):
    assert "és nem" in [each.form for each in nz.suggest("⁊ nem")]


def test_context_shifts_the_odds_between_two_readings(nz):
    def chance_of_also(text):
        return sum(c.probability for c in nz.normalize(text).units[2].candidates if c.form == "is")

    assert chance_of_also("de en es azt mondom") > 3 * chance_of_also("az atya es az fyw")


@pytest.mark.parametrize("frame", ["{}.", "es monda az zent ember {} azaz ygen zeretlek"])
def test_latin_comes_through_unchanged_and_marked(nz, frame):
    units = [unit for line in LATIN for unit in nz.normalize(frame.format(line)).units]
    words = " ".join(LATIN).split()
    kept = [unit for unit in units if unit.foreign and unit.normalized == unit.original]
    assert sum(unit.original in words for unit in kept) >= 0.9 * len(words)
    assert not any(unit.foreign for unit in units if unit.original in ("monda", "zent", "ygen"))


def test_modern_text_is_left_alone_and_unmarked(nz):
    result = nz.normalize(MODERN)
    assert result.text == MODERN
    assert not any(unit.foreign for unit in result.units)


def test_confidence_allows_for_an_unlisted_answer(nz):
    plain, strange = nz.normalize_tokens(["hogy", "", "qxzvbrrhq"], n=100).units
    assert plain.confidence > 0.9 > sum(each.probability for each in strange.candidates)
    assert strange.doubtful
    assert not plain.doubtful


def test_morphology_gives_verdicts_and_can_filter(nz):
    listed = nz.suggest("zerzetnek", n=20)
    assert {each.known for each in listed} == {True, False}
    assert listed[0].analysis == "szerzet NOUN Sg.Dat"
    assert all(each.known for each in nz.suggest("zerzetnek", n=20, filter_unknown=True))
    assert len(nz.suggest("qxzvbrrhq", filter_unknown=True)) == 1
    assert {each.known for each in nz.suggest("zerzetnek", morphology="off")} == {None}


def test_hunspell_judges_with_a_given_dictionary(tmp_path):
    pytest.importorskip("hunspell")
    (tmp_path / "toy.aff").write_text("SET UTF-8\nSFX A Y 1\nSFX A 0 ben .\n")
    (tmp_path / "toy.dic").write_text("1\nzert/A\n")
    normalizer = Normalizer(dictionary=tmp_path / "toy.dic")
    assert normalizer.suggest("zertben")[0].form != "zertben"
    listed = normalizer.suggest("zertben", morphology="hunspell", filter_unknown=True, n=10)
    assert all(each.known for each in listed)
    assert "st:zert" in {each.form: each.analysis for each in listed}["zertben"]


def test_a_missing_dictionary_is_named(toy_folder, tmp_path):
    with pytest.raises(InputError, match="absent"):
        Normalizer(toy_folder, dictionary=tmp_path / "absent").suggest("a", morphology="hunspell")


def test_bad_arguments_are_explained(nz):
    with pytest.raises(LimitError, match="from 1 to"):
        nz.suggest("ygen", n=10**9)
    with pytest.raises(InputError, match="empty"):
        nz.suggest(" ")
    with pytest.raises(InputError, match="not one string"):
        nz.normalize_tokens("ygen")


@pytest.mark.parametrize(
    "options",
    [{}, {"ranking": "channel"}, {"explain": True, "morphology": "off"}, {"filter_unknown": True}],
    ids=str,
)
def test_any_text_gives_units_that_point_into_it(nz, options):
    chance = random.Random(0)
    pieces = [
        *"aehzſ'ʼ·⁊İßþ\ue000\ud800\x00\u0301\u0364\ufffd-=@[]().1 \n",
        "meg ",
        "ygen ",
        "e" * 99,
    ]
    for _ in range(150):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 12)))
        end = 0
        for unit in nz.normalize(text, **options).units:
            assert end <= unit.start
            assert text[unit.start : unit.end] == unit.original
            assert unit.candidates[0].form == unit.normalized
            assert 0 < unit.confidence <= 1
            end = unit.end
        for unit in nz.normalize_tokens(text.split("\n"), **options).units:
            assert unit.candidates[0].form == unit.normalized
