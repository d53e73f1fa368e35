"""The properties of a Word document's paragraphs and runs, which may come from their styles."""

from functools import cache

from normalizer.formats.safe_xml import Element

_OFF = ("0", "false", "off")
_DEEPEST_INHERITANCE = 50


def attribute(element: Element | None, name: str) -> str:
    """In whichever namespace the file uses; empty if the element or the attribute is missing."""
    items = () if element is None else element.items()
    return next((str(value) for key, value in items if str(key).rpartition("}")[2] == name), "")


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = () if root is None else root.iterchildren("{*}style")
        self._by_name = {attribute(style, "styleId"): style for style in styles}
        self._inherited = cache(self._of_style)

    def is_on(self, switch: str, properties: Element | None, *styles: str) -> bool:
        """Direct formatting decides, and else the first of the styles that says anything."""
        values = (_own(switch, properties), *(self._inherited(switch, name) for name in styles))
        return next((value for value in values if value is not None), False)

    def is_struck(self, run: Element, paragraph_style: str) -> bool:
        properties = run.find("{*}rPr")
        style = attribute(None if properties is None else properties.find("{*}rStyle"), "val")
        switches = ("strike", "dstrike")
        return any(self.is_on(switch, properties, style, paragraph_style) for switch in switches)

    def _of_style(self, switch: str, name: str) -> bool | None:
        for _ in range(_DEEPEST_INHERITANCE):
            if not name or (style := self._by_name.get(name)) is None:
                break
            for properties in style.iterchildren("{*}pPr", "{*}rPr"):
                if (value := _own(switch, properties)) is not None:
                    return value
            name = attribute(style.find("{*}basedOn"), "val")
        return None


def _own(switch: str, properties: Element | None) -> bool | None:
    element = None if properties is None else properties.find("{*}" + switch)
    return None if element is None else attribute(element, "val") not in _OFF
