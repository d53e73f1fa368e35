"""Uploading a manuscript, following and cancelling its job, and downloading the result."""

import multiprocessing
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from sqlite3 import Connection
from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, FastAPI, Form, HTTPException, Query, Request, Response
from pydantic import Field, TypeAdapter, field_validator

from normalizer.formats.writers import ALWAYS_TAGGED

from ..corrections import Correction, pairs_of
from ..files import OutputFormat, Upload, download_output
from ..gate import accepts_upload
from ..limits import MAX_CORRECTIONS, MAX_LISTED_JOBS, MAX_WAITING_JOBS
from ..messages import LARGEST_INTEGER, Identifier, json_response, returns
from ..options import RequestOptions
from ..state import CurrentService, Service
from . import store, work
from .process import Background, Inline
from .runner import Runner
from .store import Job


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.jobs = runner = Runner(app.state.service)
    app.state.exports = CapacityLimiter(2)  # Each holds a whole output in memory.
    runner.start()
    yield
    runner.stop()
    for process in multiprocessing.active_children():  # Those of requests that were given up.
        process.kill()


router = APIRouter(prefix="/v1/jobs", tags=["jobs"], lifespan=_lifespan)

_CORRECTIONS: TypeAdapter[list[Correction]] = TypeAdapter(
    Annotated[list[Correction], Field(max_length=MAX_CORRECTIONS, fail_fast=True)]
)


class JobRequest(Upload, RequestOptions):
    """A manuscript, how to read it, and how to normalize it."""

    corrections: str = Field(
        "[]", description="As in /v1/normalize, written as JSON. Learned from for this job only."
    )

    @field_validator("corrections")
    @classmethod
    def _is_a_list_of_corrections(cls, written: str) -> str:
        _CORRECTIONS.validate_json(written)
        return written


@router.post("", status_code=202, responses=returns(Job, "The job is stored.", status=202))
@accepts_upload
def add_job(
    form: Annotated[JobRequest, Form(media_type="multipart/form-data")],
    service: CurrentService,
    request: Request,
) -> Response:
    """Upload a manuscript to be normalized in the background."""
    options, source = form.options(), form.source()
    corrections = pairs_of(_CORRECTIONS.validate_json(form.corrections))
    service.normalizer.signature(**asdict(options))  # Raises if Hunspell is wanted and missing.
    with service.database.read() as connection:
        _check_room(connection)
    run = Inline if work.is_small(source) else Background
    with run(work.survey, source, form.format) as surveys:
        survey = next(surveys)
    with service.database.write() as connection:
        _check_room(connection)
        job = store.add(connection, source, survey, options, corrections)
    request.app.state.jobs.wake()
    response = json_response(job, 202)
    response.headers["Location"] = f"{router.prefix}/{job.id}"
    return response


@router.get("", responses=returns(list[Job]))
def list_jobs(
    service: CurrentService,
    before: Annotated[
        int, Query(ge=0, le=LARGEST_INTEGER, description="Only jobs with a lower id.")
    ] = LARGEST_INTEGER,
) -> Response:
    """The newest jobs first, a page at a time."""
    with service.database.read() as connection:
        return json_response(store.newest(connection, before, MAX_LISTED_JOBS))


@router.get("/{id}", responses=returns(Job))
def get_job(id: Identifier, service: CurrentService) -> Response:
    """A job's state and progress."""
    with service.database.read() as connection:
        return json_response(store.get(connection, id))


@router.post("/{id}/cancel", responses=returns(Job))
def cancel_job(id: Identifier, service: CurrentService, request: Request) -> Response:
    """Stop a queued or running job. One that has ended stays as it is."""
    with service.database.write() as connection:
        store.finish(connection, id, "cancelled")
        job = store.get(connection, id)
    request.app.state.jobs.interrupt(id)
    return json_response(job)


@router.delete("/{id}", status_code=204)
def delete_job(id: Identifier, service: CurrentService, request: Request) -> None:
    """Erase a job with its upload and result, stopping it if need be."""
    with service.database.write() as connection:
        store.get(connection, id)
        store.delete(connection, id)
    request.app.state.jobs.interrupt(id)


@router.get(
    "/{id}/result",
    response_class=Response,
    responses={200: {"description": "The normalized manuscript.", "content": {"*/*": {}}}},
)
async def download_result(
    id: Identifier, service: CurrentService, request: Request, to: OutputFormat = "text"
) -> Response:
    """A finished job's result, in any output format."""
    return await to_thread.run_sync(_result, service, id, to, limiter=request.app.state.exports)


def _result(service: Service, id: int, output: str) -> Response:
    with service.database.read() as connection:
        job = store.get(connection, id)
        if job.state != "done":
            raise HTTPException(409, f"Job {id} has no result: its state is {job.state}.")
        source, units = store.source(connection, job), store.stored_units(connection, id)
    is_short = work.is_short(source, job.format)
    run, load = (
        (Inline, lambda: service.normalizer) if is_short else (Background, service.load_normalizer)
    )
    lacks_tags = output in ALWAYS_TAGGED and service.normalizer.has_tags and not job.options.tags
    with run(
        work.export, source, job.format, units, output, load if lacks_tags else None
    ) as contents:
        return download_output(next(contents), job.name, output)


def _check_room(connection: Connection) -> None:
    if len(store.unfinished(connection)) >= MAX_WAITING_JOBS:
        raise HTTPException(
            429,
            f"{MAX_WAITING_JOBS} jobs are waiting, which is the limit. Try again later.",
            {"Retry-After": "30"},
        )
