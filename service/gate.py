"""What every request passes through: access checks, capacity, size limits and safety headers."""

import asyncio
from collections.abc import Callable
from typing import Any

from fastapi import HTTPException
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from normalizer.formats.source import MAX_FILE_BYTES
from normalizer.interruption import AbandonedError

from .access import refusal
from .errors import RETRY_AFTER, problem
from .faults import log_fault
from .limits import (
    MAX_ACTIVE_BODY_BYTES,
    MAX_ACTIVE_REQUESTS,
    MAX_ACTIVE_UPLOADS,
    MAX_BODY_BYTES,
    MAX_SILENT_SECONDS,
)

API_PREFIX = "/v1/"

_FULL = "The service is at its capacity. Try again shortly."
_FORM_BYTES = 2**16
"""Room for the form around a file of the largest size."""

_SAFETY_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        b"font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self'; "
        b"frame-ancestors 'none'",
    ),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
]
# Static files are revalidated, so that an upgrade never mixes old and new scripts.
_PUBLIC_HEADERS = [*_SAFETY_HEADERS, (b"cache-control", b"no-cache")]
_API_HEADERS = [*_SAFETY_HEADERS, (b"cache-control", b"no-store")]


def accepts_upload[Endpoint: Callable[..., Any]](endpoint: Endpoint) -> Endpoint:
    """Raise a route's body limit to that of an uploaded manuscript."""
    vars(endpoint)["accepts_upload"] = True
    return endpoint


class Gate:
    """ASGI middleware. It runs on the event loop only, so its counters need no lock."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app = app
        self._token = token
        self._requests = 0
        self._uploads = 0
        self._body_bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        headers = Headers(scope=scope)
        public = not scope["path"].startswith(API_PREFIX)
        upload = not public and headers.get("content-type", "").lower().startswith("multipart/")
        held = 0 if upload else _body_bytes(headers)
        started = False
        # A redirect would have to guess the scheme that a proxy's client has used.
        scope["path"] = scope["path"].rstrip("/") or "/"

        async def send_with_headers(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                added = _PUBLIC_HEADERS if public else _API_HEADERS
                message["headers"] = [*message["headers"], *added]
            await send(message)

        def hold(size: int) -> None:
            """A chunked body declares no length, so it is counted as it arrives."""
            nonlocal held
            if not upload and size > max(held, _FORM_BYTES):
                self._body_bytes += size - held
                held = size
                if self._body_bytes > MAX_ACTIVE_BODY_BYTES:
                    raise HTTPException(429, _FULL, RETRY_AFTER)

        answer: ASGIApp | None = refusal(headers, token=self._token, public=public)
        if answer is None and not public and self._is_full(upload, held):
            answer = problem(429, _FULL, RETRY_AFTER)
        if answer is not None:
            await answer(scope, receive, send_with_headers)
            return

        self._requests += 1
        self._uploads += upload
        self._body_bytes += held
        try:
            await self._app(scope, _limited(receive, scope, headers, hold), send_with_headers)
        except AbandonedError:
            pass
        except Exception as error:
            log_fault(error)
            if not started:
                answer = problem(500, "The service failed unexpectedly; its log says where.")
                await answer(scope, receive, send_with_headers)
        finally:
            self._requests -= 1
            self._uploads -= upload
            self._body_bytes -= held

    def _is_full(self, upload: bool, held: int) -> bool:
        return (
            self._requests >= MAX_ACTIVE_REQUESTS
            or (upload and self._uploads >= MAX_ACTIVE_UPLOADS)
            or (held > 0 and self._body_bytes + held > MAX_ACTIVE_BODY_BYTES)
        )


def _body_bytes(headers: Headers) -> int:
    """What a body says that it will hold of the memory. A small one is always let in."""
    size = int(headers.get("content-length", 0))
    return size if _FORM_BYTES < size <= MAX_BODY_BYTES else 0


def _limited(
    receive: Receive, scope: Scope, headers: Headers, hold: Callable[[int], None]
) -> Receive:
    """Refuse a body by its declared length before reading it, and a chunked one as it arrives."""
    received, complete = 0, False

    def check(size: int) -> None:
        # The router has put the endpoint into the scope by the time that the body is read.
        upload = getattr(scope.get("endpoint"), "accepts_upload", False)
        limit = MAX_FILE_BYTES if upload else MAX_BODY_BYTES
        if size > limit + upload * _FORM_BYTES:
            remedy = "Split the file." if upload else "Upload long texts to /v1/jobs."
            raise HTTPException(413, f"The body is over the limit of {limit >> 20} MiB. {remedy}")

    async def receive_within_limit() -> Message:
        nonlocal received, complete
        if complete:  # What is awaited now is the end of the connection.
            return await receive()
        check(int(headers.get("content-length", 0)))
        try:
            async with asyncio.timeout(MAX_SILENT_SECONDS):
                message = await receive()
        except TimeoutError:
            detail = f"The body stopped arriving for {MAX_SILENT_SECONDS} seconds. Send it again."
            raise HTTPException(408, detail, {"Connection": "close"}) from None
        complete = not message.get("more_body", False)
        received += len(message.get("body", b""))
        check(received)
        hold(received)
        return message

    return receive_within_limit
