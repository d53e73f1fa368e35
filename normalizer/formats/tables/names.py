"""The column names that have a meaning, in lower case."""

import unicodedata

TOKEN = frozenset({"form", "token", "word"})
TEXT = TOKEN | {"original", "text", "betűhű"}
TEXT_SYNONYMS = frozenset(
    {"orig", "old", "historical", "transcription", "eredeti", "szöveg", "szó", "szóalak"} | {"régi"}
)
"""Name the text column only when nothing in `TEXT` does."""
NORMALIZED = frozenset(
    {"normalized", "normalised", "normalization", "normalisation", "norm", "reg", "modern", "new"}
    | {"gold", "normalizált", "normalizálás", "mai", "új"}
)
WORKED_ORIGINAL = frozenset({"original", "orig", "betűhű", "eredeti"})
WORKED_NORMALIZED = frozenset({"normalized", "normalised", "norm", "reg", "normalizált"})
"""A table with a column of each of these holds someone's work, not a text to be normalized."""
VERSE = frozenset({"text", "szöveg"})
LOCUS = (
    *("locus", "lókusz", "book", "könyv", "chapter", "fejezet", "folio", "fólió", "levél"),
    *("page", "lap", "oldal", "verse", "vers", "line", "sor"),
)
"""From the largest part of a book to the smallest."""
NOTES = frozenset({"note", "notes", "comment", "comments", "remark", "megjegyzés", "jegyzet"})
TAGS = ("lemma", "upos", "feats")
WEIGHT = frozenset({"weight", "súly"})
KNOWN = TEXT.union(TEXT_SYNONYMS, NORMALIZED, LOCUS, NOTES, WEIGHT)


def key(name: str) -> str:
    """A header cell as it is compared."""
    return unicodedata.normalize("NFC", name).strip().casefold()
