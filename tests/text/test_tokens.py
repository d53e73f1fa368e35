"""The tokenizer: what a word is, what the model reads of it, and that nothing is lost."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from normalizer.text.case import apply_shape, shape
from normalizer.text.tokens import MAX_WORD_LENGTH, tokenize, tokenize_units

PIECES = [
    *"aezéőſꝛ⁊'ʼ’ixvMλ3 \n\t-=@¬⸗·.,|[]<>(){}\0\ud800\u00ad\u0317\u0364\u0338\u0387\uf1ac\x1c",
    *("\r\n", "\n\n", "-@@", "== ==", "-\n", "§§", "[...]", "ygen", "≠", "≮"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
bracket_meanings = st.sampled_from(["undecided", "restored", "deleted", "[]=restored,<>=deleted"])
seeded = settings(derandomize=True, max_examples=400, deadline=None)


def readings(text, **options):
    """A word's readings joined by `/`; any other token as written, between `«` and `»`."""
    return [
        "/".join(token.readings) if token.kind == "word" else f"«{text[token.start : token.end]}»"
        for token in tokenize(text, **options)
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Vylag uilaga, ygen.", ["Vylag", "uilaga", "«,»", "ygen", "«.»"]),
        ("⁊ o̗ tuͤz a' melʼ \uf1acr", ["⁊", "o̗", "tuͤz", "a'", "melʼ", "\uf1acr"]),
        ("vr :| ur .|. ' ¶", ["vr", "«:|»", "ur", "«.|.»", "«'»", "«¶»"]),
        ("ke· mene· a·", ["ke·", "mene", "«·»", "a·"]),
        ("ki@@ral ki-@@ral ki-@@-ral ki@ral", ["kiral"] * 4),
        ("n=30 a=b =e f=", ["n", "«=»", "«30»", "a", "«=»", "b", "«=»", "e", "f", "«=»"]),
        ("nev@pelda.hu @az", ["nev", "«@»", "pelda", "«.»", "hu", "«@»", "az"]),
        ("„ki- “\n„ral »ki-\n» ral", ["«„»", "kiral", "«»»", "kiral"]),
        ("ki¬@@ral ki-“@@„ral", ["kiral"] * 2),
        ("ki-@@ ral :-@@az", ["ki", "ral", "«:»", "az"]),
        ("eg== ==fel az-== ==ne== ==is", ["eg", "fel", "az", "ne", "is"]),
        ("eg==\n==fel eg-==@@fel", ["eg", "fel", "eg fel"]),
        ("el-hagy vagy-e - az", ["el-hagy", "vagy-e", "«-»", "az"]),
        ("ki-\n\nral", ["ki", "«-»", "ral"]),
        ("ki -\nral", ["ki", "«-»", "ral"]),
        ("az §§ ez", ["az", "«§§»", "ez"]),
        ("1494 3.5 1848-ban a3", ["«1494»", "«3.5»", "«1848-ban»", "a3"]),
        ("xxiiii Lvi xij VI x", ["«xxiiii»", "«Lvi»", "«xij»", "«VI»", "«x»"]),
        ("mi MI vi di im ill mid mv v", ["mi", "MI", "vi", "di", "im", "ill", "mid", "mv", "v"]),
        ("λόγος слово", ["«λόγος»", "«слово»"]),
        ("[...] <.> ( az )", ["«[...]»", "«<.>»", "«(»", "az", "«)»"]),
    ],
)
def test_tokens(text, expected):
    assert readings(text) == expected


