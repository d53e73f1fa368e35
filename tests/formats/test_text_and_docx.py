"""Plain text in the encodings that people save, and Word documents."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pytest
from docx.enum.text import WD_BREAK

from normalizer.errors import InputError, LimitError
from normalizer.formats.source import MAX_FILE_BYTES, MAX_LINES, Source
from tests.formats.samples import loci, read, written

TEXT = "Az őrző tűz\nég, ki-\nrály.\n"


def word_file(body):
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
        archive.writestr("word/document.xml", f'<document xmlns="{namespace}">{body}</document>')
    return packed.getvalue()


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


def test_a_word_document_gives_its_paragraphs():
    document = docx.Document()
    paragraph = document.add_paragraph("az ki")
    paragraph.add_run("raly").bold = True
    paragraph.add_run("\tur-")
    document.add_paragraph("nak").add_run().add_break(WD_BREAK.PAGE)
    document.add_table(1, 1).cell(0, 0).text = "cella"
    saved = BytesIO()
    document.save(saved)
    assert written(read(saved.getvalue(), "upload"), "text") == b"AZ KIRALY\tURNAK\n\fCELLA\n"


def test_tracked_changes_are_accepted_and_text_boxes_read_once():
    box = "<txbxContent><p><r><t>margo</t></r></p></txbxContent>"
    body = (
        "<p><pPr><tabs><tab/></tabs></pPr><r><t>ki</t></r><del><r><delText>x</delText></r></del>"
        f"<r><Choice>{box}</Choice><Fallback>{box}</Fallback></r><ins><r><t>raly</t></r></ins></p>"
    )
    assert read(word_file(body), "a.docx").text == "kiraly\nmargo\n"


def test_limits():
    with pytest.raises(LimitError, match="unpacks"):
        read(word_file(" " * 2**25), "bomb.docx")
    with pytest.raises(LimitError, match="larger"):
        Source(bytes(MAX_FILE_BYTES + 1), "huge.txt")
    with pytest.raises(LimitError, match="lines"):
        read(b"\n" * (MAX_LINES + 1))
