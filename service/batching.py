"""Answers concurrent single-word requests together.

A trip to a worker thread and into the decoder costs more than the word itself. So while one batch
is being decoded, the words that arrive wait and form the next: an idle server adds no delay, and
a busy one pays for the trip once per batch.
"""

import asyncio
from dataclasses import asdict

import msgspec
from cachetools import LRUCache
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from normalizer import Candidate, Normalizer, Options

PATH = "/v1/suggest"

MAX_CACHED_BYTES = 32 * 2**20
"""Answers to single-word requests that the service remembers."""

_CANDIDATES_PER_BATCH = 500
_ENTRY_OVERHEAD_BYTES = 500


class Suggestions(msgspec.Struct):
    """The ranked spellings of one word."""

    word: str
    candidates: list[Candidate]
    signature: str


class Suggester:
    """Used from the event loop only."""

    def __init__(self, normalizer: Normalizer) -> None:
        self._normalizer = normalizer
        self._waiting: dict[Options, dict[str, asyncio.Future[bytes]]] = {}
        self._decoding: asyncio.Task[None] | None = None
        self.cache: LRUCache[bytes, bytes] = LRUCache(
            MAX_CACHED_BYTES, lambda answer: len(answer) + _ENTRY_OVERHEAD_BYTES
        )

    async def suggest(self, query: bytes, word: str, options: Options) -> bytes:
        """`Suggestions` as JSON, which is remembered for the query string that asked."""
        answer = await self._in_batch(word, options)
        if len(query) < len(answer):  # The cache weighs only answers, and a query may be padded.
            self.cache[query] = answer
        return answer

    async def _in_batch(self, word: str, options: Options) -> bytes:
        batch = self._waiting.setdefault(options, {})
        if word not in batch:
            batch[word] = asyncio.get_running_loop().create_future()
        if self._decoding is None:
            self._decoding = asyncio.create_task(self._decode_waiting())
        return await asyncio.shield(batch[word])

    async def _decode_waiting(self) -> None:
        while self._waiting:
            options, batch = self._next_batch()
            try:
                answers = await asyncio.to_thread(self._decode, list(batch), options)
            except Exception as error:
                for future in batch.values():
                    future.set_exception(error)
                continue
            for future, answer in zip(batch.values(), answers, strict=True):
                future.set_result(answer)
        self._decoding = None

    def _next_batch(self) -> tuple[Options, dict[str, asyncio.Future[bytes]]]:
        """Each set of options takes its turn, and costly ones take only a few words in it."""
        options = next(iter(self._waiting))
        waiting = self._waiting.pop(options)
        words = list(waiting)[: _CANDIDATES_PER_BATCH // options.n]
        batch = {word: waiting.pop(word) for word in words}
        if waiting:
            self._waiting[options] = waiting
        return options, batch

    def _decode(self, words: list[str], options: Options) -> list[bytes]:
        values = asdict(options)
        signature = self._normalizer.signature(**values)
        return [
            msgspec.json.encode(Suggestions(word, candidates, signature))
            for word, candidates in zip(
                words, self._normalizer.suggest_many(words, **values), strict=True
            )
        ]


class Remembered:
    """ASGI middleware. Most words of a text have been asked before, and routing and parsing such
    a request would cost more than all the rest of it."""

    def __init__(self, app: ASGIApp, suggester: Suggester) -> None:
        self._app, self._cache = app, suggester.cache

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_word = scope.get("path") == PATH and scope.get("method") == "GET"
        answer = is_word and self._cache.get(scope["query_string"])
        app = Response(answer, media_type="application/json") if answer else self._app
        await app(scope, receive, send)