@pytest.mark.parametrize("sign", ["-", "¬", "⸗", "⹀", "=", "\u00ad", "-@@", " ¬"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \n  ", "\n\f"])
def test_a_word_broken_at_a_line_end_is_read_whole(sign, line_end):
    assert readings(f"az ki{sign}{line_end}raly") == ["az", "kiraly"]


@pytest.mark.parametrize(
    ("text", "undecided", "restored", "deleted"),
    [
        ("ha{r}ang", ["harang/haang"], ["harang"], ["haang"]),
        ("[k]ez", ["kez/ez"], ["kez"], ["ez"]),
        ("ha-@@-<z>za", ["hazza/haza"], ["hazza"], ["haza"]),
        ("(az)", ["«(az)»"], ["az"], [""]),
        ("(az.)", ["«(»", "az", "«.»", "«)»"], ["az", "«.»", ""], ["", "«.»", ""]),
        ("ha[..]ng", ["hang"], ["hang"], ["hang"]),
        ("<az to> ez", ["«<»", "az", "to", "«>»", "ez"], ["az", "to", "ez"], ["", "", "ez"]),
    ],
)
def test_brackets(text, undecided, restored, deleted):
    assert readings(text) == undecided
    assert readings(text, brackets="restored") == restored
    assert readings(text, brackets="deleted") == deleted
    assert any(token.undecided for token in tokenize(text))
    assert not any(token.undecided for token in tokenize(text, brackets="deleted"))


@pytest.mark.parametrize(
    ("brackets", "expected"),
    [
        ("[]=restored,<>=deleted", ["harang", "kez", "", "tuz/tz", "egy"]),
        (" <> = deleted, restored", ["harang", "kez", "", "tuz", "egy"]),
        ("[]=deleted", ["haang", "kelz/kez", "«<az>»", "tuz/tz", "ey"]),
    ],
)
def test_each_kind_of_bracket_has_its_own_meaning(brackets, expected):
    assert readings("ha[r]ang ke<l>z <az> t{u}z e[g<x>]y", brackets=brackets) == expected


@pytest.mark.parametrize(
    ("word", "gaps"),
    [
        ("[...]nak", ("[...]", "")),
        ("len<..>", ("", "<..>")),
        ("[---]en[…]", ("[---]", "[…]")),
        ("ki[r...]", ("", "[...]")),
        ("ha[..]ng", ("", "")),
        ("ha[r]ang", None),
    ],
)
def test_gaps_at_a_words_edges_stay_in_its_forms(nz, word, gaps):
    assert [token.gaps for token in tokenize(word)] == [gaps]
    for brackets in ("undecided", "restored", "deleted") if gaps else ():
        (unit,) = nz.normalize(word, brackets=brackets).units
        assert unit.doubtful
        assert all(c.form.startswith(gaps[0]) and c.form.endswith(gaps[1]) for c in unit.candidates)


def test_only_neighbouring_words_are_joinable():
    text = "meg zocot\nvala , eg== ==fel ez\n\naz"
    tokens = tokenize(text)
    assert [text[t.start : t.end] for t in tokens if t.joinable] == ["meg", "zocot", "==fel"]
    assert [text[t.start : t.end] for t in tokens if t.after_break] == ["meg", "az"]


def test_a_model_of_another_script_gets_its_words():
    assert readings("слово λόγος", alphabet=frozenset("слов")) == ["слово", "«λόγος»"]


@pytest.mark.parametrize(
    "word",
    ["a" * (MAX_WORD_LENGTH + 1), "a" * 2**20, "a" + "\u0301\u0317" * 5000, "a-" * 9999 + "a"],
    ids=len,
)
def test_an_overlong_word_passes_through(word):
    assert [token.kind for token in tokenize(word) + tokenize_units([word])] == ["verbatim"] * 2


def test_given_units_are_never_cut():
    tokens = tokenize_units([" meg  zocot ", "", "eg== ==fel", ":|", "ki-\nraly"])
    assert [token.readings for token in tokens] == [("meg zocot",), ("eg fel",), (), ("kiraly",)]
    assert (tokens[0].start, tokens[0].end) == (1, 11)
    assert [token.after_break for token in tokens] == [True, True, False, False]


@seeded
@given(texts, bracket_meanings)
def test_every_visible_character_is_in_one_token(text, brackets):
    position = 0
    for token in tokenize(text, brackets=brackets):
        assert position <= token.start < token.end
        assert not text[position : token.start].strip()
        assert text[token.start : token.end].strip()
        assert bool(token.readings) == (token.kind == "word")
        assert not any(mark in reading for reading in token.readings for mark in "@\n[<{(")
        position = token.end
    assert not text[position:].strip()


@seeded
@given(texts, bracket_meanings)
def test_composed_and_decomposed_text_read_alike(text, brackets):
    def read(form):
        tokens = tokenize(unicodedata.normalize(form, text), brackets=brackets)
        return [
            (t.kind, t.joinable, [unicodedata.normalize("NFC", r) for r in t.readings])
            for t in tokens
        ]

    assert read("NFC") == read("NFD")


@seeded
@given(st.lists(texts, max_size=4), bracket_meanings)
def test_each_given_unit_is_one_token(units, brackets):
    text = "\n".join(units)
    written = [text[t.start : t.end] for t in tokenize_units(units, brackets=brackets)]
    assert written == [unit.strip() for unit in units if unit.strip()]


@pytest.mark.parametrize(
    ("original", "form", "expected"),
    [
        ("ygen", "igen", "igen"),
        ("dauid", "Dávid", "Dávid"),
        ("Ewrewk", "örök", "Örök"),
        ("IEſus", "jézus", "Jézus"),
        ("IEſVS", "Jézus", "JÉZUS"),
        ("O̗", "ők", "Ők"),
        ("Eſ", "és", "És"),
        ("AZ", "az", "AZ"),
        ("⁊", "és", "és"),
    ],
)
def test_capitals_carry_over(original, form, expected):
    assert apply_shape(form, shape(original)) == expected
