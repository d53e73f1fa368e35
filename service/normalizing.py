"""The routes that normalize while the client waits, and store nothing."""

from collections.abc import Iterator
from dataclasses import asdict
from email.message import EmailMessage
from functools import partial
from itertools import batched

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.routing import APIRoute
from msgspec import json
from pydantic import ConfigDict, Field
from starlette.datastructures import Headers
from starlette.routing import Match
from starlette.types import Scope

from normalizer import Normalizer, Result, Unit
from normalizer.errors import InputError
from normalizer.text.render import render
from normalizer.text.sections import sections

from .batching import PATH, Suggestions
from .corrections import Correction, pairs_of
from .limits import MAX_CORRECTIONS, MAX_SUGGEST_LENGTH, MAX_TEXT_LENGTH, MAX_TEXT_LENGTH_TIMES_N
from .messages import Body, read_query, returns, takes_query
from .options import RequestOptions
from .spools import spool, spooled_response

_PHRASE, _PAGE = 300, 20_000
"""The highest costs in the two quicker lanes. A character of text at the defaults costs 1."""
_PER_CORRECTION = 30
_EXPLAINED = 10
"""A candidate with its rules takes so many times the room."""
_JSON = "application/json"


router = APIRouter(tags=["normalizing"])


class NormalizeRequest(RequestOptions, Body):
    """Give either `text` or `tokens`."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"text": "Vylag uilaga, meg zocot zerzete zerent", "n": 3},
                {"tokens": ["zerzete", "zerent", "", "meg zocot"], "n": 3},
            ]
        }
    )

    text: str | None = Field(
        None,
        description=f"Running text of up to {MAX_TEXT_LENGTH:,} characters. "
        "Its words may be joined and split.",
    )
    tokens: list[str] | None = Field(
        None,
        fail_fast=True,  # A report on each of a million wrong items would take a gigabyte.
        description="Units in text order, never joined or re-cut. A blank one is a break.",
    )
    corrections: list[Correction] = Field(
        [], max_length=MAX_CORRECTIONS, description="Learned from for this request only."
    )

    def cost(self) -> float:
        """Raises if the text is past its limit."""
        if (self.text is None) == (self.tokens is None):
            raise InputError('Give either "text" or "tokens", but not both.')
        length, options = len(self.text or "\n".join(self.tokens or ())), self.options()
        size = options.n * (_EXPLAINED if options.explain else 1)
        limit = min(MAX_TEXT_LENGTH, MAX_TEXT_LENGTH_TIMES_N // size)
        if length > limit:
            raise HTTPException(
                413,
                f"The text has {length:,} characters, and the limit with n={options.n}"
                f"{' and explain' * options.explain} is {limit:,}. "
                "Send it in parts, or upload it to /v1/jobs.",
            )
        effort = max(1, options.n / 10) * (
            1 + options.explain + 3 * (options.morphology == "hunspell")
        )
        taught = (len(each.original) + len(each.normalized) for each in self.corrections)
        return length * effort + sum(taught) + _PER_CORRECTION * len(self.corrections)


class SuggestQuery(RequestOptions):
    word: str = Field(
        min_length=1,
        max_length=MAX_SUGGEST_LENGTH,
        description="Taken as one unit.",
        examples=["zerent"],
    )


class _PlainTextRoute(APIRoute):
    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        match, child = super().matches(scope)
        is_plain = match is Match.FULL and _content_type(scope).get_content_type() == "text/plain"
        return (match, child) if is_plain else (Match.NONE, {})


def _content_type(scope: Scope) -> EmailMessage:
    message = EmailMessage()
    message["Content-Type"] = Headers(scope=scope).get("content-type") or _JSON
    return message


async def normalize_plain_text(request: Request) -> Response:
    options = read_query(request, RequestOptions).model_dump()
    charset = _content_type(request.scope).get_content_charset("utf-8")
    try:
        text = (await request.body()).decode(charset).removeprefix("\ufeff")
        text.encode()  # Some codecs let lone surrogates through.
    except LookupError, UnicodeError:
        detail = f"The body is not text in {charset!r}. Send UTF-8, or name its charset."
        raise HTTPException(400, detail) from None
    return await normalize(NormalizeRequest(text=text, **options), request)


router.add_api_route(
    "/v1/normalize",
    normalize_plain_text,
    methods=["POST"],
    include_in_schema=False,
    route_class_override=_PlainTextRoute,
)


@router.post(
    "/v1/normalize",
    responses=returns(Result, "The normalized text and its units."),
    openapi_extra={"requestBody": {"content": {"text/plain": {"schema": {"type": "string"}}}}},
)
async def normalize(body: NormalizeRequest, request: Request) -> Response:
    """Normalize running text, or given units, in context. Offsets count Unicode code points.

    With a plain text as the body, the options go in the query.
    """
    service, cost = request.app.state.service, body.cost()
    lanes = service.lanes
    lane = lanes.phrases if cost <= _PHRASE else lanes.pages if cost <= _PAGE else lanes.books
    return await lane.run(partial(_normalize, service.normalizer, body), request)


@router.get(
    PATH,
    responses=returns(Suggestions, "The candidates, best first."),
    openapi_extra=takes_query(SuggestQuery),
)
async def suggest(request: Request) -> Response:
    """Rank the modern spellings of one word, without context."""
    query = read_query(request, SuggestQuery)
    if query.word.isspace():  # Refused here, since it would fail its whole batch.
        raise InputError("The word is blank; give at least one letter.")
    suggester, asked = request.app.state.suggester, request.scope["query_string"]
    answer = await suggester.suggest(asked, query.word, query.options())
    return Response(answer, media_type=_JSON)


def _normalize(normalizer: Normalizer, body: NormalizeRequest) -> Response:
    """The JSON of a `Result`. Only one section's candidates are in memory at a time."""
    options, listed = asdict(body.options()), spool()
    if body.corrections:
        options["adaptation"] = adaptation = normalizer.adaptation()
        adaptation.confirm_all(pairs_of(body.corrections))
    signature = normalizer.signature(**options)
    content = body.text or "" if body.tokens is None else body.tokens

    def units() -> Iterator[Unit]:
        for section in sections(content):
            for some in batched(
                normalizer.normalize_section(section, **options), 100, strict=False
            ):
                listed.write(b"," * bool(listed.tell()) + json.encode(some)[1:-1])
                yield from some

    text = render(content if isinstance(content, str) else "\n".join(content), units())
    listed.write(b'],"signature":%b}' % json.encode(signature))
    return spooled_response(listed, _JSON, opening=b'{"text":%b,"units":[' % json.encode(text))
