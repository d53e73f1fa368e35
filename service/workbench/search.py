"""What a search asks for, and the SQL that finds it by way of the vocabulary."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from normalizer.text.keys import spelling_of

from ..messages import LARGEST_INTEGER
from .actions import MAX_FORM_LENGTH
from .edits import ACCEPTABLE
from .keys import plain_key, search_term
from .records import Status
from .words import UNDECIDED

MAX_LISTED = 500
"""Occurrences, spellings, queue items or steps in one answer."""

_STATES = {"doubtful": f"doubtful AND {UNDECIDED}", "flagged": "note IS NOT NULL"}
_LAYERS = {
    "original": ("original_key", "spelling || char(10) || uploaded"),
    "normalized": ("form_key", "form"),
    "lemma": ("lemma_key", "' ' || lemma || ' '"),
}
"""The key without marks that finds an entry, and the text that it is then checked against."""
_SHORTEST_INDEXED = 3


class Search(BaseModel):
    """A word is found if it meets every condition given."""

    model_config = ConfigDict(extra="forbid")

    q: str | None = Field(
        None,
        max_length=MAX_FORM_LENGTH,
        description="Part of a word, parts of consecutive words, a whole lemma or part of a note, "
        "in any case. A letter without an accent finds accented ones too.",
    )
    layer: Literal["both", "original", "normalized", "lemma", "note"] = Field(
        "both", description="Where `q` looks; `both` is the original and the normalized layer."
    )
    spelling: str | None = Field(
        None, max_length=MAX_FORM_LENGTH, description="A whole written word: the concordance."
    )
    form: str | None = Field(
        None, max_length=MAX_FORM_LENGTH, description="A whole normalized form, in any case."
    )
    state: Status | Literal["doubtful", "flagged"] | None = None
    acceptable_at: float | None = Field(
        None, ge=0, le=1, description="The words that `accept` would take at this confidence."
    )
    after: int = Field(-1, ge=-1, le=LARGEST_INTEGER, description="List from after this `start`.")
    after_document: int = Field(
        0, ge=0, le=LARGEST_INTEGER, description="In a collection, the document of `after`."
    )
    wait: bool = Field(
        False, description="If a collection's answer is `pending`, first renew more suggestions."
    )
    limit: int = Field(50, ge=0, le=MAX_LISTED)


class Query:
    """`entries` selects the ids of the entries that may match, unless any may. The conditions
    `on_words` must hold too. Both take `values`."""

    def __init__(self, search: Search) -> None:
        self.values: dict[str, Any] = {}
        self.on_words: list[str] = []
        self._on_entries: list[str] = []
        terms = search_term(search.q or "").split()
        if search.spelling is not None:
            self._on_entries.append(f"spelling = {self._value(spelling_of(search.spelling))}")
        if search.form is not None:
            key, form = self._value(plain_key(search.form)), self._value(search_term(search.form))
            self._on_entries.append(f"form_key = {key} AND form = {form}")
        if search.layer == "note" and search.q is not None:
            self.on_words.append(f"note IS NOT NULL AND fits({self._value(search.q)}, note)")
        elif search.layer == "lemma" and terms:
            self._part(["lemma"], f" {' '.join(terms)} ")
        elif terms:
            layers = ["original", "normalized"] if search.layer == "both" else [search.layer]
            self._part(layers, terms[0])
            if len(terms) > 1:
                phrases = " OR ".join(self._phrase(layer, terms) for layer in layers)
                self.on_words.append(f"({phrases})")
        if search.state is not None:
            self.on_words.append(_STATES.get(search.state) or f"status = '{search.state}'")
        if search.acceptable_at is not None:
            self.on_words.append(ACCEPTABLE)
            self.values["confidence"] = search.acceptable_at
        if not self._on_entries and not self.on_words:
            self.on_words.append("kind != 'punctuation'")

    @property
    def entries(self) -> str | None:
        condition = " AND ".join(self._on_entries)
        return f"SELECT id FROM entries WHERE {condition}" if condition else None

    @property
    def condition(self) -> str:
        return " AND ".join([f"entry IN ({self.entries})"] * bool(self.entries) + self.on_words)

    def _value(self, value: str) -> str:
        self.values[name := f"v{len(self.values)}"] = value
        return f":{name}"

    def _part(self, layers: Sequence[str], term: str) -> None:
        key = plain_key(term)
        if len(key) >= _SHORTEST_INDEXED and key.isprintable():
            columns = " ".join(_LAYERS[layer][0] for layer in layers)
            match = self._value('{{{}}}: "{}"'.format(columns, key.replace('"', '""')))
            self._on_entries.append(f"id IN (SELECT rowid FROM entry_parts({match}))")
        self._on_entries.append(f"({' OR '.join(self._holds(layer, term) for layer in layers)})")

    def _holds(self, layer: str, term: str) -> str:
        key, text = _LAYERS[layer]
        test = f"instr({key}, {self._value(plain_key(term))})"
        return test if term.isascii() else f"{test} AND fits({self._value(term)}, {text})"

    def _phrase(self, layer: str, terms: list[str]) -> str:
        """One unit may hold the whole phrase, or each term may stand in a unit of its own."""

        def holds(distance: int, term: str) -> str:
            return f"""(SELECT {self._holds(layer, term)} FROM entries WHERE id = (
                SELECT entry FROM words AS later WHERE later.document = words.document
                    AND later.start >= words.start ORDER BY later.start LIMIT 1 OFFSET {distance}
            ))"""

        apart = " AND ".join(holds(distance, term) for distance, term in enumerate(terms))
        return f"{holds(0, ' '.join(terms))} OR {apart}"
