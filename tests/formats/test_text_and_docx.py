"""Plain text in the encodings that people save, and Word documents."""

from io import BytesIO

import docx
import pytest
from docx.enum.section import WD_SECTION
from docx.enum.text import WD_BREAK

from normalizer.errors import InputError, LimitError
from normalizer.formats.source import MAX_FILE_BYTES, MAX_LINES, Source
from tests.formats.samples import loci, notes, read, word_file, written

TEXT = "Az őrző tűz\nég, ki-\nrály.\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("", "cp1250"), *(("\ufeff", e) for e in ("utf-8", "utf-16-le", "utf-16-be"))],
)
def test_encodings_and_line_ends_give_the_same_text(mark, encoding, line_end):
    assert read((mark + TEXT.replace("\n", line_end)).encode(encoding)).text == TEXT


@pytest.mark.parametrize(
    "text", ["", "ő", "o̗ uͤ ꝛ ſ ⁊ :| .|. ¶ " * 50, "<az> ur", "az\tur\n", "a\0b"]
)
def test_odd_text_is_still_text(text):
    document = read(text)
    assert (document.format, document.text) == ("text", text)


@pytest.mark.parametrize("damage", [b"\xf5", b"\x96", b"\xc5"])
@pytest.mark.parametrize(("before", "after"), [("ő ", ""), ("az\r\n" * 900, " o̗"), (TEXT, TEXT)])
def test_damaged_utf_8_is_refused_with_its_line(before, damage, after):
    with pytest.raises(InputError, match=f"line {before.count(chr(10)) + 1}: the byte"):
        read(before.encode() + damage + after.encode())


@pytest.mark.parametrize("text", ["é", "„Ő” mondá…” felé…”", "TŰ» É–Ú\u00a0ő"])
def test_windows_1250_is_read_even_where_it_looks_like_utf_8(text):
    document = read(text.encode("cp1250"))
    assert document.text == text
    assert "Windows-1250" in notes(document)


