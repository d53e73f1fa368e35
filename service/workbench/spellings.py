"""When two written words count as the same, and what a search for one matches."""

import unicodedata
from functools import lru_cache

from normalizer.text.case import apply_shape, shape
from normalizer.text.marks import strip_marks

from .records import Word

_LONGEST_CACHED = 100


def spelling_of(original: str) -> str:
    """The scribe's letters, whatever the case, the line breaks and the Unicode form."""
    return _spelling(original) if len(original) <= _LONGEST_CACHED else original.lower()


@lru_cache(maxsize=2**15)
def _spelling(original: str) -> str:
    return search_term(strip_marks(original) or original)


def search_term(text: str) -> str:
    return unicodedata.normalize("NFC", text.lower())


def search_key(text: str) -> str:
    """The text with and without its marks: `varos` finds `város` and `varoſ`, but `ſ` only `ſ`."""
    exact = search_term(text)
    if exact.isascii():
        return exact
    decomposed = unicodedata.normalize("NFKD", exact)
    return f"{exact}\n{''.join(sign for sign in decomposed if not unicodedata.combining(sign))}"


def fit_capitals(form: str, chosen: Word, other: Word) -> str:
    """The form that was given to `chosen`, as another occurrence of its spelling takes it."""
    from_shape, to_shape = shape(chosen.original), shape(other.original)
    if from_shape == to_shape:
        return form
    if from_shape != "lower":
        # Only the other's suggestion can tell a name's capital from that of a sentence.
        is_name = to_shape == "lower" and shape(other.normalized) != "lower"
        form = apply_shape(form.lower(), "capital" if is_name else "lower")
    return apply_shape(form, to_shape)
