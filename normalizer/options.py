"""The settings of one normalizing call, shared by every interface."""

from dataclasses import dataclass
from typing import Literal, TypedDict, get_args

from normalizer.errors import InputError, LimitError

Case = Literal["original", "names"]
Ranking = Literal["learned", "channel"]
Morphology = Literal["builtin", "hunspell", "off"]
Brackets = Literal["undecided", "restored", "deleted"]

MAX_CANDIDATES = 100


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
    brackets: Brackets = "undecided"
    """What editorial brackets enclose."""
    explain: bool = False
    """Give each candidate's rules."""

    def __post_init__(self) -> None:
        if not isinstance(self.n, int) or not 1 <= self.n <= MAX_CANDIDATES:
            raise LimitError(f"n is {self.n!r}; give a whole number from 1 to {MAX_CANDIDATES}.")
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise InputError(f"{name} is {value!r}; choose one of: {', '.join(choices)}.")
        if self.filter_unknown and self.morphology == "off":
            raise InputError("Filtering unknown words needs morphology: use builtin or hunspell.")


class OptionValues(TypedDict, total=False):
    """`Options` as keyword arguments, for type checkers."""

    n: int
    case: Case
    ranking: Ranking
    morphology: Morphology
    filter_unknown: bool
    brackets: Brackets
    explain: bool


_CHOICES = {
    "case": get_args(Case),
    "ranking": get_args(Ranking),
    "morphology": get_args(Morphology),
    "brackets": get_args(Brackets),
}
