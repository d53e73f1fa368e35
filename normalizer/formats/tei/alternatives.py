"""Which side of a `<choice>` or an `<app>` is the text, and what the other sides are."""

from normalizer.formats.notes import CORRECTED, EXPANDED
from normalizer.formats.safe_xml import Element, all_text, local_name
from normalizer.formats.tei import elements

_SIDES = {"abbr": EXPANDED, "am": EXPANDED, "sic": CORRECTED, "reg": ""}


def chosen(alternatives: Element) -> Element | None:
    """An empty side of a `<choice>` was never filled in. An empty `<lem>` is an omission."""
    sides = [
        child for child in alternatives if (n := local_name(child)) and n not in elements.SKIPPED
    ]
    if local_name(alternatives) == "choice":
        sides = [side for side in sides if _has_content(side)] or sides
    by_name: dict[str, Element] = {}
    for side in sides:
        name = local_name(side)
        holds_lemma = name == "rdgGrp" and side.find(".//{*}lem") is not None
        by_name.setdefault("lem" if holds_lemma else name, side)
    preferred = (by_name[name] for name in elements.PREFERRED if name in by_name)
    return next(preferred, sides[0] if sides else None)


def rejected_as(side: Element) -> str:
    """What a note calls a side that is not read; nothing if it comes back as a form."""
    name, parent = local_name(side), side.getparent()
    if local_name(parent) != "choice":
        return elements.SKIPPED.get(name, elements.APPARATUS)
    if name == "corr" and parent.find("{*}reg[@type]") is not None:
        return ""
    return _SIDES.get(name, "other sides of a choice")


def is_replaced(mark: Element) -> bool:
    """Whether an `<am>` stands beside the letters that the editor has put in its place."""
    if next(mark.iterancestors("{*}expan"), None) is not None:
        return True
    before, after = mark.getprevious(), mark.getnext()
    return (after is not None and local_name(after) == "ex" and not mark.tail) or (
        before is not None and local_name(before) == "ex" and not before.tail
    )


def _has_content(side: Element) -> bool:
    if not len(side):
        return bool(side.text and not side.text.isspace())
    return bool(all_text(side).strip()) or next(side.iter("{*}g", "{*}gap"), None) is not None
