"""Parsing XML from strangers: no external entities, no network, bounded depth and size."""

import re
from dataclasses import replace

lazy from lxml import etree

from normalizer.formats.source import Source

type Element = etree._Element

MAX_XML_TAGS = 12_000_000
"""The most start and end tags in an XML file."""

MAX_XML_DEPTH = 256
"""The deepest nesting of XML elements. The parser, libxml2, enforces it."""

_ROOT = re.compile(
    rb"[\xef\xbb\xbf\xff\xfe]*+(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)*+"
    rb"<(?:[\w.-]++:)?([\w.-]++)",
    re.DOTALL,
)
_OTHER_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding=["'](?!utf|\w*-?1250)([\w.-]+)""", re.I)
_DECLARATION = re.compile(r"\A(\s*)<\?xml\s[^>]*>")
_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def root_name(data: bytes) -> str:
    """The local name of what would be the root element, without parsing; else empty."""
    root = _ROOT.match(data[: 2**18].replace(b"\0", b""))  # UTF-16 has a NUL per letter.
    return root[1].decode() if root else ""


def parse_source(source: Source, *roots: str) -> Element:
    """The root element, which must have one of the given names."""
    # Editors change a file's encoding and leave its declaration, so one that names an encoding
    # which we recognize anyway is not believed.
    declared = None if source.encoding else _OTHER_ENCODING.match(source.data)
    text = replace(source, encoding=declared[1].decode()).text if declared else source.text
    root = parse(source, _DECLARATION.sub(r"\1", text).encode())
    if local_name(root) not in roots:
        raise source.error(f"its root element is <{local_name(root)}>, not <{roots[0]}>")
    return root


def parse(source: Source, data: bytes) -> Element:
    if data.count(b"<") > MAX_XML_TAGS:
        raise source.too_large(f"has more than {MAX_XML_TAGS:,} XML tags")
    parser = etree.XMLParser(
        resolve_entities="internal", no_network=True, load_dtd=False, collect_ids=False
    )
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise source.error(_explain(error.msg), error.lineno, code="file.xml") from None


def local_name(element: Element) -> str:
    """Empty for a comment or a processing instruction."""
    tag = element.tag  # lxml builds the string anew each time.
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def all_text(element: Element) -> str:
    """The text of an element and its descendants, without comments."""
    return str(etree.tostring(element, method="text", encoding="unicode", with_tail=False))


def escape_text(text: str) -> str:
    """For the content of an XML or HTML element. Characters that XML cannot hold become U+FFFD."""
    if text.isalpha():
        return text
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return legal_text(text)


def legal_text(text: str) -> str:
    return _ILLEGAL.sub("\ufffd", text)


def escape_attribute(text: str) -> str:
    """For a value in double quotation marks."""
    return escape_text(" ".join(text.split())).replace('"', "&quot;")


def _explain(message: str) -> str:
    if "depth" in message.lower():
        return f"elements or entities are nested deeper than the limit of {MAX_XML_DEPTH}"
    if "amplification" in message or "loop" in message:
        return "its entities expand past the limit; write the text out"
    if "XML_PARSE_HUGE" in message:
        return "one piece of text is past the limit of 10 MB; divide it into paragraphs"
    if "not defined" in message and "Entity" in message:
        return f"{message}; external entities and DTDs are not read, so write the text itself"
    return f"is not well-formed XML: {message}"
