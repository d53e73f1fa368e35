"""The routes that normalize while the client waits, and store nothing."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from pydantic import ConfigDict, Field

from normalizer import Normalizer, Result
from normalizer.errors import InputError

from .batching import Suggester, Suggestions
from .corrections import Correction, pairs_of
from .errors import RETRY_AFTER
from .limits import (
    MAX_ACTIVE_LONG_TEXTS,
    MAX_CORRECTIONS,
    MAX_SUGGEST_LENGTH,
    MAX_TEXT_LENGTH,
    MAX_TEXT_LENGTH_TIMES_N,
)
from .messages import Body, json_response, read_query, returns, takes_query
from .options import RequestOptions

_LONG_TEXT = 20_000
"""From this many characters a text waits in a queue of its own, so as not to hold up pages."""


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.suggester = Suggester(app.state.service.normalizer)
    # The kernels release the GIL and the Python around them does not: a third thread adds nothing.
    app.state.short_texts = CapacityLimiter(2)
    app.state.long_texts = CapacityLimiter(1)
    yield


router = APIRouter(tags=["normalizing"], lifespan=_lifespan)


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

    def checked_length(self) -> int:
        if (self.text is None) == (self.tokens is None):
            raise InputError('Give either "text" or "tokens", but not both.')
        length = len(self.text or "\n".join(self.tokens or ()))
        n = self.options().n
        limit = min(MAX_TEXT_LENGTH, MAX_TEXT_LENGTH_TIMES_N // n)
        if length > limit:
            raise HTTPException(
                413,
                f"The text has {length:,} characters, and the limit with n={n} is {limit:,}. "
                "Send it in parts, or upload it to /v1/jobs.",
            )
        return length


class SuggestQuery(RequestOptions):
    word: str = Field(
        min_length=1,
        max_length=MAX_SUGGEST_LENGTH,
        description="Taken as one unit.",
        examples=["zerent"],
    )


@router.post("/v1/normalize", responses=returns(Result, "The normalized text and its units."))
async def normalize(body: NormalizeRequest, request: Request) -> Response:
    """Normalize running text, or given units, in context. Offsets count Unicode code points."""
    state = request.app.state
    queue = state.short_texts
    if body.checked_length() >= _LONG_TEXT:
        queue = state.long_texts
        if queue.borrowed_tokens + queue.statistics().tasks_waiting >= MAX_ACTIVE_LONG_TEXTS:
            raise HTTPException(429, "Too many long texts are waiting. Try again.", RETRY_AFTER)
    return await to_thread.run_sync(_normalize, state.service.normalizer, body, limiter=queue)


@router.get(
    "/v1/suggest",
    responses=returns(Suggestions, "The candidates, best first."),
    openapi_extra=takes_query(SuggestQuery),
)
async def suggest(request: Request) -> Response:
    """Rank the modern spellings of one word, without context."""
    query = read_query(request, SuggestQuery)
    if query.word.isspace():  # Refused here, since it would fail its whole batch.
        raise InputError("The word is blank; give at least one letter.")
    answer = await request.app.state.suggester.suggest(query.word, query.options())
    return Response(answer, media_type="application/json")


def _normalize(normalizer: Normalizer, body: NormalizeRequest) -> Response:
    options = asdict(body.options())
    if body.corrections:
        options["adaptation"] = adaptation = normalizer.adaptation()
        adaptation.confirm_all(pairs_of(body.corrections))
    if body.tokens is not None:
        return json_response(normalizer.normalize_tokens(body.tokens, **options))
    return json_response(normalizer.normalize(body.text or "", **options))
