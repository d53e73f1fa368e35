"""Every failure is answered as `{"detail": "what went wrong, and what to do"}`."""

from collections.abc import Mapping

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from msgspec import Struct
from starlette.exceptions import HTTPException

from normalizer.errors import NormalizerError

from .database import StorageError
from .messages import json_response, returns

RETRY_AFTER = {"Retry-After": "1"}
_MOST_FAULTS_NAMED = 5


class Problem(Struct):
    """Why a request failed."""

    detail: str


PROBLEMS = {
    **returns(Problem, "The request is refused; `detail` names the cause.", status="4XX"),
    **returns(Problem, "The database cannot be used; nothing was changed.", status=503),
}


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    # A message may quote input, and JSON input can hold lone surrogates.
    response = json_response(Problem(detail.encode(errors="backslashreplace").decode()), status)
    response.headers.update(headers or {})
    return response


def add_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(NormalizerError)
    async def unusable_input(_: Request, error: NormalizerError) -> Response:
        return problem(422, str(error))

    @app.exception_handler(StorageError)
    async def unusable_database(_: Request, error: StorageError) -> Response:
        return problem(503, str(error), RETRY_AFTER)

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
