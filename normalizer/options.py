"""The settings of one normalizing call, shared by every interface."""

import re
from dataclasses import dataclass, make_dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple, TypedDict, Unpack, get_args

from normalizer.errors import InputError, LimitError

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


class Option(NamedTuple):
    """How the command line and the HTTP API offer an option."""

    default: Any
    help: str
    bounds: tuple[int, int] | None = None
    pattern: str | None = None
    decides_ranking: bool = True
    """If not, it only says how the candidates are shown, and `evaluate` has no use for it."""


class OptionValues(TypedDict, total=False):
    """The one list of options. `Options`, the command line and the HTTP API are made from it."""

    n: Annotated[
        int, Option(5, "the most candidates per unit", (1, MAX_CANDIDATES), decides_ranking=False)
    ]
    case: Annotated[
        Literal["original", "names"],
        Option(
            "original",
            "keep the original's capitals, or capitalize only names",
            decides_ranking=False,
        ),
    ]
    ranking: Annotated[
        Literal["learned", "channel"],
        Option("learned", "`channel` is the plain P(original|modern)·P(modern) order"),
    ]
    morphology: Annotated[
        Literal["builtin", "hunspell", "off"],
        Option("builtin", "`hunspell` adds Hunspell to the built-in analyser"),
    ]
    filter_unknown: Annotated[
        bool, Option(False, "drop the candidates that morphology rejects, but never the last one")
    ]
    brackets: Annotated[
        str,
        Option(
            "undecided",
            "what editorial brackets enclose: restored, deleted, or by kind, as in "
            "'[]=restored,<>=deleted'; undecided gives both readings",
            pattern=BRACKETS_PATTERN,
        ),
    ]
    foreign: Annotated[
        Literal["auto", "off"],
        Option("auto", "leave passages in Latin, German or English as they are, or look for none"),
    ]
    min_confidence: Annotated[
        float,
        Option(0.0, "in a text, keep the original of a word whose confidence is lower", (0, 1)),
    ]
    explain: Annotated[
        bool, Option(False, "give the rules that produced each candidate", decides_ranking=False)
    ]
    tags: Annotated[
        bool,
        Option(
            False, "give each normalized word of a text its lemma and tag", decides_ranking=False
        ),
    ]


OPTIONS: dict[str, tuple[Any, Option]] = {
    name: get_args(hint) for name, hint in OptionValues.__annotations__.items()
}
"""The type and the declaration of each option, by its name."""


def _check(options: Options) -> None:
    for name, (kind, option) in OPTIONS.items():
        value = getattr(options, name)
        if option.bounds:
            low, high = option.bounds
            if not isinstance(value, (kind, int)) or not low <= value <= high:
                number = "whole number" if kind is int else "number"
                raise LimitError(f"{name} is {value!r}; give a {number} from {low} to {high}.")
            object.__setattr__(options, name, kind(value))  # 0 and 0.0 must give one signature.
        elif (choices := get_args(kind)) and value not in choices:
            raise InputError(f"{name} is {value!r}; choose one of: {', '.join(choices)}.")
    bracket_meanings(options.brackets)
    if options.filter_unknown and options.morphology == "off":
        raise InputError("Filtering unknown words needs morphology: use builtin or hunspell.")


if TYPE_CHECKING:

    @dataclass(frozen=True, init=False)
    class Options:
        def __init__(self, **values: Unpack[OptionValues]) -> None: ...
        def __getattr__(self, name: str) -> Any: ...

else:
    Options = make_dataclass(
        "Options",
        [(name, kind, option.default) for name, (kind, option) in OPTIONS.items()],
        namespace={"__post_init__": _check, "__doc__": "`OptionValues`, complete and checked."},
        frozen=True,
        kw_only=True,
    )
    Options.__module__ = __name__
