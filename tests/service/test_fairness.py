"""Work is admitted by its cost, dropped when abandoned, and held to a limit of memory."""

import asyncio
import threading
from types import SimpleNamespace

import pytest
from fastapi import HTTPException

from normalizer import NormalizerError
from normalizer.interruption import AbandonedError
from normalizer.service.lanes import Lane
from normalizer.service.normalizing import NormalizeRequest
from normalizer.service.process import Background
from normalizer.service.workbench.sizes import MAX_DOCUMENT_LENGTH


def test_corrections_candidates_and_rules_all_cost():
    def cost(**fields):
        return NormalizeRequest(text="zerzete zerent", **fields).cost()

    corrections = [{"original": "fwl", "normalized": "fül"}] * 1000
    assert cost() < cost(explain=True) < cost(n=100) < cost(n=100, explain=True)
    assert cost(corrections=corrections) > NormalizeRequest(text="ygen " * 4000).cost()


def test_rules_count_against_the_size_of_an_answer(server):
    body = {"text": "ygen " * 2001, "n": 100, "explain": True}
    reply = server.client.post("/v1/normalize", json=body)
    assert reply.status_code == 413
    assert "n=100 and explain is 10,000" in reply.json()["detail"]


def test_abandoned_work_is_dropped_whether_it_waits_or_runs(nz):
    has_begun, done = threading.Event(), []

    def endless():
        has_begun.set()
        for _ in range(20_000):
            nz.normalize("zerzete zerent")
        done.append("endless")

    async def scenario():
        lane, is_gone = Lane(1, most=2), asyncio.Event()

        async def receive():
            await is_gone.wait()
            return {"type": "http.disconnect"}

        client = SimpleNamespace(receive=receive)
        works = (endless, lambda: done.append("waiting"))
        tasks = [asyncio.create_task(lane.run(work, client)) for work in works]
        await asyncio.to_thread(has_begun.wait)
        with pytest.raises(HTTPException, match="429"):
            await lane.run(list)
        is_gone.set()
        outcomes = await asyncio.gather(*tasks, return_exceptions=True)
        await lane.run(lambda: done.append("next"))
        return outcomes

    assert [type(outcome) for outcome in asyncio.run(scenario())] == [AbandonedError] * 2
    assert done == ["next"]


def test_a_helper_process_cannot_pass_its_memory():
    with (
        Background(bytearray, 2**30, memory=2**29) as work,
        pytest.raises(NormalizerError, match="needs over 512 MiB"),
    ):
        next(work)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a" * (MAX_DOCUMENT_LENGTH + 1), "characters"), ("a," * 2**20, "signs")],
    ids=["long", "dense"],
)
def test_a_document_that_is_too_large_is_refused(server, text, cause):
    reply = server.client.post("/v1/documents", files={"file": ("big.txt", text.encode())})
    assert (reply.status_code, reply.json()["code"]) == (422, "file.large")
    assert cause in reply.json()["detail"]
