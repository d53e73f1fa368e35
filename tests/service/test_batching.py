"""Concurrent single words share a trip to the decoder, and the cache of answers is bounded."""

import asyncio

import httpx
import pytest
from starlette.responses import Response

from normalizer import Options
from normalizer.errors import InputError
from normalizer.service import batching

WORDS = ["zerzete", "zerent", "ygen", "zerent"]


class Recording:
    """The real normalizer, with a record of the batches that it is given."""

    def __init__(self, normalizer):
        self.signature = normalizer.signature
        self._normalizer = normalizer
        self.batches = []

    def suggest_many(self, words, **options):
        self.batches.append(words)
        if "unusable" in words:
            raise InputError("This word cannot be used.")
        return self._normalizer.suggest_many(words, **options)


def ask(suggester, words):
    async def route(scope, receive, send):
        query = scope["query_string"]
        answer = await suggester.suggest(query, query.decode(), Options())
        await Response(answer)(scope, receive, send)

    async def together():
        transport = httpx.ASGITransport(batching.Remembered(route, suggester))
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
            return await asyncio.gather(*(client.get(f"{batching.PATH}?{word}") for word in words))

    return [answer.json()["word"] for answer in asyncio.run(together())]


def test_waiting_words_form_one_batch_and_are_remembered(nz):
    recording = Recording(nz)
    suggester = batching.Suggester(recording)
    assert ask(suggester, WORDS) == ask(suggester, WORDS) == WORDS
    assert recording.batches == [["zerzete", "zerent", "ygen"]]


def test_the_least_recently_used_answers_are_forgotten(nz, monkeypatch):
    monkeypatch.setattr(batching, "MAX_CACHED_BYTES", 5000)
    recording = Recording(nz)
    suggester = batching.Suggester(recording)
    for letter in "abcdefghijklmnop":
        ask(suggester, ["ygen", f"zer{letter}"])
    ask(suggester, ["ygen", "zera"])
    assert recording.batches[-1] == ["zera"]
    assert sum("ygen" in batch for batch in recording.batches) == 1


def test_a_failed_batch_does_not_stop_later_ones(nz):
    suggester = batching.Suggester(Recording(nz))
    with pytest.raises(InputError):
        ask(suggester, ["unusable"])
    assert ask(suggester, WORDS) == WORDS
