"""JSON Lines: one object for each unit, the same as in the HTTP API.

Where offsets alone cannot find the unit in its source, `locus` is added; `columns` carries a
table's other cells, and `decision` what an annotator did.
"""

from itertools import islice
from typing import BinaryIO

from msgspec.json import Encoder

from normalizer.formats.edition import Edition

EXTENSIONS = (".jsonl",)
MEDIA_TYPE = "application/jsonl"
SHOWS_CANDIDATES = True


def write(edition: Edition, stream: BinaryIO) -> None:
    encoder = Encoder()
    document = edition.document
    if document.format in ("text", "tokens") and not document.loci and edition.decisions is None:
        units = iter(edition.units)
        while batch := list(islice(units, 500)):
            stream.write(encoder.encode_lines(batch))
        return

    def members(**values: object) -> bytes:
        return b"," + encoder.encode(values)[1:-1]

    for place, here in edition.by_place():
        shared = members(locus=place.locus)
        if place.cells and document.other_columns:
            cells = {document.columns[i]: place.cells[i] for i in document.other_columns}
            shared += members(columns=cells)
        for unit in here:
            decision = edition.decision(unit)
            own = members(decision=decision) if decision else b""
            stream.write(b"%b%b%b}\n" % (encoder.encode(unit)[:-1], shared, own))
