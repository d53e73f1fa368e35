"""TEI P5."""

from normalizer.formats.document import Document
from normalizer.formats.safe_xml import parse_source, root_name
from normalizer.formats.source import Source
lazy from normalizer.formats.tei.reading import read_tree

_ROOTS = ("TEI", "teiCorpus", "TEI.2")


def recognizes(source: Source) -> bool:
    return root_name(source.data) in _ROOTS


def read(source: Source) -> Document:
    return read_tree(source, parse_source(source, *_ROOTS))
