"""Word documents (ECMA-376): the paragraphs of the main text, with tracked changes accepted."""

import re
from collections.abc import Iterator

from normalizer.formats.archive import Archive, holds_folder
from normalizer.formats.document import Document
from normalizer.formats.safe_xml import Element, local_name, parse
from normalizer.formats.source import Source

_MAIN_PART = re.compile(r"word/document\d*\.xml")
_CHARACTERS = {"tab": "\t", "ptab": "\t", "cr": "\n", "noBreakHyphen": "-", "softHyphen": "\u00ad"}
_SKIPPED = {"pPr", "rPr", "del", "moveFrom", "Fallback", "rt"}
"""Properties, removed text, the second copy of a text box, and phonetic guides."""


def recognizes(source: Source) -> bool:
    return source.extension == ".docx" or holds_folder(source, "word/")


def read(source: Source) -> Document:
    archive = Archive(source)
    main = next(filter(_MAIN_PART.fullmatch, archive.names), "word/document.xml")
    text = "".join(_pieces(parse(source, archive.read(main)), []))
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\f\n", "\f")
    return Document(source, "docx", text)


def _pieces(parent: Element, text_boxes: list[Element]) -> Iterator[str]:
    """A text box is anchored anywhere in a paragraph, even inside a word, so it is read after."""
    for element in parent:
        name = local_name(element)
        if name == "t":
            yield element.text or ""
        elif name in _CHARACTERS:
            yield _CHARACTERS[name]
        elif name == "br":
            yield "\f" if "page" in element.attrib.values() else "\n"
        elif name == "sym":
            yield _symbol(element)
        elif name == "txbxContent":
            text_boxes.append(element)
        elif name == "p":
            anchored: list[Element] = []
            yield from _pieces(element, anchored)
            if element.find("{*}pPr/{*}rPr/{*}del") is None:
                yield "\n"
            for text_box in anchored:
                yield from _pieces(text_box, [])
        elif name not in _SKIPPED:
            yield from _pieces(element, text_boxes)


def _symbol(element: Element) -> str:
    code = next((str(value) for key, value in element.items() if str(key).endswith("char")), "")
    return chr(int(code, 16)) if re.fullmatch(r"(?i)(?!d[89a-f])[\da-f]{4}", code) else "\ufffd"
