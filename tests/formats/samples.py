"""Documents and units for testing formats without a model."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl

from normalizer.formats import readers, writers
from normalizer.formats.source import Source
from normalizer.results import Candidate, Unit
from normalizer.text.tokens import tokenize, tokenize_units

COMPOSED = [name for name in writers.NAMES if name not in writers.IN_PLACE]
"""The output formats that any input can be written in."""


def formats_for(document):
    return [*COMPOSED, *{document.format}.intersection(writers.IN_PLACE)]


def zipped(parts):
    saved = BytesIO()
    with ZipFile(saved, "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return saved.getvalue()


def workbook(hidden=(), formats=None, **sheets):
    """`formats` has number formats for cells of the first sheet."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    for address, code in (formats or {}).items():
        book.worksheets[0][address].number_format = code
    saved = BytesIO()
    book.save(saved)
    return saved.getvalue()


def word_file(body, **parts):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return zipped(
        {
            f"word/{name}.xml": f'<part xmlns="{namespace}">{content}</part>'
            for name, content in ({"document": body} | parts).items()
        }
    )


def page(content, name="12r", version="2019"):
    return (
        f'<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/{version}-07-15">'
        f'<Page imageFilename="scans/{name}.jpg">{content}</Page></PcGts>'
    )


def equiv(text, attributes=""):
    return f"<TextEquiv {attributes}><Unicode>{text}</Unicode></TextEquiv>"


def notes(document):
    return "\n".join(document.source.notes)


def read(data, name="sample.txt", format=None, **options):
    data = data.encode() if isinstance(data, str) else data
    return readers.read(Source(data, name, **options), format)


def shouted_units(content):
    """Each word is "normalized" to capitals, and is doubtful if it has a `y`."""
    running = isinstance(content, str)
    text = content if running else "\n".join(content)
    units = []
    for token in tokenize(content) if running else tokenize_units(content):
        original = text[token.start : token.end]
        forms = [token.readings[0].upper(), token.readings[0]] if token.readings else [original]
        doubtful = "y" in original
        confidence = 0.5 if doubtful else 0.9
        candidates = tuple(Candidate(form, confidence, 0.0, 0.0) for form in forms)
        span = token.start, token.end
        units.append(
            Unit(original, forms[0], confidence, candidates, *span, token.kind, False, doubtful)
        )
    return units


def written(document, format, units=None, decisions=None):
    stream = BytesIO()
    writers.write(
        document, iter(units or shouted_units(document.content)), format, stream, decisions
    )
    return stream.getvalue()


def loci(document):
    """Each unit as it is written, with its locus."""
    units = shouted_units(document.content)
    return [(unit.original, document.place_at(unit.start).locus) for unit in units]


def tei(body, header=""):
    return (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:lang="hu"><teiHeader><fileDesc><titleStmt>'
        f"<title>Proba{header}</title></titleStmt><publicationStmt><p>None</p></publicationStmt>"
        "<sourceDesc><p>Composed</p></sourceDesc></fileDesc></teiHeader>"
        f"<text><body>{body}</body></text></TEI>"
    )
