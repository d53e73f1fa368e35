"""A file that we wrote, or that someone has corrected, comes back with its work."""

import pytest
from msgspec.structs import replace

from normalizer.formats.document import Decision
from tests.formats.samples import notes, read, shouted_units, tei, written

FORMATS = {"tsv": "a.tsv", "csv": "a.csv", "xlsx": "a.xlsx", "tei": "a.xml", "conllu": "a.conllu"}
DECISIONS = {
    0: Decision("confirmed", "=A b"),
    3: Decision("edited", "B", "halvány | <folt>", "kyraly"),
    12: Decision("suggested", "", "kérdés"),
    17: Decision("automatic", "A"),
}


def work(document):
    return [
        (unit.normalized, unit.confidence, document.decisions.get(unit.start))
        for unit in document.settled
        if unit.kind == "word"
    ]


@pytest.mark.parametrize("second", FORMATS)
@pytest.mark.parametrize("first", FORMATS)
def test_decisions_survive_any_two_formats(first, second):
    document = read("az ki-\nraly ygen\fel, ment")
    units = shouted_units(document.content)
    units[0] = replace(units[0], normalized="", confidence=1.0)
    units[1] = replace(units[1], normalized="ki rály", confidence=1.0)
    once = read(written(document, first, units, DECISIONS), FORMATS[first])
    twice = read(written(once, second), FORMATS[second])
    assert work(twice)[:4] == list(
        zip(["", "ki rály", "YGEN", "EL"], [1, 1, 0.5, 0.9], DECISIONS.values(), strict=True)
    )
    assert twice.place_at(twice.settled[3].start).page == "2"


@pytest.mark.parametrize("format", FORMATS)
def test_a_guess_never_comes_back_as_certain(format):
    document = read("az")
    sure = [replace(unit, confidence=1.0) for unit in shouted_units(document.content)]
    assert work(read(written(document, format, sure), FORMATS[format])) == [("AZ", 0.999, None)]


@pytest.mark.parametrize(("cert", "expected"), [("1.000", 0.999), ("1", 1), ("high", 1)])
def test_three_decimals_mark_the_machines_figure(cert, expected):
    xml = tei(f'<p><choice><orig>vr</orig><reg cert="{cert}">úr</reg></choice></p>')
    assert work(read(xml, "a.xml")) == [("úr", expected, None)]


def test_a_word_that_markup_cuts_comes_back_as_one():
    once = written(read(tei("<p><hi>az ki</hi>raly</p>"), "a.xml"), "tei")
    assert [unit.original for unit in read(once, "a.xml").settled] == ["az", "kiraly"]


def test_corrections_in_a_spreadsheet_are_kept_unless_a_column_is_named():
    table = written(read("vr ygen zo"), "tsv").decode()
    table = table.replace("\tVR\t", "\tvr\t").replace("\tYGEN\t0.500", "\tigen\t0,5")
    document = read(table, "a.tsv")
    assert work(document) == [("vr", 1, Decision("edited")), ("igen", 0.5, None), ("ZO", 0.9, None)]
    assert "Norm=igen" in written(document, "conllu").decode()
    assert "--column" in notes(document)
    assert not read(table, "a.tsv", column="original").settled


def test_a_users_own_table_is_checked_work_and_its_empty_rows_are_normalized():
    document = read("Eredeti;Normalizált\naz vr, ment;az úr, ment\nygen nagy;\n", "a.csv")
    assert [unit.normalized for unit in document.settled] == ["az", "úr", ",", "ment"]
    assert set(document.decisions.values()) == {Decision("confirmed")}
    assert "YGEN NAGY" in written(document, "text").decode()
