"""The table reader: separators, titles, headers, and which column is which."""

from contextlib import suppress
from datetime import date, time, timedelta
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from normalizer.errors import InputError, LimitError
from tests.formats.samples import COMPOSED, loci, notes, read, workbook, written

VERSES = [("az ur, ki", "Mt 1 1"), ("mene el", "Mt 1 2")]


def rows(document):
    """The text of each row that has any, with its locus."""
    ends = [place.start for place in document.places[1:]] + [None]
    cells = [
        (document.text[place.start : end].strip(), place.locus)
        for place, end in zip(document.places, ends, strict=True)
    ]
    return [cell for cell in cells if cell[0]]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.tsv", "Mt\t1\t1\taz ur, ki\nMt\t1\t2\tmene el\n"),
        ("stdin", "Mt\t1\t1\taz ur, ki\nMt\t1\t2\tmene el"),
        ("a.TSV", "\t\nMt\t1\t1\taz ur, ki \t\n\n\t\t\t\nMt\t1\t2\tmene el\t\n"),
        ("a.tsv", "Proba kodex\n\nMt\t1\t1\taz ur, ki\nMt\t1\t2\tmene el\n"),
        ("a.tsv", 'Mt\t1\t1\t"az ur, ki"\nMt\t1\t2\tmene el\n'),
        ("a.tsv", "Buch\tKap\tNr\tZeile\nMt\t1\t1\taz ur, ki\nMt\t1\t2\tmene el\n"),
        ("a.tsv", "```tsv\nMt\t1\t1\taz ur, ki\nMt\t1\t2\tmene el\n```\n"),
        ("a.tsv", "# 2020\nMt\t1\t1\taz ur, ki\nMt\t1\t2\tmene el\nTotal\t2\t3\t\n"),
        ("a.csv", 'Mt,1,1,"az ur, ki"\nMt,1,2,mene el\n'),
        ("a.csv", "Mt;1;1;az ur, ki\nMt;1;2;mene el\n"),
        ("a.csv", "vers;szöveg;könyv;fejezet\n1;az ur, ki;Mt;1\n2;mene el;Mt;1\n"),
        ("a.csv", "sep=;\nMt;1;1;az ur, ki\nMt;1;2;mene el\n"),
        ("a.csv", "Proba;;\n;;\n BETŰHŰ ;Locus;x\naz ur, ki;Mt 1 1;az\nmene el;Mt 1 2;ez\n"),
        ("a.txt", 'locus,Text\nMt 1 1,"az ur, ki"\nMt 1 2,mene el\n'),
        ("a.xlsx", workbook(A=[["Mt", 1, 1, "az ur, ki"], [], ["Mt", 1, 2.0, "mene el"]])),
        (
            "upload",
            workbook(
                Cover=[["About this"]],
                A=[["Proba"], [], [None, "text", "locus"], [None, *VERSES[0]]],
                B=[[None, "text", "locus"], [None, *VERSES[1]]],
            ),
        ),
    ],
    ids=range(16),
)
def test_a_verse_table_reads_the_same_however_it_was_saved(name, data):
    document = read(data, name)
    assert rows(document) == VERSES
    assert isinstance(document.content, str)


@pytest.mark.parametrize("heading", ["lap", "lap sor", "könyv fejezet vers"])
def test_a_corpus_token_table(heading):
    locus = ["Mt", "1", "2"][-len(heading.split()) :]
    body = ['"\t"\t', "meg zocot\tmegszokott\t", "\taz\tpótolva", 'az"\t\tSTRIKE', '"\t"\t']
    document = read("\n".join([heading, *("\t".join([*locus, row]) for row in body)]), "a.txt")
    assert document.content == ('"', "meg zocot", "", 'az"', '"')
    assert {place.locus for place in document.places} == {" ".join(locus)}
    assert "\taz\tpótolva\n" in written(document, "tsv").decode()


def test_a_token_table_without_a_header():
    document = read("1r\tvylag\t\n1r\tmeg zocot\tjegyzet\n1v\tur\t\n", "a.tsv")
    assert loci(document) == [("vylag", "1r"), ("meg zocot", "1r"), ("ur", "1v")]


@pytest.mark.parametrize("data", ["text\naz ur, ki\nmene, el\n", '"az ur, ki"\n"mene, el"\n'])
def test_a_single_column_keeps_its_commas(data):
    assert [text for text, _ in rows(read(data, "a.csv"))] == ["az ur, ki", "mene, el"]


