"""The rows that the TSV, CSV and XLSX writers share: one for each unit."""

from collections.abc import Iterator

from normalizer.formats.edition import Edition, other_forms, tag_cells
from normalizer.formats.tables import names
from normalizer.formats.tables.escaping import escape, on_one_line
from normalizer.formats.tables.work import ALTERNATIVE_SEPARATOR, PLACE_COLUMNS

CONFIDENCE_COLUMN = 3
_COLUMNS = ("locus", "original", "normalized", "confidence", "alternatives")
_DECISION_COLUMNS = ("status", "annotator", "note", "uncorrected")


def export_rows(edition: Edition) -> Iterator[tuple[list[str], bool]]:
    """The header and then each row, with whether it is doubtful. Cells are not yet escaped.

    A row of the input that has no text still gets a row, so that its other cells are kept.
    """
    document = edition.document
    own = _COLUMNS + names.TAGS * edition.is_tagged
    own += () if edition.decisions is None else _DECISION_COLUMNS
    keys = [names.key(name) for name in document.columns]
    carried = [index for index in document.other_columns if keys[index] != "locus"]
    header = [document.columns[index] + " (input)" * (keys[index] in own) for index in carried]
    labels = PLACE_COLUMNS * edition.spells_out_places
    yield [*own, *map(on_one_line, header), *labels], False

    for place, units in edition.by_place():
        locus = on_one_line(place.locus)
        cells = [on_one_line(place.cells[index]) for index in carried] if place.cells else []
        cells += map(on_one_line, (place.page, place.line)[: len(labels)])
        if any(place.cells) and not units:
            yield [locus, *[""] * (len(own) - 1), *cells], False
        for unit in units:
            row = [
                locus,
                on_one_line(unit.original),
                on_one_line(unit.normalized),
                edition.confidence(unit),
                on_one_line(ALTERNATIVE_SEPARATOR.join(other_forms(unit))),
            ]
            if edition.is_tagged:
                row += map(on_one_line, tag_cells(unit.words))
            if decision := edition.decision(unit):
                uncorrected = row[1] if decision.transcription else ""
                row[1] = on_one_line(decision.transcription) or row[1]
                row += map(on_one_line, (decision.status, decision.annotator, decision.note))
                row.append(uncorrected)
            elif edition.decisions is not None:
                row += [""] * len(_DECISION_COLUMNS)
            yield row + cells, unit.doubtful


def escaped_rows(edition: Edition) -> Iterator[list[str]]:
    """The rows for a text file, which a spreadsheet interprets as it opens it."""
    for row, _ in export_rows(edition):
        yield [cell if cell[:1].isalnum() else escape(cell) for cell in row]
