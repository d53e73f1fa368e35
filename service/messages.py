"""Request bodies are pydantic models; responses are msgspec types, as in the core."""

from typing import Annotated, Any
from urllib.parse import parse_qsl

import msgspec
from fastapi import Path, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from normalizer.errors import InputError

LARGEST_INTEGER = 2**53 - 1
"""Exact in JavaScript, and within SQLite's range."""
Identifier = Annotated[int, Path(ge=0, le=LARGEST_INTEGER)]

_COMPONENT = "#/components/schemas/{name}"
_MOST_UNKNOWN_FIELDS = 5


class Body(BaseModel):
    """A JSON request body. A misspelled field is an error, not a silently ignored option."""

    # Any length constraint makes pydantic read each string, and so refuse lone surrogates.
    model_config = ConfigDict(extra="forbid", strict=True, str_max_length=2**31)

    @model_validator(mode="before")
    @classmethod
    def _refuse_a_flood_of_fields(cls, given: object) -> object:
        """Pydantic would report each one, at a hundred times its size."""
        if isinstance(given, dict) and len(given) > len(cls.model_fields) + _MOST_UNKNOWN_FIELDS:
            raise ValueError(f"the only fields are {', '.join(cls.model_fields)}")
        return given


def read_query[Query: BaseModel](request: Request, model: type[Query]) -> Query:
    """For a busy route: FastAPI's own reading of a query costs twice the rest of a request."""
    try:
        fields = parse_qsl(request.scope["query_string"].decode(), True, errors="strict")
    except UnicodeError:
        raise InputError("The query is not valid UTF-8. Percent-encode it as UTF-8.") from None
    try:
        return model.model_validate(dict(fields))
    except ValidationError as error:
        faults = [{**fault, "loc": ("query", *fault["loc"])} for fault in error.errors()]
        raise RequestValidationError(faults) from None


def takes_query(model: type[BaseModel]) -> dict[str, Any]:
    """The `openapi_extra` of a route that calls `read_query`."""
    schema = model.model_json_schema()
    return {
        "parameters": [
            {
                "name": name,
                "in": "query",
                "description": field["description"],
                "required": name in schema["required"],
                "schema": field,
            }
            for name, field in schema["properties"].items()
        ]
    }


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
