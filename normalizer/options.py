"""The settings of one normalizing call, shared by every interface."""

import re
from dataclasses import dataclass
from typing import Literal, TypedDict, get_args

from normalizer.errors import InputError, LimitError

Case = Literal["original", "names"]
Ranking = Literal["learned", "channel"]
Morphology = Literal["builtin", "hunspell", "off"]

MAX_CANDIDATES = 100

_BRACKET_KINDS = ("[]", "{}", "<>", "()")
_BRACKET_RULE = r" *(?:(\[\]|\{\}|<>|\(\)) *= *)?(undecided|restored|deleted) *"
BRACKETS_PATTERN = rf"^{_BRACKET_RULE}(?:,{_BRACKET_RULE}){{0,4}}$"


def bracket_meanings(brackets: str) -> dict[str, str]:
    """What each kind of bracket encloses. A meaning that names no kind holds for the rest."""
    if not isinstance(brackets, str) or not re.fullmatch(BRACKETS_PATTERN, brackets):
        raise InputError(
            f"brackets is {brackets!r}; choose one of: undecided, restored, deleted, or give one "
            "for each of [], {}, <> and (), as in '[]=restored,<>=deleted'."
        )
    given = dict(re.findall(_BRACKET_RULE, brackets))
    return {kind: given.get(kind, given.get("", "undecided")) for kind in _BRACKET_KINDS}


@dataclass(frozen=True, kw_only=True)
class Options:
    """Every normalizing method of `Normalizer` takes these as keyword arguments."""

    n: int = 5
    """The most candidates per unit."""
    case: Case = "original"
    """`original` keeps the scribe's capitals and adds those of names; `names` has only those."""
    ranking: Ranking = "learned"
    """`channel` is the plain P(original | modern) · P(modern) order, word by word."""
    morphology: Morphology = "builtin"
    """`hunspell` adds the Hunspell analyser to the built-in stems and endings."""
    filter_unknown: bool = False
    """Drop the candidates that morphology rejects, but never the last one."""
    brackets: str = "undecided"
    """What editorial brackets enclose: one meaning, or as in `[]=restored,<>=deleted`."""
    explain: bool = False
    """Give each candidate's rules."""

    def __post_init__(self) -> None:
        if not isinstance(self.n, int) or not 1 <= self.n <= MAX_CANDIDATES:
            raise LimitError(f"n is {self.n!r}; give a whole number from 1 to {MAX_CANDIDATES}.")
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise InputError(f"{name} is {value!r}; choose one of: {', '.join(choices)}.")
        bracket_meanings(self.brackets)
        if self.filter_unknown and self.morphology == "off":
            raise InputError("Filtering unknown words needs morphology: use builtin or hunspell.")


class OptionValues(TypedDict, total=False):
    """`Options` as keyword arguments, for type checkers."""

    n: int
    case: Case
    ranking: Ranking
    morphology: Morphology
    filter_unknown: bool
    brackets: str
    explain: bool


_CHOICES = {
    "case": get_args(Case),
    "ranking": get_args(Ranking),
    "morphology": get_args(Morphology),
}
