"""What each TEI element means for the text, after the content models of TEI P5.

An element that is listed nowhere here is a block: no word runs into it or out of it.
"""


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


INLINE = _names(
    """abbr add addName am app bloc c choice cl corr country damage date del distinct district emph
    ex expan foreign forename genName geogFeat geogName gloss g hi m measure mentioned mod name
    nameLink num objectName offset orgName orig origDate origPlace pc persName phr placeName q quote
    ref reg region restore retrace rhyme roleName rs s said secl seg settlement sic soCalled subst
    supplied surname term time title unclear unit w extension"""
)
"""A word may run across these, and `<orig>` may contain them. `extension` stands for any element of
another namespace."""

WHOLE_WORDS = _names("w s cl phr")
"""The inline elements that start and end with a word, even if no space is written there."""

READINGS = _names("lem rdg rdgGrp")
"""As transparent as inline elements, but they cannot leave their `<app>`."""

APPARATUS = "the apparatus"
_SET_ASIDE = {
    "": "teiHeader facsimile fsdDecl binaryObject xenoData math svg",
    "notes": "note noteGrp",
    "running heads and catchwords": "fw",
    "text marked as surplus": "surplus",
    APPARATUS: "listApp witDetail wit listWit",
    "bibliographies and lists of names": """bibl biblStruct biblFull listBibl listPerson listPlace
        listOrg listEvent listNym listObject listRelation msDesc""",
    "the editor's descriptions": """standOff metamark figDesc desc formula code egXML idno ident
        locus interp interpGrp span spanGrp link linkGrp join joinGrp alt altGrp fs fLib fvLib index
        certainty precision respons anchor ptr graphic media handShift addSpan delSpan damageSpan
        caesura substJoin redo undo listTranspose notatedMusic depth dim height width geo tag val
        oRef pRef postBox postCode series measureGrp""",
}
SKIPPED = {name: what for what, names in _SET_ASIDE.items() for name in names.split()}
"""Not the manuscript's running text, with what a note calls it; metadata needs no note. A word
continues after them."""

MILESTONES = _names("lb cb pb gb milestone")

LINES = _names("l line item castItem cell")
"""Blocks that take a line, where others are set off by a blank one."""

WITHOUT_TEXT = _names("choice subst app rdgGrp")
"""Whitespace directly inside these only lays out the XML."""

WITHOUT_CHOICE = WITHOUT_TEXT | _names("am c ex g m pc extension")
"""`<choice>` goes around these, not into them."""

WITHOUT_PHRASES = _names(
    """address argument back body castGroup castList cit div div1 div2 div3 div4 div5 div6 div7
    docTitle entry epigraph epilogue figure floatingText front group hom lg list location
    performance postscript prologue set sourceDoc sp spGrp surface surfaceGrp table text
    titlePage"""
)
"""These may hold a `<q>`, an `<app>` or a `<gap>`, but no `<choice>`."""

PREFERRED = ("orig", "lem", "corr", "expan", "ex")
"""Of the alternatives in a `<choice>` or an `<app>`, the one to read; otherwise the first."""

WITHIN_WORD = _names("worddiv inword nobreak nonbreaking hyphen hyphenated hyphenation")
"""Values of a milestone's `type`, in lower case, that older files have for `break="no"`."""

HUNGARIAN = _names("hu hun ohu hungarian magyar")

NAMES = frozenset(
    {"name", "persName", "forename", "surname", "addName", "placeName", "geogName", "settlement"}
    | {"region", "country", "district", "speaker"}
)
"""Their words are names, or stand beside one."""
