"""Request bodies are pydantic models; responses are msgspec types, as in the core."""

from typing import Annotated, Any

import msgspec
from fastapi import Path, Response
from pydantic import BaseModel, ConfigDict

LARGEST_INTEGER = 2**53 - 1
"""Exact in JavaScript, and within SQLite's range."""
Identifier = Annotated[int, Path(ge=0, le=LARGEST_INTEGER)]

_COMPONENT = "#/components/schemas/{name}"


class Body(BaseModel):
    """A JSON request body. A misspelled field is an error, not a silently ignored option."""

    # Any length constraint makes pydantic read each string, and so refuse lone surrogates.
    model_config = ConfigDict(extra="forbid", strict=True, str_max_length=2**31)


def json_response(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


def returns(
    kind: Any, description: str = "Success.", *, status: int | str = 200, example: object = None
) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route that answers with `json_response` of a value of type `kind`."""
    (schema,), definitions = msgspec.json.schema_components([kind], ref_template=_COMPONENT)
    content: dict[str, object] = {"schema": {**schema, "$defs": definitions}}
    if example is not None:
        content["example"] = msgspec.to_builtins(example)
    return {status: {"description": description, "content": {"application/json": content}}}


def gather_definitions(description: dict[str, Any]) -> None:
    """Move the types that `returns` left in each response to where their references point."""
    components = description.setdefault("components", {}).setdefault("schemas", {})
    for path in description["paths"].values():
        for operation in path.values():
            for response in operation["responses"].values():
                for content in response.get("content", {}).values():
                    components.update(content.get("schema", {}).pop("$defs", {}))
