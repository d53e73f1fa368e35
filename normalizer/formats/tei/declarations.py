"""What a TEI file says once, and that decides how its elements are read everywhere."""

import re

from normalizer.formats.safe_xml import Element, all_text, local_name
from normalizer.formats.tei import elements

XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_DECLARED = ("descendant-or-self::*/@xml:lang", "descendant-or-self::*/@lang")
_CODE_POINTS = re.compile(r"(?:U\+(?!D[89A-F])[\dA-F]{4,5}\s*)+", re.I)
_PRIVATE_USE = re.compile("[\ue000-\uf8ff]")


def language(element: Element) -> str:
    """`xml:lang`, or the `lang` of P4."""
    tag = element.get(_LANG) or element.get("lang")
    return tag.partition("-")[0].lower() if tag else ""


def identifier(element: Element) -> str:
    return str(element.get(XML_ID) or element.get("id", ""))


def edition_of(milestone: Element) -> str:
    return str(milestone.get("ed") or milestone.get("edRef", ""))


class Declarations:
    def __init__(self, root: Element) -> None:
        self._root = root
        self.native_languages = _native_languages(root)
        self.glyphs = {identifier(g): _mapping(g) for g in root.iter("{*}glyph", "{*}char")}
        methods = {each.get("method") for each in root.iter("{*}variantEncoding")}
        self._apparatus_is_apart = bool(methods) and "parallel-segmentation" not in methods
        self._editions: dict[str, str] = {}
        self.deleted_spans = _deleted_spans(root)

    def is_detached(self, app: Element) -> bool:
        """Whether an `<app>` only points at text that stands elsewhere."""
        is_located = "loc" in app.attrib and app.find(".//{*}lem") is None
        return self._apparatus_is_apart or is_located or "from" in app.attrib

    def is_own(self, milestone: Element) -> bool:
        """Of several editions' breaks, those that name none are the source's, else the first."""
        if milestone.tag not in self._editions:
            named = [edition_of(each) for each in self._root.iter(milestone.tag)]
            self._editions[milestone.tag] = named[0] if all(named) else ""
        return edition_of(milestone) == self._editions[milestone.tag]


def _native_languages(root: Element) -> frozenset[str]:
    """Hungarian if the document declares it anywhere; otherwise that of the text as a whole."""
    texts = root.iter("{*}text")
    tags = (tag for text in texts for path in _DECLARED for tag in text.xpath(path))
    declared = {language(root), *(str(tag).partition("-")[0].lower() for tag in tags)}
    if declared & elements.HUNGARIAN:
        return elements.HUNGARIAN
    return frozenset(map(language, [root, *root.iter("{*}text", "{*}body")]))


def _mapping(glyph: Element) -> str:
    """Of several, one without private-use letters, and of those the standard one."""
    ranked = []
    for order, mapping in enumerate(glyph.iterchildren("{*}mapping")):
        text = " ".join(all_text(mapping).split())
        if _CODE_POINTS.fullmatch(text):
            text = "".join(chr(int(code, 16)) for code in re.findall(r"\+(\w+?)(?=U\+|\s|$)", text))
        if text.strip():
            is_standard = mapping.get("type", "").lower().startswith("standard")
            ranked.append((bool(_PRIVATE_USE.search(text)), not is_standard, order, text))
    return min(ranked)[-1] if ranked else ""


def _deleted_spans(root: Element) -> dict[Element, Element]:
    """Each `<delSpan>` with the element that ends it. One that nothing ends deletes nothing."""
    spans: dict[Element, Element] = {}
    waiting: dict[str, list[Element]] = {}
    for element in root.iter("{*}*") if root.find(".//{*}delSpan") is not None else ():
        spans.update(dict.fromkeys(waiting.pop(identifier(element), ()), element))
        target = (element.get("spanTo") or element.get("to", "")).lstrip("#")
        if target and local_name(element) == "delSpan":
            waiting.setdefault(target, []).append(element)
    return spans