@pytest.mark.parametrize("header", ["", "word\ttext\n"])
def test_an_ambiguous_column_is_not_guessed(header):
    data = header + "vylag\tvilág\nygen\tigen\n"
    with pytest.raises(InputError, match=r"ambiguous.*--column"):
        read(data, "a.tsv")
    assert read(data, "a.tsv", column="2").content == ("világ", "igen")


def test_a_column_is_chosen_by_name():
    data = "régi\túj\nvylag\tvilág\n"
    assert read(data, "a.tsv", column="RÉGI").content == ("vylag",)
    with pytest.raises(InputError, match="no column 'mai'"):
        read(data, "a.tsv", column="mai")


@pytest.mark.parametrize("row", ['2,"az ur', "2,az ur, ki"])
def test_a_row_that_is_quoted_wrongly_is_named(row):
    with pytest.raises(InputError, match=r"line 3: .*quotation mark"):
        read(f"verse,text\n1,mene el\n{row}\n3,mene el\n", "a.csv")


@pytest.mark.parametrize("row", ['"az\nur"\tegy', 'egy\t"az\nur"'])
def test_a_spreadsheets_cell_with_a_line_end_stays_one_cell(row):
    column = "1" if row[0] == '"' else "2"
    document = read(f"mene el\tmene el\n{row}\nmene el\tmene el\n", "a.tsv", column=column)
    assert [text for text, _ in rows(document)] == ["mene el", "az\nur", "mene el"]


def test_a_column_given_for_a_folders_tables_leaves_its_prose_alone():
    assert read("az ur, ki\nmene, el\n", "a.txt", column="2").format == "text"
    assert read("régi,új\nvr,úr\n", "a.txt", column="régi").content == ("vr",)


def test_text_output_keeps_the_table():
    data = "verse\ttext\tnote\n1\taz ki-\tx\n2\traly ment\t\n\n3\t\türes\n4\tur\t\n"
    expected = "verse\ttext\tnote\n1\tAZ KIRALY\tx\n2\tMENT\t\n\n3\t\türes\n4\tUR\t\n"
    assert written(read(data, "a.tsv"), "text").decode() == expected


@pytest.mark.parametrize(
    ("name", "row", "expected"),
    [
        ("a.txt", "Masodik resz", "Masodik resz"),
        ("a.tsv", "Amen", "Amen"),
        ("a.tsv", "Mt\t1\tAnno 1494", "Anno 1494"),
        ("a.tsv", "Masodik resz\t\t\t", "Masodik resz"),
        ("a.tsv", "Mt\t1\t2\tmert ygen\tnagy", "mert ygen nagy"),
        ("a.tsv", "Mt\t1\t2\t\tnagy vala", "nagy vala"),
        ("a.csv", "Mt;1;2;mert ygen; nagy", "mert ygen; nagy"),
    ],
)
def test_text_outside_its_column_is_read(name, row, expected):
    lines = ["Mt\t1\t1\taz ur ment", row, "Mt\t1\t3\tel az to", "Mt\t1\t4\tes az ur"]
    document = read("\n".join(lines).replace("\t", ";" if name == "a.csv" else "\t"), name)
    assert [text for text, _ in rows(document)] == ["az ur ment", expected, "el az to", "es az ur"]
    assert "(line 2)" in notes(document)


def test_a_heading_above_a_numbered_text_is_text_and_a_title_is_counted():
    body = "1\taz ur ment\n2\tel az to\n"
    assert rows(read("Elso resz\n" + body, "a.tsv"))[0][0] == "Elso resz"
    titled = read("Proba kodex\nverse\ttext\n" + body, "a.tsv")
    assert notes(titled) == "set aside: the title above the table (2 words, 10 characters)"


def test_a_stray_separator_before_another_column_is_named():
    with pytest.raises(InputError, match="line 3: the row has 4 cells"):
        read("verse;text;note\n1;az ur ment;\n2;el; az to;halvany\n3;es az ur;\n", "a.csv")


@pytest.mark.parametrize("header", ["", "sor\tszöveg\n"])
def test_short_verses_are_not_glued_into_words(header):
    document = read(header + "1\tAmen\n2\tzerzete zerent\n3\tAmen\n4\tes monda\n", "a.tsv")
    assert " ".join(f"<{word}>" for word, _ in loci(document)[:3]) == "<Amen> <zerzete> <zerent>"


def test_a_line_of_text_among_tokens_is_cut_into_words():
    document = read("1r\taz\n" * 9 + "1v\titt kezdetik az uj resz\n1v\tmeg zocot\n", "a.tsv")
    assert loci(document)[-3:] == [("uj", "1v"), ("resz", "1v"), ("meg zocot", "1v")]


