"""`Options` as requests give them."""

from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, create_model

from normalizer.options import OPTIONS, Options


def _field(name: str) -> Any:
    kind, option = OPTIONS[name]
    low, high = option.bounds or (None, None)
    description = f"{option.help[0].upper()}{option.help[1:]}."
    field = Field(option.default, ge=low, le=high, pattern=option.pattern, description=description)
    return Annotated[kind, field]


if TYPE_CHECKING:
    Brackets = str
    _Fields = BaseModel
else:
    Brackets = _field("brackets")
    _Fields = create_model("Options", **{name: _field(name) for name in OPTIONS})


class RequestOptions(_Fields):
    """The fields that every normalizing request has, in its body, query or form."""

    model_config = ConfigDict(extra="forbid")

    def options(self) -> Options:
        return Options(**{name: getattr(self, name) for name in OPTIONS})
