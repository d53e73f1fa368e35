"""What the defaults must not make worse: names, capitals, prints, abbreviations, foreign text."""

import numpy as np
import pytest

from normalizer import InputError, LimitError
from normalizer.context.posteriors import Posteriors
from normalizer.formats import readers
from normalizer.formats.source import Source
from normalizer.text.sections import sections
from normalizer.text.tokens import tokenize
from normalizer.training.tables import read_abbreviations
from tests.core import toy as corpus

OLD = "es monda az zent kyral az ew zolgaynak hogÿ mennenek az varosba"
TODAY = "A kertész reggel kiment a kertbe, és megöntözte a virágokat."


def word(nz, text, original, **options):
    return next(unit for unit in nz.normalize(text, **options).units if unit.original == original)


@pytest.mark.parametrize(
    "name", ["Pontyi", "Hanvai", "Giléthi", "Bezdédre", "Kerekesffy", "Thompson"]
)
def test_a_new_name_stays(nz, name):
    assert word(nz, f"{OLD} es {name} vram el mene", name).normalized == name


@pytest.mark.parametrize(
    ("original", "modern"),
    [("Gergel", "Gergely"), ("Zolgalatomat", "Szolgálatomat"), ("Gabriel", "Gábriel")],
)
def test_a_capital_does_not_keep_a_known_name_or_word_from_being_respelled(nz, original, modern):
    assert word(nz, f"{OLD} es {original} mene", original).normalized == modern


def test_capitals_count_as_far_as_the_scribe_reserves_them_for_names(nz):
    def chance(text):
        unit = word(nz, f"{text} Bezedewkre {text}", "Bezedewkre", n=10)
        return sum(each.probability for each in unit.candidates if each.form == "Bezedewkre")

    assert chance(OLD * 3) > 2 * chance((OLD * 3).title())


def test_what_tei_marks_as_a_name_stays_even_without_a_capital(nz):
    def read(name):
        body = f"<text><body><p>{OLD} es {name} mene</p></body></text>"
        tei = f'<TEI xmlns="http://www.tei-c.org/ns/1.0">{body}</TEI>'
        document = readers.read(Source(tei.encode(), "a.xml"))
        (section,) = sections(document.content, document.names)
        return nz.normalize_section(section)[-2].normalized

    assert read("<persName>pontyi</persName>") == "pontyi" != read("pontyi")


def test_an_ordinary_word_gains_no_capital_but_a_name_in_old_text_does(nz):
    assert nz.normalize(f"{OLD} az fejér lo es az bogar · es horgász vala").text.islower()
    assert word(nz, f"{OLD} dauid", "dauid").normalized == "Dávid"
    text = f"{TODAY} Hála az istennek, az európai vonat is megérkezett."
    assert nz.normalize(text).text == text


def test_a_print_loses_its_few_old_spellings_and_nothing_else(nz):
    old = "Ugy látta, hogy a fiu arcza igy is szomoru."
    new = "Úgy látta, hogy a fiú arca így is szomorú."
    assert nz.normalize(f"{TODAY} {old} {TODAY}").text == f"{TODAY} {new} {TODAY}"
    rare = f"{TODAY} {TODAY} A parlament-épületet nézi. {TODAY}"
    assert nz.normalize(rare).text == rare


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("’s a’ fa", ["’s", "a’", "fa"]),
        ("‘alma’ ‘a’", ["‘", "alma", "’", "‘", "a", "’"]),
        (",’s", [",", "’s"]),
    ],
)
def test_a_typographic_apostrophe_belongs_only_to_an_elided_word(text, tokens):
    assert [text[token.start : token.end] for token in tokenize(text)] == tokens


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ("kdet", "kegyelmedet"),
        ("kgdnek", "kegyelmednek"),
        ("kglmedhez", "kegyelmedhez"),
        ("Nsgod", "Nagyságod"),
        ("nganak", "nagyságának"),
        ("klmdtewl", "kegyelmedtől"),
    ],
)
@pytest.mark.parametrize("around", [OLD, TODAY])
def test_an_abbreviation_is_expanded_with_its_ending(nz, around, short, full):
    assert word(nz, f"{around} {short} {around}", short).normalized == full


@pytest.mark.parametrize(("text", "short"), [("te N. vram", "N"), ("az prsp vram", "prsp")])
def test_an_abbreviation_of_unknown_meaning_stays_and_is_doubtful(nz, text, short):
    unit = word(nz, f"{OLD} {text}", short)
    assert (unit.normalized, unit.doubtful) == (short, True)
    assert len(unit.candidates) > 1


