"""Comma-separated rows (RFC 4180)."""

import csv
from io import StringIO
from itertools import islice
from typing import BinaryIO

from normalizer.formats.edition import Edition
from normalizer.formats.tables.export import escaped_rows

EXTENSIONS = (".csv",)
MEDIA_TYPE = "text/csv; charset=utf-8"
SHOWS_CANDIDATES = True


def write(edition: Edition, stream: BinaryIO) -> None:
    stream.write("\ufeff".encode())  # Without it, Excel reads the file in a legacy code page.
    rows = escaped_rows(edition)
    while batch := list(islice(rows, 2000)):
        lines = StringIO()
        csv.writer(lines).writerows(batch)
        stream.write(lines.getvalue().encode())
