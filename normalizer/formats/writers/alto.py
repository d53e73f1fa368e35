"""The user's ALTO file or archive, with an `ALTERNATIVE` in each `String`."""

from typing import BinaryIO, cast

from normalizer.formats.edition import Edition
from normalizer.formats.pages.alternatives import Alternatives, new_child, serialized, write_files
from normalizer.formats.pages.files import Pages
from normalizer.formats.readers.alto import NORMALIZED

EXTENSIONS = (".alto.xml", ".alto", ".alto.zip")
MEDIA_TYPE = "application/xml"
SHOWS_CANDIDATES = False


def write(edition: Edition, stream: BinaryIO) -> None:
    pages = cast(Pages, edition.document.markup)
    for file in pages.files:
        for earlier in file.root.findall(f".//{{*}}ALTERNATIVE[@PURPOSE='{NORMALIZED}']"):
            earlier.getparent().remove(earlier)
    alternatives = Alternatives(edition)
    for line in pages.lines:
        for string, alternative in alternatives.of_words(line, line.words):
            added = new_child(string, "ALTERNATIVE", ("Shape", "ALTERNATIVE"), PURPOSE=NORMALIZED)
            added.text = alternative.text
    contents = {file.member: serialized(file.root) for file in pages.files}
    write_files(edition.document.source, contents, stream)
