"""A load generator for our own server on loopback.

An ordinary Python client spends more on a request than the server does, and would measure itself.
"""

import asyncio
import json
import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from urllib.parse import quote

_LENGTH = re.compile(rb"content-length: (\d+)")


def get(path: str) -> bytes:
    return f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()


def suggest(word: str) -> bytes:
    return get(f"/v1/suggest?word={quote(word)}")


def normalize(text: str) -> bytes:
    body = json.dumps({"text": text})
    return (
        "POST /v1/normalize HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        f"Content-Length: {len(body)}\r\n\r\n{body}"
    ).encode()


@dataclass
class Load:
    seconds: float = 0
    latencies: list[float] = field(default_factory=list)
    statuses: Counter[int] = field(default_factory=Counter)

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.seconds

    @property
    def errors(self) -> int:
        return self.statuses.total() - self.statuses[200]

    @property
    def p99(self) -> float:
        return sorted(self.latencies)[len(self.latencies) * 99 // 100]


def send(port: int, requests: Iterable[bytes], connections: int) -> Load:
    """Keep each connection busy until the requests run out."""
    load = Load()
    started = time.perf_counter()

    async def converse(pending: Iterator[bytes]) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=2**22)
        for request in pending:
            sent = time.perf_counter()
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(_LENGTH.search(head)[1]))
            load.latencies.append(time.perf_counter() - sent)
            load.statuses[int(head.split()[1])] += 1
        writer.close()

    async def converse_on_all() -> None:
        pending = iter(requests)
        await asyncio.gather(*(converse(pending) for _ in range(connections)))

    asyncio.run(converse_on_all())
    load.seconds = time.perf_counter() - started
    return load
