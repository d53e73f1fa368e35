"""What the workbench's routes share."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Annotated, Any

from anyio import to_thread
from fastapi import Depends, FastAPI, Query, Request

from ..files import Upload
from ..lanes import Lane
from .search import MAX_LISTED
from .suggestions import Workbench

_SMALL_DOCUMENT_BYTES = 2**20


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.workbench = Workbench(app.state.service)
    yield


async def _workbench(request: Request) -> Workbench:
    workbench: Workbench = request.app.state.workbench
    return workbench


async def in_lane[Result](
    workbench: Workbench, document: int, work: Callable[[], Result], request: Request | None = None
) -> Result:
    """Work that goes through a whole document waits with others of its size."""

    def is_large() -> bool:
        with workbench.reading(document) as stored:
            return stored.size() > _SMALL_DOCUMENT_BYTES

    lanes = workbench.lanes
    lane = lanes.documents if await to_thread.run_sync(is_large) else lanes.small_files
    return await lane.run(work, request)


def upload_lane(workbench: Workbench, upload: Upload) -> Lane:
    return workbench.lanes.small_files if upload.is_small() else workbench.lanes.documents


Bench = Annotated[Workbench, Depends(_workbench)]
Limit = Annotated[int, Query(ge=1, le=MAX_LISTED)]
FILE: dict[int | str, dict[str, Any]] = {200: {"description": "The file.", "content": {"*/*": {}}}}
