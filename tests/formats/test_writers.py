"""Each output format, read back with another implementation."""

import csv
import json
from io import BytesIO, StringIO

import conllu
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree, html
from msgspec.structs import replace

from normalizer.errors import LimitError
from normalizer.formats import writers
from normalizer.formats.document import Decision
from normalizer.formats.pairs import read_pairs
from normalizer.formats.source import Source
from normalizer.formats.writers import xlsx
from tests.formats.samples import COMPOSED, read, shouted_units, written

TABLES = ["tsv", "csv", "xlsx"]
COLUMNS = ["locus", "original", "normalized", "confidence", "alternatives"]


def cells(data, format):
    if format == "xlsx":
        sheets = openpyxl.load_workbook(BytesIO(data)).worksheets
        rows = [row for sheet in sheets for row in sheet.iter_rows()]
        assert all(cell.data_type != "f" for row in rows for cell in row)
        return [["" if cell.value is None else cell.value for cell in row] for row in rows]
    assert data.startswith(b"\xef\xbb\xbf")
    dialect = csv.excel if format == "csv" else csv.excel_tab
    rows = list(csv.reader(StringIO(data.decode("utf-8-sig"), newline=""), dialect))
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for row in rows for cell in row)
    return rows


@pytest.mark.parametrize("format", TABLES)
def test_a_table_has_a_row_for_each_unit(format):
    header, first, second = cells(written(read("\nki-\nraly,"), format), format)
    assert header == COLUMNS
    assert first[:3] + first[4:] == ["l. 2", "ki-@@raly", "KIRALY", "kiraly"]
    assert float(first[3]) == 0.5
    assert second[:3] == ["l. 3", ",", ","]


@pytest.mark.parametrize("format", TABLES)
def test_other_columns_are_carried_through(format):
    document = read("folio\tform\tnormalized\tnote\n1r\tvr\túr\t=1+1\n", "a.tsv")
    header, row = cells(written(document, format), format)
    assert header == [*COLUMNS, "folio", "normalized (input)", "note"]
    assert [*row[5:7], row[7].lstrip("'")] == ["1r", "úr", "=1+1"]


PIECES = [*"'\"=+-@,;_ő1<&\x07", "az", "a z", "_x0041_", "original"]
units = st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join)


@pytest.mark.parametrize("format", TABLES)
@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(units, min_size=1, max_size=5))
def test_an_export_holds_no_formula_and_trains_the_same_pairs(tmp_path_factory, format, tokens):
    document = read("\n".join([*tokens, "a" * 999]), format="tokens")
    path = tmp_path_factory.getbasetemp() / f"export.{format}"
    path.write_bytes(written(document, format))
    assert len(cells(path.read_bytes(), format)) == len(tokens) + 2
    assert read_pairs(Source.from_path(path)) == [
        (u.original, u.normalized) for u in shouted_units(document.content)
    ]


def test_a_long_workbook_goes_on_in_further_sheets(monkeypatch):
    monkeypatch.setattr(xlsx, "SHEET_ROWS", 3)
    data = written(read("az ur ment el"), "xlsx")
    assert [row[1] for row in cells(data, "xlsx")] == [
        "original",
        "az",
        "ur",
        "original",
        "ment",
        "el",
    ]
    assert read(data, "a.xlsx").content == ("az", "ur", "ment", "el")


def test_a_word_too_long_for_excel_is_refused():
    with pytest.raises(LimitError, match="Excel"):
        written(read("a" * (xlsx.MAX_CELL_LENGTH + 1)), "xlsx")


def test_jsonl_has_offsets_and_for_a_table_its_locus():
    first, _ = map(json.loads, written(read(" az,"), "jsonl").splitlines())
    assert (first["original"], first["start"], first["end"]) == ("az", 1, 3)
    (unit,) = map(json.loads, written(read("page\tword\n1r\taz", "a.tsv"), "jsonl").splitlines())
    assert (unit["normalized"], unit["locus"], unit["columns"]) == ("AZ", "1r", {"page": "1r"})


def test_conllu():
    first, second, third = conllu.parse(
        written(read("az ki-\nraly. ur |\n\nez"), "conllu").decode()
    )
    assert first.metadata == {"sent_id": "1", "text": "az kiraly.", "text_norm": "AZ KIRALY."}
    assert first[1]["form"] == "kiraly"
    assert first[1]["misc"] == {
        "Written": "ki-@@raly",
        "Norm": "KIRALY",
        "Confidence": "0.500",
        "Locus": "l. 1",
        "Doubtful": "Yes",
        "SpaceAfter": "No",
    }
    assert [(token["id"], token["misc"]["Norm"]) for token in second] == [(1, "UR"), (2, "\\p")]
    assert third[0]["form"] == "ez"


def test_a_split_is_a_multiword_token():
    document = read("egfel ez")
    first, second = shouted_units(document.content)
    data = written(document, "conllu", [replace(first, normalized="egy fél"), second])
    (sentence,) = conllu.parse(data.decode())
    assert [(token["id"], token["form"], token["misc"]["Norm"]) for token in sentence] == [
        ((1, "-", 2), "egfel", "egy fél"),
        (1, "egy", "egy"),
        (2, "fél", "fél"),
        (3, "ez", "EZ"),
    ]
    assert [unit.normalized for unit in read(data, "a.conllu").settled] == ["egy fél", "EZ"]


@pytest.mark.parametrize(
    "text",
    [
        "Anno 1662. Die xii. May.|Te N. uram",
        "az (ur. Ment? El.) es ez.|„Az ur!”|(Ez is.)|Vege",
        "az ( ur . Ment ) el",
    ],
)
def test_where_sentences_end(text):
    sentences = conllu.parse(written(read(text.replace("|", " ")), "conllu").decode())
    assert "|".join(sentence.metadata["text"] for sentence in sentences) == text


