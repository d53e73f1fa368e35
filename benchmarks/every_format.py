"""The same lines of text in each input format."""

import csv
from collections.abc import Callable
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import docx
import openpyxl

_COORDS = '<Coords points="456,640 1340,648 1340,595 1271,584 456,588"/>'
_BOX = 'HEIGHT="55" WIDTH="113" VPOS="57" HPOS="17"'


def save_in_every_format(lines: list[str], folder: Path) -> dict[str, Path]:
    """The files, by the name of their format."""
    makers: dict[str, Callable[[list[str], Path], object]] = {
        "text.txt": lambda lines, path: path.write_text("\n".join(lines), encoding="utf-8"),
        "docx.docx": _docx,
        "tsv.tsv": _tsv,
        "csv.csv": _csv,
        "xlsx.xlsx": _xlsx,
        "tei.xml": _tei,
        "page.xml": _page,
        "alto.xml": _alto,
        "conllu.conllu": _conllu,
    }
    for name, make in makers.items():
        make(lines, folder / name)
    return {Path(name).stem: folder / name for name in makers}


def _docx(lines: list[str], path: Path) -> None:
    document = docx.Document()
    for line in lines:
        document.add_paragraph(line)
    document.save(str(path))


def _tsv(lines: list[str], path: Path) -> None:
    rows = (f"{number}\t{line}\n" for number, line in enumerate(lines))
    path.write_text("".join(rows), encoding="utf-8")


def _csv(lines: list[str], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(enumerate(lines))


def _xlsx(lines: list[str], path: Path) -> None:
    book = openpyxl.Workbook()
    for row in enumerate(lines):
        book.active.append(row)
    book.save(path)


def _conllu(lines: list[str], path: Path) -> None:
    sentences = (
        "".join(f"{number}\t{word}" + "\t_" * 8 + "\n" for number, word in enumerate(words, 1))
        for words in map(str.split, lines)
    )
    path.write_text("\n".join(sentences), encoding="utf-8")


def _tei(lines: list[str], path: Path) -> None:
    body = "".join(f"<lb/>{escape(line)}\n" for line in lines)
    xml = f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body><p>{body}</p></body></text></TEI>'
    path.write_text(xml, encoding="utf-8")


def _page(lines: list[str], path: Path) -> None:
    def element(name: str, text: str, parts: str = "") -> str:
        own = f"<TextEquiv><Unicode>{escape(text)}</Unicode></TextEquiv>"
        return f"<{name}>{_COORDS}{parts}{own}</{name}>\n"

    body = "".join(
        element("TextLine", line, "".join(element("Word", word) for word in line.split()))
        for line in lines
    )
    xml = f"<PcGts><Page><TextRegion>{body}</TextRegion></Page></PcGts>"
    path.write_text(xml, encoding="utf-8")


def _alto(lines: list[str], path: Path) -> None:
    def strings(line: str) -> str:
        return "<SP/>".join(f"<String CONTENT={quoteattr(word)} {_BOX}/>" for word in line.split())

    body = "".join(f"<TextLine {_BOX}>{strings(line)}</TextLine>\n" for line in lines)
    xml = f"<alto><Layout><Page><TextBlock>{body}</TextBlock></Page></Layout></alto>"
    path.write_text(xml, encoding="utf-8")
