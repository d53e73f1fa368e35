"""The HTTP routes of documents."""

from functools import partial
from typing import Annotated, Literal

import msgspec
from anyio import to_thread
from fastapi import APIRouter, Form, Query, Request, Response
from fastapi import Body as BodyParameter
from pydantic import Field

from ..files import Download, OutputFormat
from ..gate import accepts_upload
from ..messages import LARGEST_INTEGER, Body, Identifier, json_response, returns
from ..spools import spool, spooled_response
from . import history
from .actions import Action, Annotator, Name, Offset
from .batches import NewDocuments
from .collections import FIRST
from .conflicts import ConflictError
from .documents import all_documents, update_document
from .exporting import export
from .finding import find
from .importing import import_document
from .records import (
    Change,
    Conflicts,
    DocumentSummary,
    Found,
    Page,
    PageSummary,
    Position,
    QueueItem,
    Saved,
    Spellings,
    Step,
    Word,
)
from .review import review_queue
from .search import Search
from .spellings import Wanted, spellings
from .state import FILE, Bench, Limit, in_lane, lifespan, upload_lane
from .suggestions import Workbench

router = APIRouter(prefix="/v1/documents", tags=["workbench"], lifespan=lifespan)


class NewDocument(NewDocuments):
    collection: Offset = FIRST


class DocumentChange(Body):
    name: Name | None = None
    deleted: bool | None = Field(None, description="False restores a deleted document.")
    collection: Offset | None = Field(None, description="Moves it there.")


class NewPosition(Body):
    annotator: Annotator
    start: Offset


@router.get("", responses=returns(list[DocumentSummary]))
def list_documents(
    workbench: Bench, deleted: bool = False, collection: Offset | None = None
) -> Response:
    """The documents, or the deleted ones, the most recently changed first."""
    with workbench.database.read() as connection:
        return json_response(all_documents(connection, deleted=deleted, collection=collection))


@router.post("", status_code=201, responses=returns(DocumentSummary, status=201))
@accepts_upload
async def add_document(
    workbench: Bench, upload: Annotated[NewDocument, Form(media_type="multipart/form-data")]
) -> Response:
    """Upload a manuscript. The answer comes when all of it is normalized and stored."""

    def work() -> DocumentSummary:
        reading = upload.reading(upload.collection)
        return import_document(workbench, upload.source(), reading, upload.key)

    return json_response(await upload_lane(workbench, upload).run(work), 201)


@router.get("/{id}", responses=returns(DocumentSummary))
def get_document(workbench: Bench, id: Identifier) -> Response:
    """A document's name, progress and revision."""
    with workbench.reading(id) as document:
        return json_response(document.summary())


@router.patch("/{id}", responses=returns(DocumentSummary))
def change_document(workbench: Bench, id: Identifier, change: DocumentChange) -> Response:
    """Rename, move or restore a document."""
    with workbench.database.write() as connection:
        changed = update_document(connection, id, **change.model_dump())
    return json_response(changed)


@router.delete("/{id}", responses=returns(DocumentSummary))
def delete_document(workbench: Bench, id: Identifier) -> Response:
    """Hide a document. Nothing is erased, so it can be restored."""
    with workbench.database.write() as connection:
        return json_response(update_document(connection, id, deleted=True))


@router.get("/{id}/pages", responses=returns(list[PageSummary]))
def list_pages(workbench: Bench, id: Identifier) -> Response:
    """Every page's label, first offset and progress."""
    with workbench.reading(id) as document:
        return json_response(document.outline())


@router.get("/{id}/pages/{number}", responses=returns(Page))
def get_page(
    workbench: Bench, id: Identifier, number: Identifier, suggest: bool = True
) -> Response:
    """A page's words with fresh candidates; with `suggest=false` as stored, without any."""
    with workbench.reading(id) as document:
        return json_response(workbench.page(document, number) if suggest else document.page(number))


@router.get("/{id}/words", responses=returns(Found))
def find_words(workbench: Bench, id: Identifier, search: Annotated[Search, Query()]) -> Response:
    """Search, or list the occurrences of a spelling, in the text's order."""
    return json_response(find(workbench, id, search, in_document=True))


@router.get("/{id}/spellings", responses=returns(Spellings))
def list_spellings(
    workbench: Bench, id: Identifier, wanted: Annotated[Wanted, Query()]
) -> Response:
    """Every spelling of a modern word or a lemma, with its count and first places."""
    return json_response(spellings(workbench, id, wanted, in_document=True))


