"""The kinds of region on a page, under the names that the formats and their tools give them."""

import re

MAIN, HEADING, DROP_CAPITAL = "", "heading", "drop capital"
"""The kinds that make up the main text. Each other kind is a flow of its own."""
MARGINALIA, RUNNING_HEAD, FOOTER, FOOTNOTE = "marginalia", "running head", "footer", "footnote"
TABLE_CELL = "table cell"

CONTINUED = (MARGINALIA, FOOTNOTE)
"""The flows in which a broken word goes on in the next region. A catchword's does not."""

# PAGE's region types, Transkribus's structure tags, SegmOnto's zones and lines, ALTO's margins.
# The first pattern that matches counts.
_KINDS = {
    DROP_CAPITAL: "dropcap|initial",
    RUNNING_HEAD: "header|runningtitle|runninghead|topmargin",
    FOOTER: "footer|bottommargin",
    FOOTNOTE: "footnote|endnote",
    MARGINALIA: "margin|commentary|sidenote",
    "catchword": "catchword|custos",
    "signature": "signature|quiremark",
    "page number": "pagenum|numbering|foliation",
    "caption": "caption",
    "interlinear": "interlinear",
    "stamp": "stamp|seal|digitizationartefact",
    TABLE_CELL: "^table(?!ofcontent)",
    HEADING: "heading",
}


def kind_of(label: str) -> str:
    """A label that we do not know names a part of the main text."""
    if not label:
        return MAIN
    letters = re.sub(r"[^a-z]", "", label.lower())
    return next((kind for kind, pattern in _KINDS.items() if re.search(pattern, letters)), MAIN)
