"""What a search for a word matches, and how a form passes from one occurrence to another."""

import unicodedata

from normalizer.text.case import apply_shape, shape

from .records import Word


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
