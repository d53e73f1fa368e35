"""Uploading a manuscript, following and cancelling its job, and downloading the result."""

import multiprocessing
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from functools import partial
from pathlib import PureWindowsPath
from sqlite3 import Connection
from typing import Annotated

from fastapi import APIRouter, FastAPI, Form, HTTPException, Query, Request, Response
from pydantic import Field, TypeAdapter, field_validator

from normalizer.formats.writers import ALWAYS_TAGGED
from normalizer.interruption import checkpoint

from ..corrections import Correction, pairs_of
from ..files import Download, OutputFormat, Upload, is_small
from ..gate import accepts_upload
from ..limits import MAX_CORRECTIONS, MAX_LISTED_JOBS, MAX_WAITING_JOBS
from ..messages import LARGEST_INTEGER, Identifier, json_response, returns
from ..options import RequestOptions
from ..process import Background, Inline
from ..spools import spool
from ..state import CurrentService, Service
from . import store, work
from .runner import Runner, is_short
from .store import Job


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.jobs = runner = Runner(app.state.service)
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
async def add_job(
    form: Annotated[JobRequest, Form(media_type="multipart/form-data")],
    service: CurrentService,
    request: Request,
) -> Response:
    """Upload a manuscript to be normalized in the background."""
    lane = service.lanes.small_files if form.is_small() else service.lanes.job_files
    job = await lane.run(partial(_add, service, form))
    request.app.state.jobs.wake()
    response = json_response(job, 202)
    response.headers["Location"] = f"{router.prefix}/{job.id}"
    return response


def _add(service: Service, form: JobRequest) -> Job:
    options, source = form.options(), form.source()
    corrections = pairs_of(_CORRECTIONS.validate_json(form.corrections))
    service.normalizer.signature(**asdict(options))  # Raises if Hunspell is wanted and missing.
    with service.database.read() as connection:
        _check_room(connection)
    run = Inline if is_small(source) else Background
    with run(work.survey, source, form.format) as surveys:
        survey = next(surveys)
    with service.database.write() as connection:
        _check_room(connection)
        return store.add(connection, source, survey, options, corrections)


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
    lanes = service.lanes
    is_quick = await lanes.small_files.run(partial(_is_quick, service, id), request)
    lane = lanes.small_files if is_quick else lanes.job_files
    return await lane.run(partial(_result, service, id, to, is_quick), request)


def _is_quick(service: Service, id: int) -> bool:
    with service.database.read() as connection:
        job = store.get(connection, id)
        return job.sections == 1 and is_short(store.source(connection, job), job.format)


def _result(service: Service, id: int, output: str, is_quick: bool) -> Response:
    with service.database.read() as connection:
        job = store.get(connection, id)
        if job.state != "done":
            raise HTTPException(409, f"Job {id} has no result: its state is {job.state}.")
        source, units = store.source(connection, job), store.stored_units(connection, id)
    run, load = (
        (Inline, lambda: service.normalizer) if is_quick else (Background, service.load_normalizer)
    )
    lacks_tags = output in ALWAYS_TAGGED and service.normalizer.has_tags and not job.options.tags
    with run(
        work.export, source, job.format, units, output, load if lacks_tags else None
    ) as contents:
        file = spool()
        for block in contents:
            checkpoint()
            file.write(block)
    return Download.of_output(file, PureWindowsPath(job.name).stem, output).response()


def _check_room(connection: Connection) -> None:
    if len(store.unfinished(connection)) >= MAX_WAITING_JOBS:
        raise HTTPException(
            429,
            f"{MAX_WAITING_JOBS} jobs are waiting, which is the limit. Try again later.",
            {"Retry-After": "30"},
        )
