"""Nothing acknowledged is lost to a kill, a stop or a full disk, and nothing half done shows."""

import random
import resource
import threading
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
import pytest

from normalizer.text.sections import SECTION_LENGTH
from tests.service.manuscripts import (
    PAGE,
    add_document,
    choose,
    long_text,
    result,
    upload,
    wait_for,
    words_of,
)

TEXT = long_text(3 * SECTION_LENGTH)


@pytest.fixture(scope="module")
def expected(nz):
    return nz.normalize(TEXT).text


def checked(client, document):
    words = words_of(client, document)
    return {w["start"]: w["normalized"] for w in words if w["status"] != "suggested"}


def test_kills_at_random_moments_lose_nothing(start_server, expected):
    chance = random.Random(1)
    server = start_server()
    document = add_document(server.client, long_text(20_000))
    words = iter(words_of(server.client, document))
    job = upload(server.client, TEXT.encode()).json()["id"]
    wait_for(server.client, job, lambda job: job["sections_done"] > 0)
    acknowledged = {}
    for _ in range(3):
        sections_done = server.client.get(f"/v1/jobs/{job}").json()["sections_done"]
        helpers = psutil.Process(server.process.pid).children()
        killer = threading.Timer(chance.uniform(0, 0.5), server.process.kill)
        with pytest.raises(httpx.TransportError):
            for number, word in enumerate(words):
                form = "".join(chance.choices("aeiklmnt", k=8))
                assert choose(server.client, document, word, form).status_code == 200
                acknowledged[word["start"]] = form
                if number == 0:
                    killer.start()
        server.kill()
        server.start()
        assert checked(server.client, document).items() >= acknowledged.items()
        assert server.client.get(f"/v1/jobs/{job}").json()["sections_done"] >= sections_done
        for helper in psutil.wait_procs(helpers, timeout=0)[1]:
            assert_ends(helper)
    assert wait_for(server.client, job)["state"] == "done"
    assert result(server.client, job).text == expected


def assert_ends(process):
    """An orphan stays a zombie where nothing reaps it, as in a container."""
    with suppress(psutil.NoSuchProcess):
        for _ in range(600):
            if process.status() == psutil.STATUS_ZOMBIE:
                return
            with suppress(psutil.TimeoutExpired):
                process.wait(0.1)
        pytest.fail(f"{process} outlived the server")


def test_sigterm_finishes_requests_and_keeps_the_job(start_server, expected):
    server = start_server()
    job = upload(server.client, TEXT.encode()).json()["id"]
    wait_for(server.client, job, lambda job: job["state"] == "running")

    def body_that_straddles_the_signal():
        yield b'{"text": '
        assert server.client.get("/healthz").is_success  # So the first part has been read.
        server.process.terminate()
        yield b'"ygen"}'

    response = server.client.post(
        "/v1/normalize",
        content=body_that_straddles_the_signal(),
        headers={"Content-Type": "application/json"},
    )
    assert response.json()["text"] == "igen"
    assert server.process.wait(30) == 0
    assert server.log.splitlines()[-1].startswith("Ready at")
    assert not Path(f"{server.database}-wal").exists()
    server.start()
    assert wait_for(server.client, job)["state"] == "done"
    assert result(server.client, job).text == expected


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
def test_a_full_disk_refuses_writes_and_loses_nothing(start_server, expected):
    server = start_server()
    client = server.client
    document = add_document(client, PAGE)
    first, second, *_ = words_of(client, document)
    assert choose(client, document, first, "Virág").status_code == 200
    job = upload(client, TEXT.encode()).json()["id"]

    # No file of the server's can be written past its first page from now on.
    room = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (4096, room[1]))
    for refused in (
        choose(client, document, second, "virága"),
        upload(client, b"ygen"),
        upload(client, TEXT.encode() * 3),  # Large enough to pass through a temporary file.
    ):
        assert refused.status_code == 503
        assert "free space" in refused.json()["detail"]
        assert "retry-after" in refused.headers
    assert client.post("/v1/normalize", json={"text": "ygen"}).json()["text"] == "igen"
    assert client.get(f"/v1/jobs/{job}/result").status_code == 409
    assert checked(client, document) == {first["start"]: "Virág"}

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, room)
    assert choose(client, document, second, "virága").status_code == 200
    assert wait_for(client, job)["state"] == "done"
    assert result(client, job).text == expected
    assert len(client.get("/v1/jobs").json()) == 1


def test_without_a_writable_database_normalizing_still_works(start_server, tmp_path):
    (tmp_path / "file").touch()
    server = start_server("--db", str(tmp_path / "file" / "db.sqlite"))
    assert "--db" in server.log
    assert server.client.post("/v1/normalize", json={"text": "ygen"}).json()["text"] == "igen"
    for response in (server.client.get("/v1/documents"), upload(server.client, b"ygen")):
        assert response.status_code == 503
        assert "--db" in response.json()["detail"]
