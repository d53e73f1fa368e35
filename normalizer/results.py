"""What the normalizer returns. `msgspec.json.encode` gives the JSON of every interface."""

from typing import Literal

from msgspec import Struct

Kind = Literal["word", "punctuation", "verbatim"]

DOUBTFUL_BELOW = 0.8
"""A word whose confidence is lower than this counts as doubtful."""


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


class Result(Struct, frozen=True):
    """A normalized text."""

    text: str
    """The input with each unit replaced by its normalization."""
    units: list[Unit]
    signature: str
    """Names the code, model, options and corrections: equal signatures give equal results."""
