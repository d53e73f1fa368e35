"""The forms and decisions in a table that comes back: one of our exports, or a user's own."""

from msgspec.structs import replace

from normalizer.formats.document import STATUSES, Decision, Place
from normalizer.formats.notes import on_lines
from normalizer.formats.settled import settled_unit, stated_confidence
from normalizer.formats.tables.repair import SPREADSHEET_ERRORS
from normalizer.formats.tables.table import Table
from normalizer.results import Unit
from normalizer.text.tokens import tokenize

ALTERNATIVE_SEPARATOR = " | "
PLACE_COLUMNS = ("locus_page", "locus_line")
_DETAILS = (
    "confidence",
    "alternatives",
    "status",
    "annotator",
    "note",
    "uncorrected",
    *PLACE_COLUMNS,
)
_MISSING = SPREADSHEET_ERRORS | {"NA", "N/A", "<NA>", "NaN", "nan", "NULL", "None", "\\N"}
_PLACEHOLDERS = ("-", "–", "?", "??", "???", "_")


def is_missing(cell: str, partner: str) -> bool:
    """Whether one side of a pair is what R, pandas, a spreadsheet or a person writes for no value.
    Such a marker can also be a word, which its partner then shows."""
    is_word = cell.lower() == partner.lower() and (cell != partner or cell in ("None", "nan"))
    return not cell or (cell in _MISSING and not is_word)


def lacks_form(original: str, form: str) -> bool:
    return is_missing(form, original) or (form in _PLACEHOLDERS and original.isalpha())


class ReturnedWork:
    """Reads each row's form, and what the table says of how far it can be trusted."""

    def __init__(self, table: Table, original: int, form: int) -> None:
        self._table, self._original, self._form = table, original, form
        keys = [key.replace(" ", "_") for key in table.keys]
        # Without a column of statuses, one called `note` or `annotator` is the user's own.
        own = _DETAILS if "status" in keys and self._has_statuses() else _DETAILS[:2]
        self._details = {name: keys.index(name) for name in own if name in keys}
        self.columns = frozenset({form, *self._details.values()})
        self.settled: list[Unit] = []
        self.decisions: dict[int, Decision] = {}
        self._fresh: list[int] = []

    def _has_statuses(self) -> bool:
        statuses = self._table.sample(self._table.keys.index("status"))
        return 2 * sum(status.lower() in STATUSES for status in statuses) > len(statuses)

    def detail(self, row: list[str], name: str) -> str:
        index = self._details.get(name, len(row))
        return row[index] if index < len(row) else ""

    def placed(self, place: Place, row: list[str]) -> Place:
        """With the page and line that an export gives beside the locus, if it does."""
        page, line = (self.detail(row, name) for name in PLACE_COLUMNS)
        return replace(place, page=page, line=line) if page or line else place

    def uploaded(self, row: list[str]) -> str:
        """The row's text before an annotator corrected its transcription."""
        return self.detail(row, "uncorrected") or "".join(row[self._original : self._original + 1])

    def decision(self, row: list[str]) -> Decision | None:
        """None for a guess that nobody has dealt with."""
        status = self.detail(row, "status").lower()
        form = "".join(row[self._form : self._form + 1])
        if status not in STATUSES:
            status = "" if "confidence" in self._details else "confirmed"
        # An export never lists a row's own form among the others, so someone has picked this one.
        is_picked = form and form in self.detail(row, "alternatives").split(ALTERNATIVE_SEPARATOR)
        if is_picked and status != "confirmed":
            status = "edited"
        corrected = row[self._original] if self.detail(row, "uncorrected") else ""
        said = self.detail(row, "annotator"), self.detail(row, "note"), corrected
        return Decision(status or "suggested", *said) if status or any(said) else None

    def take(self, index: int, text: str, start: int, end: int, *, is_verse: bool) -> None:
        """Settle `text[start:end]`, which is the text of row `index`."""
        row = self._table.rows[index]
        form = "".join(row[self._form : self._form + 1])
        stated = self.detail(row, "confidence")
        # In an export, an empty form leaves its word out.
        if lacks_form(text[start:end], form) and (
            form or not (stated or self.detail(row, "status"))
        ):
            self._fresh.append(self._table.line_of(index))
            return
        decision = self.decision(row)
        confidence = stated_confidence(stated, decision)
        listed = self.detail(row, "alternatives").split(ALTERNATIVE_SEPARATOR)
        others = [other for other in listed if other and other != form]
        for first, last, word in _aligned(text[start:end], form, is_verse):
            unit = settled_unit(text, start + first, start + last, word, confidence, others)
            self.settled.append(unit)
            if decision:
                self.decisions[unit.start] = decision

    def report(self) -> None:
        notes = self._table.source.notes
        if self.settled:
            notes.add(
                "the table's own forms were kept; name a --column to normalize it afresh", "forms"
            )
        if self.settled and self._fresh:
            notes.add(
                f"rows without a form were normalized ({on_lines(self._fresh)})",
                "fresh",
                line=self._fresh[0],
            )


def _aligned(original: str, form: str, is_verse: bool) -> list[tuple[int, int, str]]:
    """A verse's words with their forms, if both sides have the same punctuation between as many
    words; else the whole."""
    old, new = (tokenize(side) if is_verse else [] for side in (original, form))
    shapes = ([token.kind == "punctuation" for token in side] for side in (old, new))
    if not old or next(shapes) != next(shapes):
        return [(0, len(original), form)]
    return [(a.start, a.end, form[b.start : b.end]) for a, b in zip(old, new, strict=True)]
