"""Tab-separated rows. No cell is quoted, so splitting at tabs and line ends reads them."""

from typing import BinaryIO

from normalizer.formats.edition import Edition, write_strings
from normalizer.formats.tables.export import escaped_rows

EXTENSIONS = (".tsv",)
MEDIA_TYPE = "text/tab-separated-values; charset=utf-8"
SHOWS_CANDIDATES = True


def write(edition: Edition, stream: BinaryIO) -> None:
    stream.write("\ufeff".encode())  # Without it, Excel reads the file in a legacy code page.
    write_strings(("\t".join(row) + "\n" for row in escaped_rows(edition)), stream)
