"""The HTTP routes of collections."""

from collections.abc import AsyncIterator
from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import StreamingResponse

from normalizer.formats import writers

from ..gate import accepts_upload
from ..messages import Body, Identifier, json_response, returns
from .actions import Name, Offset
from .batches import NewDocuments, import_all
from .bundles import export_collection
from .collections import add_collection, all_collections, collection_of, rename_collection
from .finding import find
from .records import Collection, Found, Inconsistencies, QueueItem, Spellings, Uploaded
from .review import review_queue
from .search import Search
from .spellings import Wanted, inconsistencies, spellings
from .state import FILE, Bench, Limit, upload_lane

router = APIRouter(prefix="/v1/collections", tags=["workbench"])

if TYPE_CHECKING:
    Bundle = str
else:
    Bundle = Literal[(*(n for n in writers.NAMES if n not in writers.IN_PLACE), "pairs", "model")]

_JSON_LINES = "application/jsonl"
_OUTCOMES = returns(Uploaded, "A line for each file, as soon as it is stored or refused.")
_OUTCOMES[200]["content"] = {_JSON_LINES: _OUTCOMES[200]["content"]["application/json"]}


class Naming(Body):
    name: Name


@router.get("", responses=returns(list[Collection]))
def list_collections(workbench: Bench) -> Response:
    """The collections, the oldest first."""
    with workbench.database.read() as connection:
        return json_response(all_collections(connection))


@router.post("", status_code=201, responses=returns(Collection, status=201))
def create_collection(workbench: Bench, naming: Naming) -> Response:
    """Start an empty collection."""
    with workbench.database.write() as connection:
        return json_response(add_collection(connection, naming.name), 201)


@router.patch("/{id}", responses=returns(Collection))
def change_collection(workbench: Bench, id: Identifier, naming: Naming) -> Response:
    """Rename a collection."""
    with workbench.database.write() as connection:
        return json_response(rename_collection(connection, id, naming.name))


@router.post("/{id}/documents", response_class=StreamingResponse, responses=_OUTCOMES)
@accepts_upload
async def add_documents(
    workbench: Bench,
    id: Identifier,
    upload: Annotated[NewDocuments, Form(media_type="multipart/form-data")],
) -> Response:
    """Upload a manuscript, or a ZIP archive of many."""
    with workbench.database.read() as connection:
        collection_of(connection, id)
    lane, outcomes = upload_lane(workbench, upload), import_all(workbench, upload, id)

    async def lines() -> AsyncIterator[bytes]:
        async with lane.turn(may_refuse=False):
            while outcome := await lane.call(lambda: next(outcomes, None)):
                yield msgspec.json.encode(outcome) + b"\n"

    # A proxy that gathered the lines would hide the progress.
    return StreamingResponse(lines(), media_type=_JSON_LINES, headers={"X-Accel-Buffering": "no"})


@router.get("/{id}/words", responses=returns(Found))
def find_in_collection(
    workbench: Bench, id: Identifier, search: Annotated[Search, Query()]
) -> Response:
    """Search, or list the occurrences of a spelling, in the order of the documents."""
    return json_response(find(workbench, id, search, in_document=False))


@router.get("/{id}/spellings", responses=returns(Spellings))
def list_spellings_in_collection(
    workbench: Bench, id: Identifier, wanted: Annotated[Wanted, Query()]
) -> Response:
    """Every spelling of a modern word or a lemma, with its count and first places."""
    return json_response(spellings(workbench, id, wanted, in_document=False))


@router.get("/{id}/inconsistencies", responses=returns(Inconsistencies))
def list_inconsistencies(
    workbench: Bench, id: Identifier, limit: Limit = 50, offset: Offset = 0
) -> Response:
    """The spellings that were checked to different forms, by whom and where."""
    with workbench.scope(id, of_document=False) as scope:
        return json_response(inconsistencies(scope, limit, offset))


@router.get("/{id}/queue", responses=returns(list[QueueItem]))
def get_collection_queue(workbench: Bench, id: Identifier, limit: Limit = 20) -> Response:
    """The words whose checking removes the most expected errors, one of each spelling."""
    return json_response(review_queue(workbench, id, limit, in_document=False))


@router.get("/{id}/export", response_class=Response, responses=FILE)
async def export_whole_collection(
    request: Request, workbench: Bench, id: Identifier, to: Bundle = "tsv", tags: bool = False
) -> Response:
    """A ZIP archive of the documents in an output format, the checked `pairs`, or the served
    `model` with those pairs built in, as `normalizer train --base` makes it."""
    workbench.normalizer.signature(tags=tags)  # Raises if the model has none to give.
    work = partial(export_collection, workbench, id, to, tags=tags)
    return (await workbench.lanes.documents.run(work, request)).response()