def test_a_table_of_abbreviations_names_a_row_without_any():
    assert read_abbreviations(Source(b"Uram urm U.m # a note", "a.txt")) == {
        "urm": "uram",
        "u.m": "uram",
    }
    with pytest.raises(InputError, match="line 2.*no abbreviation"):
        read_abbreviations(Source(b"uram urm\nforint\n", "a.txt"))


@pytest.mark.parametrize(
    "passage",
    [
        "The king wrote nothing else about the matter to his brother",
        "Der Kaiser hat diesen Brief nicht mehr gesehen und nichts gesagt",
        "Datum in castro nostro feria secunda post festum",
    ],
)
def test_a_passage_in_a_listed_language_stays_unless_that_is_turned_off(nz, passage):
    text = f"{OLD}. {passage}. {OLD}"
    assert " ".join(u.normalized for u in nz.normalize(text).units if u.foreign) == passage
    assert not any(unit.foreign for unit in nz.normalize(text, foreign="off").units)


def test_a_dateline_stays(nz):
    assert "Anno 1597. Dje 3. Julij." in nz.normalize(f"{OLD}, Anno 1597. Dje 3. Julij.").text


def test_strange_hungarian_is_doubtful_and_not_foreign(nz):
    units = nz.normalize(
        "mic uogmuc turchucat mundoa ozchuz iarov chomuv adamut emdul vermut"
    ).units
    assert not any(unit.foreign for unit in units)
    assert sum(unit.doubtful for unit in units) > len(units) / 2


def test_another_languages_model_takes_no_table_that_does_not_fit_it(trained):
    words = "the king and his men were in the house of the lord".split() * 20  # noqa: SIM905
    normalizer = trained([(each.replace("i", "y"), each) for each in words])
    result = normalizer.normalize("the kyng and hys men were yn the house kd")
    assert result.text.startswith("the king and his men were in the house")
    assert not any(unit.foreign for unit in result.units)
    assert normalizer._model.abbreviations is None


def test_a_word_broken_with_no_hyphen_is_joined_but_whole_words_are_not(nz):
    broken = "es el mene az va\nrosba nagy evrem\nmel es az zent em\nbernek halat ada"
    mended = {u.original: u.normalized for u in nz.normalize(broken).units if "\n" in u.original}
    assert mended == {"va\nrosba": "városba", "evrem\nmel": "örömmel", "em\nbernek": "embernek"}
    for text in (OLD, TODAY):
        assert nz.normalize(text.replace(" ", "\n")).text.split() == nz.normalize(text).text.split()


def test_a_model_that_saw_no_line_ends_still_mends_words(toy):
    assert toy.normalize(corpus.scribe("kenyérben").replace("rb", "r\nb")).text.split() == [
        "kenyérben"
    ]


def test_below_the_least_confidence_the_original_stays_before_its_candidates(nz):
    plain, careful = (nz.normalize("az fwl zerent", min_confidence=p).units for p in (0, 0.9))
    assert plain[1].confidence < 0.9 < plain[2].confidence
    assert [each.form for each in careful[1].candidates[:2]] == ["fwl", plain[1].normalized]
    assert (careful[1].normalized, careful[1].doubtful, careful[2]) == ("fwl", True, plain[2])
    with pytest.raises(LimitError, match="a number from 0 to 1"):
        nz.normalize("az", min_confidence=80)


def test_a_wild_guess_is_only_a_candidate(nz):
    unit = word(nz, f"{OLD} wruxmewemthwlq", "wruxmewemthwlq")
    assert unit.normalized == unit.original
    assert unit.candidates[1].probability < 0.06


def test_overruling_keeps_each_words_probabilities_in_proportion():
    first, probability = np.array([0, 2, 4], np.int32), np.array([0.8, 0.1, 0.7, 0.2])
    posteriors = Posteriors(first, np.arange(4), probability)
    assert posteriors.at_least(np.array([0, 0.55, 0.6, 0])).probability == pytest.approx(
        [0.4, 0.55, 0.7, 0.2]
    )
    mixed = posteriors.mixed(np.array([0.5, 0]), np.array([0, 1, 1, 0]))
    assert mixed.probability == pytest.approx([0.4, 0.55, 0.7, 0.2])


def test_two_words_around_a_line_end_are_not_taken_for_one_that_splits(nz):
    units = nz.normalize("az zegeny iobagyok\nkeonyeorgenek az kiralynak").units
    assert [unit.original for unit in units[2:4]] == ["iobagyok", "keonyeorgenek"]


def test_an_abbreviation_is_not_joined_into_another_word(nz):
    assert nz.normalize("az wr, ew naga, tugÿa").text == "az úr, ő nagysága, tudja"


def test_capitals_before_a_hyphenated_ending_stay(nz):
    assert word(nz, f"{TODAY} Ez a XXXVIII-ik fejezet.", "XXXVIII-ik").normalized == "XXXVIII-ik"
