"""What each TEI element means for the text, after the content models of TEI P5.

An element that is listed nowhere here is a block: no word runs into it or out of it.
"""


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


INLINE = _names(
    """abbr add addName app bloc c choice cl corr country damage date distinct district emph ex
    expan foreign forename genName geogFeat geogName gloss g hi m measure mentioned mod name
    nameLink num objectName offset orgName orig pc persName phr placeName q quote ref reg region
    restore retrace rhyme roleName rs s said secl seg settlement sic soCalled subst supplied
    surname term time title unclear unit w"""
)
"""A word may run across these, and `<orig>` may contain them."""

WHOLE_WORDS = _names("w s cl phr")
"""The inline elements that start and end with a word, even if no space is written there."""

READINGS = _names("lem rdg rdgGrp")
"""As transparent as inline elements, but they cannot leave their `<app>`."""

SKIPPED = _names(
    """teiHeader standOff facsimile fsdDecl note noteGrp fw del surplus am metamark figDesc desc
    formula code egXML binaryObject idno ident locus interp interpGrp span spanGrp link linkGrp
    join joinGrp alt altGrp fs fLib fvLib index certainty precision respons witDetail wit listWit
    msDesc anchor ptr graphic media handShift addSpan delSpan damageSpan caesura substJoin redo
    undo listTranspose notatedMusic depth dim height width geo tag val oRef pRef postBox postCode
    series measureGrp xenoData"""
)
"""Not the manuscript's running text. A word continues after them."""

MILESTONES = _names("lb cb pb gb milestone")

LINES = _names("l line item castItem cell")
"""Blocks that take a line, where others are set off by a blank one."""

WITHOUT_TEXT = _names("choice subst app rdgGrp")
"""Whitespace directly inside these only lays out the XML."""

WITHOUT_CHOICE = WITHOUT_TEXT | _names("c ex g m msName")
"""`<choice>` goes around these, not into them."""

PREFERRED = ("orig", "lem", "corr", "expan", "ex")
"""Of the alternatives in a `<choice>` or an `<app>`, the one to read; otherwise the first."""

HUNGARIAN = _names("hu hun ohu")
