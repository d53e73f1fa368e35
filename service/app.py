"""Puts the routes, the static files and the gate together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from msgspec import Struct

from . import normalizing
from .batching import Remembered, Suggester
from .errors import PROBLEMS, add_error_handlers
from .gate import API_PREFIX, Gate
from .jobs import routes as jobs
from .messages import gather_definitions, json_response, returns
from .state import Service
from .workbench import collection_routes
from .workbench import routes as workbench

_STATIC = Path(__file__).with_name("static")


class Health(Struct):
    status: str
    signature: str


class _Application(FastAPI):
    def openapi(self) -> dict[str, Any]:
        description = super().openapi()
        gather_definitions(description)
        description["components"]["securitySchemes"] = {
            "token": {"type": "http", "scheme": "bearer"}
        }
        for path, operations in description["paths"].items():
            if path.startswith(API_PREFIX):
                for operation in operations.values():
                    operation["security"] = [{}, {"token": []}]  # {} stands for loopback.
        return description


def create_app(service: Service, *, token: str | None = None) -> FastAPI:
    """Without a `token`, the application answers only to loopback host names."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        service.database.close()

    app = _Application(
        title="Old Hungarian normalizer",
        summary="Turns a scribe's spelling into ranked modern spellings.",
        version=version("old-hungarian-normalizer"),
        lifespan=lifespan,
        redirect_slashes=False,
        # FastAPI's documentation pages load scripts from another site.
        docs_url=None,
        redoc_url=None,
        # Its traces and logs would carry manuscript text.
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.service = service
    app.state.suggester = Suggester(service.normalizer)
    app.add_middleware(Remembered, suggester=app.state.suggester)
    app.add_middleware(Gate, token=token)
    add_error_handlers(app)
    health = Health("ok", service.normalizer.signature())

    @app.get("/healthz", tags=["service"], responses=returns(Health, example=health))
    async def healthz() -> Response:
        """Answers once the model is loaded. It needs no token."""
        return json_response(health)

    for router in (normalizing.router, jobs.router, workbench.router, collection_routes.router):
        app.include_router(router, responses=PROBLEMS)

    @app.get("/", include_in_schema=False)
    async def front_page() -> Response:
        return FileResponse(_STATIC / "index.html")

    app.mount("/static", StaticFiles(directory=_STATIC))
    return app
