"""Work of different sizes waits in different lanes, so that nothing large holds up anything small.

A lane also bounds memory: what waits in it holds little, and little runs at once.
"""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from anyio import CapacityLimiter, to_thread
from fastapi import HTTPException, Request

from normalizer.interruption import AbandonedError, abandoned

from .errors import RETRY_AFTER
from .limits import MAX_ACTIVE_REQUESTS, MAX_WAITING_LARGE


class Lane:
    """Used from the event loop only."""

    def __init__(self, at_once: int, most: int = MAX_ACTIVE_REQUESTS) -> None:
        self._turns = asyncio.Semaphore(at_once)
        self._threads = CapacityLimiter(at_once)
        self._room = most

    @asynccontextmanager
    async def turn(self, *, may_refuse: bool = True) -> AsyncIterator[None]:
        if may_refuse and self._room <= 0:
            raise HTTPException(429, "Too much large work is waiting. Try again.", RETRY_AFTER)
        self._room -= 1
        try:
            async with self._turns:
                yield
        finally:
            self._room += 1

    async def call[Result](self, work: Callable[[], Result]) -> Result:
        """In a thread, during a `turn`."""
        return await to_thread.run_sync(work, limiter=self._threads)

    async def run[Result](
        self, work: Callable[[], Result], request: Request | None = None
    ) -> Result:
        """Work that serves only a `request` is dropped when its client goes away."""
        is_gone, has_begun = threading.Event(), False

        async def in_turn() -> Result:
            nonlocal has_begun
            async with self.turn():
                has_begun = True
                abandoned.set(is_gone)
                return await self.call(work)

        async def watch(request: Request) -> None:
            while (await request.receive())["type"] != "http.disconnect":
                pass
            is_gone.set()
            # Work that has begun keeps its turn until it has stopped.
            if not has_begun:
                running.cancel()

        running = asyncio.create_task(in_turn())
        watcher = request and asyncio.create_task(watch(request))
        try:
            return await running
        except asyncio.CancelledError:
            if is_gone.is_set():
                raise AbandonedError from None
            raise
        finally:
            is_gone.set()
            if watcher:
                watcher.cancel()


class Lanes:
    def __init__(self) -> None:
        self.phrases, self.pages, self.books = Lane(1), Lane(1), Lane(1, MAX_WAITING_LARGE)
        """Texts to normalize while the client waits, by their cost."""
        self.small_files = Lane(2)
        self.job_files = Lane(1, MAX_WAITING_LARGE)
        self.documents = Lane(1, MAX_WAITING_LARGE)
        """What goes through a whole large document or collection."""