@pytest.mark.parametrize("header", ["régi\túj", "Eredeti alak\tÁtirat", "forrás\tátirat"])
def test_a_column_chosen_by_number_keeps_its_header(header):
    document = read(f"{header}\nvylag\tvilág\nygen\tigen\n", "a.tsv", column="1")
    assert document.content == ("vylag", "ygen")


def test_other_sheets_and_columns_are_counted():
    table = [["text", "note"], ["az ur", "egy"]]
    document = read(workbook(hidden=["B"], A=table, B=table, C=[["más lap"]]), "a.xlsx")
    assert list(document.source.notes) == [
        "set aside: the hidden sheet 'B' (5 words, 15 characters)",
        "set aside: the sheet 'C' (2 words, 6 characters)",
        "set aside: the column 'note' (1 word, 3 characters)",
    ]


def test_loci_are_read_as_the_spreadsheet_shows_them():
    values = [
        time(3, 12),
        timedelta(hours=25, minutes=1),
        1.1,
        7,
        date(2020, 1, 12),
        2.9,
        2.1,
        2.11,
    ]
    data = workbook(
        formats={"A4": "0.00", "A5": "000", "A6": "mmm/dd"},
        A=[["locus", "text"], *([value, "az ur"] for value in values)],
    )
    expected = ["3:12", "25:01", "1.10", "007", "1.12", "2.9", "2.10", "2.11"]
    assert [locus for _, locus in rows(read(data, "a.xlsx"))] == expected


def test_text_that_a_spreadsheet_took_for_a_formula_is_read_as_typed():
    cells = [
        '<c r="A1" t="inlineStr"><is><t>word</t></is></c>',
        '<c r="A2" t="e"><f>-e</f><v>#NAME?</v></c>',
        '<c r="A3" t="str"><f>LOWER("AZ")</f><v>az</v></c>',
        '<c r="A4"><f>=fel</f><v/></c>',
    ]
    sheet = "".join(f'<row r="{number}">{cell}</row>' for number, cell in enumerate(cells, 1))
    assert read(with_sheet(sheet), "a.xlsx").content == ("-e", "az", "==fel")


def test_a_word_that_a_spreadsheet_has_destroyed_is_named():
    for data, name in [
        ("word\naz\n#NAME?\n", "a.csv"),
        (workbook(A=[["word"], ["az"], ["#NAME?"]]), "a.xlsx"),
    ]:
        with pytest.raises(InputError, match=r"line 3: .*#NAME\?"):
            read(data, name)


def test_a_far_off_cell_is_refused_before_it_fills_memory():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "az"
    saved = BytesIO()
    book.save(saved)
    with pytest.raises(LimitError, match="cells"):
        read(saved.getvalue(), "a.xlsx")


def with_sheet(cells, strings=""):
    parts, saved = ZipFile(BytesIO(workbook(A=[["az"]]))), BytesIO()
    changed = {
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{cells}</sheetData></worksheet>",
        "xl/sharedStrings.xml": f"<sst>{strings}</sst>",
    }
    with ZipFile(saved, "w") as archive:
        for name in {*parts.namelist(), *changed}:
            archive.writestr(name, changed.get(name) or parts.read(name))
    return saved.getvalue()


def test_a_large_rectangle_of_cells_without_addresses_is_refused():
    cell = "<c><v>1</v></c>"
    with pytest.raises(LimitError, match="cells"):
        read(with_sheet(f'<row>{cell * 31}</row><row r="1000000">{cell}</row>'), "a.xlsx")


def test_a_long_string_in_many_cells_is_refused():
    row, string = '<row><c t="s"><v>0</v></c></row>', f"<si><t>{'a' * 30_000}</t></si>"
    assert len(read(with_sheet(row * 2, string), "a.xlsx").content) == 2
    with pytest.raises(LimitError, match="cells hold"):
        read(with_sheet(row * 20_000, string), "a.xlsx")


PIECES = [*"\t\t\t\n\n\n,;\"' =1\0\f\x85", "az", "az ur", "ki-", "text", "original", "normalized"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join),
    st.sampled_from(["a.tsv", "a.csv", "a.txt"]),
    st.sampled_from([None, None, "2", "text"]),
)
def test_any_table_is_read_and_written_or_clearly_refused(data, name, column):
    document = None
    with suppress(InputError):
        document = read(data, name, column=column)
    if document:
        starts = [place.start for place in document.places]
        assert starts == sorted(starts)
        assert starts[0] == 0
        assert starts[-1] <= len(document.text)
        for format in COMPOSED:
            written(document, format)
