"""A running server. To read is to have a job's upload accepted, and to write is to download it."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from benchmarks import load
from benchmarks.features.cases import SETTINGS, Case, Input
from normalizer.formats import readers, writers
from tests.servers import Server
from tests.service.manuscripts import result, upload, wait_for
from tests.workbench.manuscript import Json, Manuscript, seen

_CONNECTIONS = 32
_LINES_A_REQUEST = 1_000
"""A Bible is past the limit of one request."""


def cases(server: Server, given: Input) -> Iterator[Case]:
    yield from _normalizing(server, given)
    yield from _jobs(server, given)
    yield from _workbench(server, given)


def _normalizing(server: Server, given: Input) -> Iterator[Case]:
    def post(text: str, **fields: object) -> None:
        server.client.post("/v1/normalize", json={"text": text, **fields}).raise_for_status()

    def normalize(**fields: object) -> None:
        for start in range(0, len(given.lines), _LINES_A_REQUEST):
            post("\n".join(given.lines[start : start + _LINES_A_REQUEST]), **fields)

    def suggest() -> None:
        requests = [load.suggest(word) for word in given.distinct_words]
        assert not load.send(server.port, requests, min(_CONNECTIONS, len(requests))).errors

    yield Case("running text", normalize, lengthy=True)
    # A second call would time the cache.
    yield Case("suggest", suggest, partial(post, "a"), lengthy=True, repeatable=False)
    for name, options in SETTINGS.items():
        yield Case(name, partial(normalize, **options), partial(post, "a", **options), lengthy=True)
    corrections = [{"original": old, "normalized": new} for old, new in given.corrections]
    yield Case("adaptation", partial(normalize, corrections=corrections), lengthy=True)


def _jobs(server: Server, given: Input) -> Iterator[Case]:
    client = server.client

    @cache
    def finished_job(path: Path) -> int:
        job = wait_for(client, upload(client, path.read_bytes(), path.name).json()["id"])
        assert job["state"] == "done", job
        return job["id"]

    def read(format: str) -> None:
        path = given.files[format]
        accepted = upload(client, path.read_bytes(), path.name, **{"from": format})
        client.delete(accepted.raise_for_status().headers["location"]).raise_for_status()

    def write(format: str) -> None:
        result(client, finished_job(given.source_for(format)), format)

    yield Case("job", partial(finished_job, given.text_file), repeatable=False)
    for format in readers.NAMES:
        yield Case(f"read {format}", partial(read, format), prepare=lambda: given.files)
    for format in writers.NAMES:
        prepare = partial(finished_job, given.source_for(format))
        yield Case(f"write {format}", partial(write, format), prepare)


def _workbench(server: Server, given: Input) -> Iterator[Case]:
    word: Json = {}

    @cache
    def document() -> Manuscript:
        return Manuscript(server.client, given.text)

    def find_unchecked_word() -> None:
        page = document().get("/pages/1", suggest=False)
        word.update(
            next(w for w in page["words"] if (w["kind"], w["status"]) == ("word", "suggested"))
        )

    def apply_and_undo() -> None:
        document().step("apply", word=seen(word), form=word["normalized"])
        document().step("undo")

    def of_collection(path: str, **query: str) -> None:
        url = f"/v1/collections/{document().collection}/{path}"
        server.client.get(url, params=query).raise_for_status()

    looks = {
        "open a page": lambda: document().get("/pages/1"),
        "explain a word": lambda: document().get(f"/words/{word['start']}"),
        "search": lambda: document().get("/words", q=word["original"]),
        "search the collection": lambda: of_collection("words", q=word["original"]),
        "spellings of a lemma": lambda: of_collection("spellings", q=word["lemma"], layer="lemma"),
        "consistency": lambda: of_collection("inconsistencies"),
        "review queue": lambda: document().get("/queue"),
    }
    steps = {
        "apply to all, and undo": apply_and_undo,
        "choose": lambda: document().choose(word, word["normalized"]),
    }
    yield Case("workbench: upload", document, repeatable=False)
    for name, call in looks.items():
        yield Case(f"workbench: {name}", call, find_unchecked_word)
    for name, call in steps.items():
        yield Case(f"workbench: {name}", call, find_unchecked_word, repeatable=False)
    yield Case(
        "workbench: export",
        lambda: document().export("tei"),
        prepare=document,
        lengthy=True,
        repeatable=False,
    )