def test_the_encoding_can_be_given():
    assert read("für õ".encode("latin-1"), encoding="latin-1").text == "für õ"
    with pytest.raises(InputError, match="--encoding"):
        read("ő".encode("cp1250"), encoding="utf-8")
    with pytest.raises(InputError, match="unknown"):
        read("az", encoding="runes")


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (bytes(range(256)), "scan.txt"),
        (b"%PDF-1.7 az", "book.pdf"),
        (b"{\\rtf1 az}", "book.rtf"),
        (b"<?xml version='1.0'?><mets/>", "other.xml"),
        (b"not a zip", "book.docx"),
        (b"not a zip", "book.xlsx"),
        (word_file("<p/>")[:-30], "cut.docx"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused_by_name(data, name):
    with pytest.raises(InputError, match=name):
        read(data, name)


def test_lines_and_pages_are_loci():
    assert loci(read("az\n\nur")) == [("az", "l. 1"), ("ur", "l. 3")]
    assert loci(read("az\n\fur")) == [("az", "p. 1 l. 1"), ("ur", "p. 2 l. 1")]


def test_line_numbers_become_loci_and_stay_in_the_text_output():
    document = read("12/9 az zol-\n12/10 ga ment\n1494 ben\n\n13/1 el\n")
    assert loci(document)[1:] == [
        ("zol-\n      ga", "p. 12 l. 9"),
        ("ment", "p. 12 l. 10"),
        ("1494", "p. 12 l. 10"),
        ("ben", "p. 12 l. 10"),
        ("el", "p. 13 l. 1"),
    ]
    assert written(document, "text") == b"12/9 AZ ZOLGA\n12/10 MENT\n1494 BEN\n\n13/1 EL\n"


def test_every_fifth_line_may_be_numbered():
    lines = ["az ki-" if n == 9 else f"{n} raly" if n % 5 == 0 else "ur" for n in range(1, 12)]
    assert loci(read("\n".join(lines)))[-2:] == [("ki-\n   raly", "l. 9"), ("ur", "l. 11")]


@pytest.mark.parametrize(
    "text", ["1662. ment\n1663. jott\n", "12 forint\n40 denar\n", "1. az\nur\nment\n2. el\naz\n"]
)
def test_other_numbers_stay_text(text):
    assert read(text).text == text


def paragraphs(*texts):
    return "".join(f"<p><r><t>{text}</t></r></p>" for text in texts)


def test_a_word_documents_other_parts_are_flows_of_their_own():
    body = (
        '<p><r><t>az</t><footnoteReference id="2"/><t> ki-</t></r></p><p/>'
        f"<tbl><tr><tc>{paragraphs('egy ma-')}</tc><tc>{paragraphs('sik')}</tc></tr></tbl>"
        + paragraphs("raly")
    )
    data = word_file(
        body,
        footnotes=f'<footnote><p/></footnote><footnote id="2">{paragraphs("lab")}</footnote>',
        header1=paragraphs("fej"),
        comments=f"<comment>{paragraphs('nem jo')}</comment>",
    )
    document = read(data, "a.docx")
    assert [(word, locus) for word, locus in loci(document) if word not in ("az", "egy", "-")] == [
        ("ki-\nraly", "l. 1"),
        ("ma", "l. 1 (table cell)"),
        ("sik", "l. 2 (table cell)"),
        ("lab", "l. 1 (footnote)"),
        ("fej", "l. 1 (running head)"),
    ]
    assert notes(document) == "set aside: comments (2 words, 5 characters)"


def test_sections_and_styles_start_pages_and_strike_words_out():
    document = docx.Document()
    document.styles["Heading 1"].paragraph_format.page_break_before = True
    document.styles["Strong"].font.strike = True
    document.add_heading("egy")
    document.add_section(WD_SECTION.CONTINUOUS)
    paragraph = document.add_paragraph("az")
    paragraph.add_run(" rossz ").font.strike = True
    paragraph.add_run("is", "Strong")
    paragraph.add_run("ki-").font.strike = False
    document.add_section(WD_SECTION.ODD_PAGE)
    document.add_paragraph("raly ketto")
    document.add_paragraph("harom").paragraph_format.page_break_before = True
    document.add_heading("negy")
    saved = BytesIO()
    document.save(saved)
    result = read(saved.getvalue(), "a.docx")
    pages = [(word, locus.split()[1]) for word, locus in loci(result)]
    assert pages == list(
        zip(["egy", "az", "ki-\n\fraly", "ketto", "harom", "negy"], "111234", strict=True)
    )
    assert notes(result) == "set aside: struck-out text (2 words, 7 characters)"


def test_a_drop_capital_in_word_belongs_to_its_word():
    body = '<p><pPr><framePr dropCap="drop"/></pPr><r><t>K</t></r></p>' + paragraphs("ezdetben")
    assert read(word_file(body), "a.docx").text == "Kezdetben\n"


def test_a_word_document_gives_its_paragraphs():
    document = docx.Document()
    paragraph = document.add_paragraph("az ki")
    paragraph.add_run("raly").bold = True
    paragraph.add_run("\tur-")
    document.add_paragraph("nak").add_run().add_break(WD_BREAK.PAGE)
    document.add_table(1, 1).cell(0, 0).text = "cella"
    saved = BytesIO()
    document.save(saved)
    assert written(read(saved.getvalue(), "upload"), "text") == b"AZ KIRALY\tURNAK\n\n\n\fCELLA\n"


def test_tracked_changes_are_accepted_and_text_boxes_read_once():
    box = "<txbxContent><p><r><t>margo</t></r></p></txbxContent>"
    body = (
        "<p><pPr><tabs><tab/></tabs></pPr><r><t>ki</t></r><del><r><delText>x</delText></r></del>"
        f"<r><Choice>{box}</Choice><Fallback>{box}</Fallback></r><ins><r><t>raly</t></r></ins></p>"
    )
    assert read(word_file(body), "a.docx").text == "kiraly\n\nmargo\n"


def test_limits():
    with pytest.raises(LimitError, match="unpacks"):
        read(word_file(" " * 2**25), "bomb.docx")
    with pytest.raises(LimitError, match="larger"):
        Source(bytes(MAX_FILE_BYTES + 1), "huge.txt")
    with pytest.raises(LimitError, match="lines"):
        read(b"\n" * (MAX_LINES + 1))