def test_conllu_keeps_its_tokens_sentences_and_annotations():
    rows = [
        "# sent_id = a",
        "# text = meg zocot. Az",
        "1\tmeg zocot\tmegszokik\tVERB\tV\tMood=Ind\t0\troot\t_\tSpaceAfter=No",
        "2\t.\t.\tPUNCT\t_\t_\t1\tpunct\t_\t_",
        "3-4\tAz\t_\t_\t_\t_\t_\t_\t_\t_",
        "3\ta\ta\tDET\t_\t_\t1\tdet\t_\t_",
        "4\tz\tz\tX\t_\t_\t1\tdep\t_\t_",
        "",
        "1\tvr\túr\tNOUN\t_\t_\t0\troot\t_\tNorm=úr|Own=1",
    ]
    document = read("\n".join(rows), "a.txt")
    assert written(document, "text").decode() == "MEG ZOCOT. AZ\núr\n"
    once = written(document, "conllu")
    lines = [line for line in once.decode().split("\n") if "text_norm" not in line]
    assert [line.split("\t")[:9] for line in lines[:-2]] == [row.split("\t")[:9] for row in rows]
    assert lines[2].endswith("Norm=MEG ZOCOT|Confidence=0.900|SpaceAfter=No")
    assert lines[8].endswith("Norm=úr|Confidence=1.000|Status=confirmed|Own=1")
    assert written(read(once, "a.conllu"), "conllu") == once
    assert json.loads(written(document, "jsonl").splitlines()[0])["columns"]["lemma"] == "megszokik"


def test_vertical_has_documents_pages_and_sentences():
    lines = written(read("az ki-\nraly. Ment <\n\fel", "a&b.txt"), "vertical").decode().split("\n")
    untagged = "\t_\t_\t_"
    assert all(line.endswith(untagged) for line in lines if "\t" in line)
    assert [line.removesuffix(untagged) for line in lines] == [
        *('<doc id="a&amp;b">', '<page n="1">', '<s n="1">'),
        *("az\tAZ\t0.900\tp. 1 l. 1", "kiraly\tKIRALY\t0.500\tp. 1 l. 1"),
        *("<g/>", ".\t.\t0.900\tp. 1 l. 2", "</s>"),
        *('<s n="2">', "Ment\tMENT\t0.900\tp. 1 l. 2", "&lt;\t&lt;\t0.900\tp. 1 l. 2", "</s>"),
        *("</page>", '<page n="2">', '<s n="2">', "el\tEL\t0.900\tp. 2 l. 1", "</s>", "</page>"),
        *("</doc>", ""),
    ]


def test_html_marks_doubt_and_charts_each_page():
    view = html.fromstring(written(read("az ygen\n\fur"), "html"))
    assert [word.text_content() for word in view.find_class("doubtful")] == ["ygen YGEN"]
    assert [bar.get("height") for bar in view.iter("rect")] == ["70.0", "50.0", "90.0", "0.0"]
    assert view.xpath("//@href | //@src") == ["#p1", "#p2"]


@pytest.mark.parametrize("format", [name for name in COMPOSED if name != "text"])
def test_a_book_on_one_line_is_written_as_its_units_come(format):
    document = read("az " * 8000)
    stream = BytesIO()
    sizes = []

    def units():
        for unit in shouted_units(document.content):
            sizes.append(stream.tell())
            yield unit

    writers.write(document, units(), format, stream)
    assert sizes[-1] > sizes[0]


@pytest.mark.parametrize("format", COMPOSED)
def test_a_writer_says_whether_it_shows_candidates(format):
    document = read("az ygen")
    bare = [replace(unit, candidates=()) for unit in shouted_units(document.content)]
    differs = written(document, format, bare) != written(document, format)
    assert differs == writers.writer(format).SHOWS_CANDIDATES


def test_a_long_line_loses_nothing():
    document = read("az " * 1200 + "\nur")
    view = html.fromstring(written(document, "html"))
    assert [len(line.findall(".//b")) for line in view.iterfind(".//section/p")] == [
        500,
        500,
        200,
        1,
    ]
    assert [len(s) for s in conllu.parse(written(document, "conllu").decode())] == [
        500,
        500,
        200,
        1,
    ]
    assert len(cells(written(document, "csv"), "csv")) == 1 + 1201


def test_columns_of_the_same_name_are_all_carried():
    unit = json.loads(written(read("word\tnote\tnote\naz\tegy\tkettő\n", "a.tsv"), "jsonl"))
    assert unit["columns"] == {"note": "egy", "note (column 3)": "kettő"}


def test_text_stays_text_in_html_and_tei():
    hostile = '"><script>a</script>\x07'
    document = read(f"page\tword\n{hostile}\t{hostile}\n", f"{hostile[:10]}.tsv")
    decisions = {0: Decision("edited", hostile, hostile, hostile)}
    assert not html.fromstring(written(document, "html", None, decisions)).xpath("//script")
    assert not etree.fromstring(written(document, "tei", None, decisions)).findall(".//{*}script")


@pytest.mark.parametrize("format", [name for name in COMPOSED if name != "text"])
def test_decisions_are_exported(format):
    decisions = {3: Decision("edited", "Annotator", "halvány", "wr")}
    data = written(read("az vr"), format, None, decisions)
    shown = str(cells(data, format)) if format == "xlsx" else data.decode()
    assert all(detail in shown for detail in ("edited", "Annotator", "halvány", "wr", "vr"))
