"""The service under the heaviest loads that it permits: short requests beside them, and memory.

python -m benchmarks.fairness DATA [--only latency|memory]

For memory, every kind of load runs at once, and each process of the service is capped.
"""

import itertools
import resource
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import httpx
import psutil

from benchmarks.samples import Samples, parser_with_data
from normalizer.formats.source import MAX_FILE_BYTES
from normalizer.service import limits
from normalizer.service.workbench.sizes import MAX_DOCUMENT_UNITS
from tests.servers import Server

SERVER_BYTES = 5 * 2**30
"""The bound that the manual states for the server's own process."""
_SECONDS = 12

Call = Callable[[], int]


def fetch(server: Server, method: str, path: str, **request: object) -> int:
    request.setdefault("timeout", None)
    with server.client.stream(method, path, **request) as reply:
        for _ in reply.iter_raw():
            pass
        return reply.status_code


def loads(server: Server, samples: Samples) -> dict[str, Call]:
    def normalize(**body: object) -> Call:
        return partial(fetch, server, "POST", "/v1/normalize", json=body)

    def upload(path: str, name: str, content: str) -> Call:
        return partial(fetch, server, "POST", path, files={"file": (name, content.encode())})

    text, words = samples.bible * 3, itertools.cycle(samples.distinct_words)
    pairs = [{"original": old, "normalized": new} for old, new in samples.pairs if old and new]
    long = normalize(text=text[: limits.MAX_TEXT_LENGTH], n=10)

    def suggest() -> int:
        query = {"word": next(words), "n": 100, "explain": True}
        return fetch(server, "GET", "/v1/suggest", params=query)

    return {
        "1,000 corrections": normalize(text="zerzete zerent", corrections=pairs[:1000]),
        "10,000 corrections": normalize(text="ygen", corrections=pairs[: limits.MAX_CORRECTIONS]),
        "pages": normalize(text=text[:19_000]),
        "the longest text": long,
        "n=100 with rules": normalize(text=text[:10_000], n=100, explain=True),
        "n=50, a whole section": normalize(text=text[:200_000], n=50),
        "single words, n=100 with rules": suggest,
        "uploads of a codex": upload("/v1/documents", "codex.txt", text[:150_000]),
    }


@contextmanager
def running(calls: list[Call]) -> Iterator[tuple[list[float], Counter[int]]]:
    """Each call is repeated by a client of its own. Gives the times of those that succeed."""
    is_over, times, statuses = threading.Event(), [], Counter()

    def repeat(call: Call) -> None:
        while not is_over.is_set():
            started = time.perf_counter()
            with suppress(httpx.TransportError):
                statuses[status := call()] += 1
                if status < 300:
                    times.append(time.perf_counter() - started)
                    continue
            time.sleep(1)

    with ThreadPoolExecutor(len(calls)) as pool:
        clients = [pool.submit(repeat, call) for call in calls]
        try:
            yield times, statuses
        finally:
            is_over.set()
    for client in clients:
        client.result()


def short_requests(server: Server, samples: Samples) -> list[float]:
    times, deadline = [], time.monotonic() + _SECONDS
    for words in itertools.batched(samples.words, 2, strict=False):
        time.sleep(0.1)
        started = time.perf_counter()
        server.client.post("/v1/normalize", json={"text": " ".join(words)}).raise_for_status()
        times.append(time.perf_counter() - started)
        if time.monotonic() > deadline:
            break
    return times


def latency(server: Server, samples: Samples) -> None:
    heavy = loads(server, samples)
    mixes = {name: [call] * 2 for name, call in heavy.items()}
    mixes["all but single words"] = [c for name, c in heavy.items() if "single" not in name]
    print(f"Two words alone: {1000 * statistics.median(short_requests(server, samples)):.0f} ms")
    for name, calls in mixes.items():
        with running(calls) as (times, _):
            short = short_requests(server, samples)
        # In a mix, the heavy request is the slowest kind, not the commonest.
        usual = (statistics.median if name in heavy else max)(times)
        slow = statistics.quantiles(short, n=20)[-1]
        print(
            f"Beside {name} ({usual:.2f} s): median {1000 * statistics.median(short):.0f} ms, "
            f"95th percentile {1000 * slow:.0f} ms, ratio {slow / usual:.3f}",
            flush=True,
        )


def memory(server: Server, samples: Samples) -> None:
    process = psutil.Process(server.process.pid)
    process.rlimit(resource.RLIMIT_DATA, (SERVER_BYTES, resource.RLIM_INFINITY))
    peaks = {"the server": 0, "with its helpers": 0}
    line = " ".join(filter(str.isalpha, samples.words[:400])).split()[:200]
    largest = (" ".join(word[:3] for word in line) + "\n") * (MAX_DOCUMENT_UNITS // len(line))
    tagged = "<w>ab</w>" * (MAX_FILE_BYTES // 24)
    tei = f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><p>{tagged}</p></text></TEI>'
    files = {"a.txt": b"ygen " * (MAX_FILE_BYTES // 5), "a.xml": tei.encode()}
    refused = [
        partial(fetch, server, "POST", path, files={"file": file})
        for path in ("/v1/documents", "/v1/jobs")
        for file in files.items()
    ]
    flood = b'{"tokens": [' + b'"ab",' * (limits.MAX_BODY_BYTES // 5 - 9) + b'"ab"]}'
    json = {"Content-Type": "application/json"}
    floods = [partial(fetch, server, "POST", "/v1/normalize", content=flood, headers=json)] * 2

    def watch() -> int:
        time.sleep(0.05)
        with suppress(psutil.Error):
            sizes = [each.memory_info().rss for each in (process, *process.children())]
            for name, size in zip(peaks, (sizes[0], sum(sizes)), strict=True):
                peaks[name] = max(peaks[name], size)
        return 200

    def report(after: str) -> None:
        print(
            after, *(f"{name} {size / 2**30:.2f} GiB;" for name, size in peaks.items()), flush=True
        )

    with running([watch]):
        reply = server.client.post(
            "/v1/documents", files={"file": ("largest.txt", largest.encode())}, timeout=None
        )
        path = f"/v1/documents/{reply.raise_for_status().json()['id']}"
        report("Uploading the largest document:")
        export = partial(fetch, server, "GET", f"{path}/export?to=jsonl", timeout=150)
        with running([export]):
            time.sleep(20)
            with running([*loads(server, samples).values(), *refused, *floods]) as (_, statuses):
                time.sleep(100)
        report("Exporting it, with every other load at once:")
        steps = ({"action": "accept", "confidence": 0}, {"action": "undo"})
        for step in steps:
            statuses[fetch(server, "POST", f"{path}/steps", json=step | {"annotator": "A"})] += 1
        report("Accepting all of it, and undoing that:")
    print(dict(statuses))
    if max(statuses) >= 500:
        sys.exit(f"The service failed. Its log:\n{server.log}")


def main() -> None:
    measures = {measure.__name__: measure for measure in (latency, memory)}
    parser = parser_with_data(__doc__)
    parser.add_argument("--only", choices=measures)
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else measures:
        with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
            measures[name](server, arguments.samples)


if __name__ == "__main__":
    main()
