"""`Options` as requests give them."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from normalizer.options import BRACKETS_PATTERN, MAX_CANDIDATES, Case, Morphology, Options, Ranking

Brackets = Annotated[
    str,
    Field(
        pattern=BRACKETS_PATTERN,
        description="What editorial brackets enclose: `undecided`, `restored` or `deleted`, or by "
        "kind, as in `[]=restored,<>=deleted`.",
    ),
]


class RequestOptions(BaseModel):
    """The fields that every normalizing request has, in its body, query or form."""

    model_config = ConfigDict(extra="forbid")

    n: int = Field(Options.n, ge=1, le=MAX_CANDIDATES, description="The most candidates per unit.")
    case: Case = Field(
        Options.case, description="Keep the original's capitals, or capitalize only names."
    )
    ranking: Ranking = Field(
        Options.ranking, description="`channel` is the plain P(original|modern)·P(modern) order."
    )
    morphology: Morphology = Field(
        Options.morphology, description="`hunspell` adds Hunspell to the built-in analyser."
    )
    filter_unknown: bool = Field(
        Options.filter_unknown,
        description="Drop the candidates that morphology rejects, but never the last one.",
    )
    brackets: Brackets = Options.brackets
    explain: bool = Field(Options.explain, description="Give each candidate's rules.")

    def options(self) -> Options:
        return Options(**{name: getattr(self, name) for name in Options.__dataclass_fields__})
