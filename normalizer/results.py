"""What the normalizer returns. `msgspec.json.encode` gives the JSON of every interface."""

from typing import Any, Literal
lazy from html import escape

from msgspec import Struct
lazy import pandas

Kind = Literal["word", "punctuation", "verbatim"]

DOUBTFUL_BELOW = 0.8
"""A word whose confidence is lower than this counts as doubtful."""

_CHARACTERS_SHOWN, _UNITS_SHOWN = 60, 500


class Rule(Struct, frozen=True, gc=False):
    """A substitution: the scribe writes `modern` as `original`. `^` and `$` are word edges."""

    modern: str
    original: str
    probability: float
    """P(original | modern)."""


class Candidate(Struct, frozen=True, gc=False, omit_defaults=True):
    """One modern spelling of a unit."""

    form: str
    probability: float
    """The chance that this form is right. A list's sum leaves room for an unlisted form."""
    channel: float
    """ln P(original | form)."""
    source: float
    """ln P(form) under the character n-gram model."""
    known: bool | None = None
    """The morphological verdict; None when morphology is off or does not apply."""
    analysis: str | None = None
    """The analysis behind a positive verdict, such as `mond VERB Narr.3Sg.Def`."""
    rules: tuple[Rule, ...] | None = None
    """The substitutions that give the original, letter by letter; only with `explain`."""


class AnalysedWord(Struct, frozen=True, gc=False):
    """A word of a unit's normalization, in the terms of Universal Dependencies."""

    form: str
    lemma: str
    upos: str
    feats: str
    """As in CoNLL-U, such as `Case=Acc|Number=Sing`; empty if it has none."""


class Unit(Struct, frozen=True, gc=False):
    """A stretch of the input that is normalized as a whole: `text[start:end] == original`."""

    original: str
    normalized: str
    confidence: float
    """The chance that `normalized` is right."""
    candidates: tuple[Candidate, ...]
    """Never empty. The first one's form is `normalized`, and the others follow best first."""
    start: int
    end: int
    kind: Kind = "word"
    """`verbatim` units (numbers, other scripts, editorial marks) and punctuation pass through."""
    foreign: bool = False
    """The word stands in a passage in another language, and is left unchanged."""
    doubtful: bool = False
    """The confidence is low, or the word has brackets whose meaning was not given."""
    alternative: tuple[Unit, ...] = ()
    """The word boundaries that lost: the separate words of a joined unit, or the one unit that
    this word would make with the words after it."""
    words: tuple[AnalysedWord, ...] | None = None
    """One for each word of `normalized`; only with `tags`."""

    def __repr__(self) -> str:
        return f"<Unit {self.original!r} → {self.normalized!r}, confidence {self.confidence:.2f}>"


class Result(Struct, frozen=True):
    """A normalized text."""

    text: str
    """The input with each unit replaced by its normalization."""
    units: list[Unit]
    signature: str
    """Names the code, model, options and corrections: equal signatures give equal results."""

    def rows(self) -> list[dict[str, Any]]:
        """A flat record for each unit. Spaces divide the lemmas and tags of several words."""
        return [_row(unit) for unit in self.units]

    def to_pandas(self) -> Any:
        """`rows` as a `pandas.DataFrame`. It needs pandas to be installed."""
        return pandas.DataFrame(self.rows())

    def __repr__(self) -> str:
        opening = self.text[:_CHARACTERS_SHOWN] + "…" * (len(self.text) > _CHARACTERS_SHOWN)
        doubtful = sum(unit.doubtful for unit in self.units)
        return f"<Result {opening!r}: {len(self.units):,} units, {doubtful:,} doubtful>"

    def _repr_html_(self) -> str:
        """For notebooks: original above normalized, with the candidates on hovering."""
        hidden = len(self.units) - _UNITS_SHOWN
        rest = f"<p>… and {hidden:,} more units</p>" if hidden > 0 else ""
        return f"<div>{''.join(map(_interlinear, self.units[:_UNITS_SHOWN]))}{rest}</div>"


def _row(unit: Unit) -> dict[str, Any]:
    names = ("original", "normalized", "confidence", "doubtful", "foreign", "kind", "start", "end")
    row = {name: getattr(unit, name) for name in names}
    row["alternatives"] = [candidate.form for candidate in unit.candidates[1:]]
    for name in ("lemma", "upos", "feats") if unit.words is not None else ():
        row[name] = " ".join(getattr(word, name) or "_" for word in unit.words or ())
    return row


def _interlinear(unit: Unit) -> str:
    listed = ", ".join(f"{each.form} {each.probability:.0%}" for each in unit.candidates)
    mark = "text-decoration: underline wavy darkorange" * unit.doubtful
    return (
        f'<span style="display: inline-block; margin: 0 .6em .5em 0" title="{escape(listed)}">'
        f'<span style="opacity: .65">{escape(unit.original)}</span><br>'
        f'<span style="{mark}">{escape(unit.normalized)}</span></span>'
    )