@router.get("/{id}/words/{start}", responses=returns(Word))
def explain_word(workbench: Bench, id: Identifier, start: Identifier) -> Response:
    """A word with its candidates and the rules that give each."""
    with workbench.reading(id) as document:
        return json_response(workbench.explained(document, start))


@router.get("/{id}/queue", responses=returns(list[QueueItem]))
def get_queue(workbench: Bench, id: Identifier, limit: Limit = 20) -> Response:
    """The words whose checking removes the most expected errors, one of each spelling."""
    return json_response(review_queue(workbench, id, limit, in_document=True))


@router.post("/{id}/refresh", responses=returns(DocumentSummary))
async def refresh_document(request: Request, workbench: Bench, id: Identifier) -> Response:
    """Rescore every page that has undecided words and has not seen the latest step."""
    await in_lane(workbench, id, partial(workbench.refresh, id), request)
    return await to_thread.run_sync(get_document, workbench, id)


@router.post(
    "/{id}/steps",
    responses=returns(Saved) | returns(Conflicts, "Nothing was saved.", status=409),
)
async def take_step(
    workbench: Bench,
    id: Identifier,
    action: Annotated[Action, BodyParameter(discriminator="action")],
    suggest: bool = True,
) -> Response:
    """Choose, apply, join, split, recut, flag, transcribe, accept, undo or redo.

    The step is on the disk before the answer is sent. The answer has the page of the step's first
    word, with suggestions that have learned from it unless `suggest=false`.
    """
    work = partial(_take_step, workbench, id, action, suggest)
    if action.action == "accept":
        return await in_lane(workbench, id, work)
    return await to_thread.run_sync(work)


def _take_step(workbench: Workbench, id: int, action: Action, suggest: bool) -> Response:
    if action.action == "accept":
        workbench.refresh(id)
    try:
        with workbench.writing(id) as document:
            step, skipped, elsewhere = history.take_step(document, action, workbench.normalizer)
    except ConflictError as error:
        return json_response(Conflicts(str(error), "conflict", {}, error.conflicts), 409)
    with workbench.reading(id) as document:
        page = None
        if step and step.start is not None:
            number = document.line_at(step.start)["page"]
            page = workbench.page(document, number) if suggest else document.page(number)
    with workbench.reading(id) as document:
        return json_response(Saved(step, skipped, elsewhere, document.summary(), page))


@router.get("/{id}/steps", responses=returns(list[Step]))
def list_steps(
    workbench: Bench,
    id: Identifier,
    before: Annotated[int, Query(ge=0, le=LARGEST_INTEGER)] = LARGEST_INTEGER,
    limit: Limit = 50,
) -> Response:
    """The history, newest first, from before the step with the given id."""
    with workbench.reading(id) as document:
        return json_response(history.steps_before(document, before, limit))


@router.get("/{id}/steps/{step}", responses=returns(list[Change]))
async def get_changes(
    request: Request, workbench: Bench, id: Identifier, step: Identifier
) -> Response:
    """The words as they were before and after a step."""

    def work() -> Response:
        listed = spool()
        with workbench.reading(id) as document:
            for change in history.changes_of(document, step):
                listed.write(b"," * bool(listed.tell()) + msgspec.json.encode(change))
        listed.write(b"]")
        return spooled_response(listed, "application/json", opening=b"[")

    return await in_lane(workbench, id, work, request)


@router.get("/{id}/position", responses=returns(Position))
def get_position(workbench: Bench, id: Identifier, annotator: Annotator) -> Response:
    """Where an annotator left off."""
    with workbench.reading(id) as document:
        return json_response(Position(document.position(annotator)))


@router.put("/{id}/position", responses=returns(Position))
def set_position(workbench: Bench, id: Identifier, position: NewPosition) -> Response:
    """Remember where an annotator is."""
    with workbench.writing(id) as document:
        document.set_position(position.annotator, position.start)
    return json_response(Position(position.start))


@router.get("/{id}/export", response_class=Response, responses=FILE)
async def export_document(
    request: Request,
    workbench: Bench,
    id: Identifier,
    to: OutputFormat | Literal["pairs"] = "tsv",
    tags: bool = False,
) -> Response:
    """The document in an output format, or its checked `pairs` for `normalizer train`.

    `tags` adds lemmas and tags to tables, TEI and JSON Lines.
    CoNLL-U and vertical always have them.
    """
    workbench.normalizer.signature(tags=tags)  # Raises if the model has none to give.

    def work() -> Download:
        with workbench.reading(id) as document:
            return export(workbench, document, to, tags=tags)

    return (await in_lane(workbench, id, work, request)).response()
