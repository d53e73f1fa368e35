"""Every failure is answered with a `detail` that says what went wrong and what to do, and with a
`code` and `parameters` for a client that words its own message."""

import errno
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from msgspec import Struct
from starlette.exceptions import HTTPException

from normalizer.errors import NormalizerError

from .database import StorageError
from .messages import json_response, returns

RETRY_AFTER = {"Retry-After": "1"}
_MOST_FAULTS_NAMED = 5
CODES = {
    401: "token",
    403: "forbidden",
    404: "missing",
    408: "timeout",
    413: "large",
    429: "busy",
    500: "fault",
    503: "storage",
}


class Problem(Struct):
    """Why a request failed."""

    detail: str
    code: str
    parameters: dict[str, Any] = {}

    @classmethod
    def of(cls, error: NormalizerError) -> Problem:
        return cls(_printable(str(error)), error.code, error.parameters)


class RefusalError(NormalizerError):
    """Answered with a status of its own, where any other error of ours is a 422."""

    status: int


class NotFoundError(RefusalError):
    """Something that a request names does not exist."""

    status = 404


PROBLEMS = {
    **returns(Problem, "The request is refused; `detail` names the cause.", status="4XX"),
    **returns(Problem, "The database cannot be used; nothing was changed.", status=503),
}


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    response = json_response(Problem(_printable(detail), CODES.get(status, "invalid")), status)
    response.headers.update(headers or {})
    return response


def _printable(detail: str) -> str:
    """A message may quote input, and JSON input can hold lone surrogates."""
    return detail.encode(errors="backslashreplace").decode()


def add_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(NormalizerError)
    async def unusable_input(_: Request, error: NormalizerError) -> Response:
        status = error.status if isinstance(error, RefusalError) else 422
        return json_response(Problem.of(error), status)

    @app.exception_handler(StorageError)
    async def unusable_database(_: Request, error: StorageError) -> Response:
        return problem(503, str(error), RETRY_AFTER)

    @app.exception_handler(OSError)
    async def unusable_spool(_: Request, error: OSError) -> Response:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise error
        detail = (
            f"The answer cannot be held: {error.strerror}. The service's TMPDIR needs free space."
        )
        return problem(503, detail, RETRY_AFTER)

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        if error.status_code == 405 and (allowed := _allowed_methods(request)):
            return problem(405, f"This path takes only {allowed}.", {"Allow": allowed})
        # FastAPI answers whatever goes wrong in reading a body with the same bare 400.
        match error.__cause__:
            case OSError(strerror=cause) if error.status_code == 400:
                detail = (
                    f"The upload cannot be held: {cause}. The service's TMPDIR needs free space."
                )
                return problem(503, detail, RETRY_AFTER)
            case UnicodeError():
                return problem(400, "The body is not valid UTF-8.")
            case RecursionError():
                return problem(400, "The body is nested too deeply.")
        return problem(error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    async def invalid_request(_: Request, error: RequestValidationError) -> Response:
        if isinstance(error.body, bytes):
            return problem(415, "Send the body as JSON, with Content-Type: application/json.")
        faults = (
            f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}."
            for fault in error.errors()[:_MOST_FAULTS_NAMED]
        )
        return problem(422, " ".join(faults))


def _allowed_methods(request: Request) -> str:
    """Starlette would name only those of the path's first route."""
    template = getattr(request.scope.get("route"), "path", None)
    return ", ".join(request.app.openapi()["paths"].get(template, ())).upper()
