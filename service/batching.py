"""Answers concurrent single-word requests together.

A trip to a worker thread and into the decoder costs more than the word itself. So while one batch
is being decoded, the words that arrive wait and form the next: an idle server adds no delay, and
a busy one pays for the trip once per batch.
"""

import asyncio
from dataclasses import asdict

import msgspec
from cachetools import LRUCache

from normalizer import Candidate, Normalizer, Options

MAX_CACHED_BYTES = 32 * 2**20
"""Answers to single-word requests that the service remembers."""

_Question = tuple[str, Options]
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
        self._cache: LRUCache[_Question, bytes] = LRUCache(
            MAX_CACHED_BYTES, lambda answer: len(answer) + _ENTRY_OVERHEAD_BYTES
        )

    async def suggest(self, word: str, options: Options) -> bytes:
        """`Suggestions` as JSON."""
        if (answer := self._cache.get((word, options))) is not None:
            return answer
        batch = self._waiting.setdefault(options, {})
        if word not in batch:
            batch[word] = asyncio.get_running_loop().create_future()
        if self._decoding is None:
            self._decoding = asyncio.create_task(self._decode_waiting())
        return await asyncio.shield(batch[word])

    async def _decode_waiting(self) -> None:
        while self._waiting:
            options = next(iter(self._waiting))
            batch = self._waiting.pop(options)
            try:
                answers = await asyncio.to_thread(self._decode, list(batch), options)
            except Exception as error:
                for future in batch.values():
                    future.set_exception(error)
                continue
            for (word, future), answer in zip(batch.items(), answers, strict=True):
                future.set_result(answer)
                self._cache[word, options] = answer
        self._decoding = None

    def _decode(self, words: list[str], options: Options) -> list[bytes]:
        values = asdict(options)
        signature = self._normalizer.signature(**values)
        return [
            msgspec.json.encode(Suggestions(word, candidates, signature))
            for word, candidates in zip(
                words, self._normalizer.suggest_many(words, **values), strict=True
            )
        ]
