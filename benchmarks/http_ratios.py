"""What HTTP costs: against the Python API, against /healthz, and while a job runs.

python -m benchmarks.http_ratios DATA
"""

import tempfile
import time
from collections.abc import Sequence
from itertools import repeat
from pathlib import Path

from benchmarks import load
from benchmarks.samples import PAGE_WORDS, parser_with_data
from normalizer import Normalizer
from tests.servers import Server
from tests.service.manuscripts import upload, wait_for

CONNECTIONS = 32
PAGES = 80
PAGES_A_TURN = 4
RUNNING_WORDS = 30_000
NEW_WORDS = 5_000
TURNS = 10


def measure_pages(server: Server, texts: Sequence[str]) -> None:
    normalizer = Normalizer()
    normalizer.warm_up()
    direct = over_http = 0.0
    # In turns, so that both meet the same load on the machine.
    for start in range(0, len(texts), PAGES_A_TURN):
        pages = texts[start : start + PAGES_A_TURN]
        started = time.perf_counter()
        for page in pages:
            normalizer.normalize(page)
        direct += time.perf_counter() - started
        sent = load.send(server.port, [load.normalize(page) for page in pages], connections=1)
        assert not sent.errors, sent.statuses
        over_http += sent.seconds
    words = len(texts) * PAGE_WORDS
    print(
        f"{PAGE_WORDS}-word requests, one at a time: {words / over_http:,.0f} words/s, "
        f"Python {words / direct:,.0f}, ratio {direct / over_http:.2f}"
    )


def measure_words(server: Server, name: str, words: Sequence[str]) -> None:
    health = single = errors = 0
    size = len(words) // TURNS
    for start in range(0, TURNS * size, size):
        health += load.send(server.port, repeat(load.get("/healthz"), size), CONNECTIONS).seconds
        sent = suggest(server, words[start : start + size])
        single += sent.seconds
        errors += sent.errors
    print(
        f"Single words, {CONNECTIONS} connections, {name}: {TURNS * size / single:,.0f}/s, "
        f"/healthz {TURNS * size / health:,.0f}/s, ratio {health / single:.2f}, {errors} errors"
    )


def measure_latency(server: Server, words: Sequence[str], manuscript: str) -> None:
    idle = suggest(server, words[::2])
    job = upload(server.client, manuscript.encode()).json()["id"]
    wait_for(server.client, job, lambda job: job["sections_done"] > 0)
    busy = suggest(server, words[1::2])
    assert server.client.post(f"/v1/jobs/{job}/cancel").json()["state"] == "cancelled"
    print(
        f"Their 99th percentile while a job runs: {busy.p99 * 1000:.1f} ms, "
        f"idle {idle.p99 * 1000:.1f} ms, ratio {busy.p99 / idle.p99:.2f}, {busy.errors} errors"
    )


def suggest(server: Server, words: Sequence[str]) -> load.Load:
    return load.send(server.port, [load.suggest(word) for word in words], CONNECTIONS)


def main(argv: Sequence[str] | None = None) -> None:
    samples = parser_with_data(__doc__).parse_args(argv).samples
    # Each measure gets text of its own, so that none is served from what another left in a cache.
    running = samples.words[PAGES * PAGE_WORDS :][:RUNNING_WORDS]
    met = set(samples.words[: PAGES * PAGE_WORDS + RUNNING_WORDS])
    new = [word for word in samples.distinct_words if word not in met]
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        measure_pages(server, samples.pages[:PAGES])
        measure_words(server, "words of running text", running)
        measure_words(server, "no word twice", new[:NEW_WORDS])
        measure_latency(server, new[NEW_WORDS : 3 * NEW_WORDS], samples.bible * 10)


if __name__ == "__main__":
    main()
