"""The column names that have a meaning, in lower case."""

import unicodedata

TOKEN = frozenset({"form", "token", "word"})
TEXT = TOKEN | {"original", "text", "betűhű"}
TEXT_SYNONYMS = frozenset(
    {"orig", "old", "historical", "transcription", "eredeti", "szöveg", "szó", "szóalak"}
)
"""Name the text column only when nothing in `TEXT` does."""
NORMALIZED = frozenset(
    {"normalized", "normalised", "normalization", "normalisation", "norm", "reg", "modern", "new"}
    | {"gold", "normalizált", "normalizálás", "mai"}
)
LOCUS = frozenset(
    {"locus", "book", "chapter", "verse", "folio", "page", "line"}
    | {"lókusz", "könyv", "fejezet", "vers", "fólió", "levél", "lap", "oldal", "sor"}
)
KNOWN = TEXT | TEXT_SYNONYMS | NORMALIZED | LOCUS | {"weight", "súly"}


def key(name: str) -> str:
    """A header cell as it is compared."""
    return unicodedata.normalize("NFC", name).strip().casefold()
