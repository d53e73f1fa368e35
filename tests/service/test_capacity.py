"""Past its capacity the service refuses with Retry-After, and then recovers."""

import asyncio
import http.client
import logging
import time
from contextlib import ExitStack, closing

import httpx
import pytest
from fastapi import FastAPI

from normalizer.service import gate, limits


def wait_for_status(request, status):
    deadline = time.monotonic() + 30
    while (response := request()).status_code != status:
        assert time.monotonic() < deadline, response.text
    return response


@pytest.mark.parametrize(
    ("path", "content_type", "limit"),
    [
        ("/v1/normalize", "application/json", limits.MAX_ACTIVE_REQUESTS),
        ("/v1/jobs", "multipart/form-data; boundary=b", limits.MAX_ACTIVE_UPLOADS),
    ],
)
def test_requests_past_the_capacity_are_told_to_retry(server, path, content_type, limit):
    headers = {"Content-Type": content_type}

    def one_more():
        return server.client.post(path, headers=headers)

    with ExitStack() as unfinished:
        for _ in range(limit):
            connection = http.client.HTTPConnection("127.0.0.1", server.port)
            unfinished.enter_context(closing(connection))
            connection.request("POST", path, headers=headers | {"Content-Length": "9"})
        assert int(wait_for_status(one_more, 429).headers["retry-after"]) > 0
        assert server.client.get("/healthz").status_code == 200
    wait_for_status(one_more, 422)
    assert "Unexpected" not in server.log


def through_gate(app, path, **request):
    async def post():
        transport = httpx.ASGITransport(gate.Gate(app, None))
        async with httpx.AsyncClient(transport=transport) as client:
            return await client.post(f"http://localhost{path}", **request)

    return asyncio.run(post())


def test_a_body_that_stops_arriving_gives_up_its_place(monkeypatch):
    monkeypatch.setattr(gate, "MAX_SILENT_SECONDS", 0.05)
    app = FastAPI()

    @app.post("/v1/words")
    def count(words: list[str]):
        return len(words)

    async def stalled():
        yield b'["ygen"'
        await asyncio.sleep(30)

    assert through_gate(app, "/v1/words", content=stalled()).status_code == 408


def test_a_fault_is_logged_without_the_text_that_caused_it(caplog):
    async def faulty(scope, receive, send):
        raise KeyError(scope["query_string"])

    with caplog.at_level(logging.ERROR):
        response = through_gate(faulty, "/v1/suggest?word=zerent")
    assert response.status_code == 500
    assert "KeyError" in caplog.text and "faulty" in caplog.text
    assert "zerent" not in caplog.text + response.text


def test_large_bodies_share_a_budget_that_small_ones_do_not_need(server):
    def post(padding):
        body, headers = b'{"text": "ygen"}' + b" " * padding, {"Content-Type": "application/json"}
        return server.client.post("/v1/normalize", content=body, headers=headers)

    with ExitStack() as unfinished:
        for _ in range(limits.MAX_ACTIVE_BODY_BYTES // limits.MAX_BODY_BYTES):
            connection = http.client.HTTPConnection("127.0.0.1", server.port)
            unfinished.enter_context(closing(connection))
            length = {"Content-Length": str(limits.MAX_BODY_BYTES)}
            connection.request("POST", "/v1/normalize", headers=length)
        assert post(0).status_code == 200
        wait_for_status(lambda: post(70_000), 429)
    wait_for_status(lambda: post(70_000), 200)
