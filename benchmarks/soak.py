"""Holds a server of its own under mixed load, and fails on a 5xx or on growing memory.

python -m benchmarks.soak DATA [--minutes 10] [--pause SECONDS]
"""

import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import psutil

from benchmarks.samples import Samples, parser_with_data
from normalizer.formats import writers
from tests.servers import Server
from tests.service.manuscripts import add_document, choose, upload, wait_for

ALLOWED_GROWTH = 1.03
"""Of memory, from the second quarter of the run to the last. The caches fill before that."""


class Visitor:
    """Each public method is one kind of user's next action."""

    def __init__(self, server: Server, samples: Samples, seed: int) -> None:
        self.statuses: Counter[int] = Counter()
        self._samples = samples
        self._chance = random.Random(seed)
        self._document = ""
        self._client = httpx.Client(
            base_url=server.url,
            timeout=300,
            trust_env=False,
            event_hooks={"response": [lambda answer: self.statuses.update([answer.status_code])]},
        )

    def _new_word(self) -> str:
        """Real words run out, and a cache that never meets a new one cannot be seen to grow."""
        first, second = self._chance.sample(self._samples.distinct_words, 2)
        return first[:5] + second[-4:]

    def suggest(self) -> None:
        for _ in range(10):
            self._client.get("/v1/suggest", params={"word": self._new_word(), "n": 20})

    def normalize(self) -> None:
        novel = " ".join(self._new_word() for _ in range(50))
        body = {
            "text": f"{self._chance.choice(self._samples.pages)} {novel}",
            "n": self._chance.choice([0, 1, 5, 10]),  # 0 is a bad request.
            "explain": self._chance.random() < 0.1,
        }
        self._client.post("/v1/normalize", json=body)

    def annotate(self) -> None:
        if not self._document or self._chance.random() < 0.02:
            self._document = add_document(self._client, self._chance.choice(self._samples.pages))
        page = self._client.get(f"{self._document}/pages/1").json()
        word = self._chance.choice(page["words"])
        choose(self._client, self._document, word, word["candidates"][-1]["form"])
        if self._chance.random() < 0.1:
            self._client.get(f"{self._document}/queue")

    def run_job(self) -> None:
        text = "\n\n".join(self._chance.sample(self._samples.pages, 20))
        id = upload(self._client, text.encode()).json()["id"]
        time.sleep(5)
        assert wait_for(self._client, id)["state"] == "done"
        self._client.get(f"/v1/jobs/{id}/result", params={"to": self._chance.choice(writers.NAMES)})
        self._client.delete(f"/v1/jobs/{id}")


def main(argv: Sequence[str] | None = None) -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--pause", type=float, default=0, help="seconds between a user's actions")
    arguments = parser.parse_args(argv)
    actions = [Visitor.suggest] * 4 + [Visitor.normalize, Visitor.annotate] * 2 + [Visitor.run_job]
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        deadline = time.monotonic() + 60 * arguments.minutes

        def visit(seed: int) -> Counter[int]:
            visitor = Visitor(server, arguments.samples, seed)
            while time.monotonic() < deadline:
                actions[seed](visitor)
                time.sleep(arguments.pause)
            return visitor.statuses

        megabytes = []
        with ThreadPoolExecutor(len(actions)) as pool:
            visits = pool.map(visit, range(len(actions)))
            while time.monotonic() < deadline:
                time.sleep(1)
                megabytes.append(psutil.Process(server.process.pid).memory_info().rss / 1e6)
            statuses = sum(visits, Counter())
        log = server.log
    size = len(megabytes) // 4
    quarters = [statistics.median(megabytes[at * size : (at + 1) * size]) for at in range(4)]
    print(f"{statuses.total():,} requests in {arguments.minutes:g} minutes: {dict(statuses)}")
    print("Median memory by quarter, MB:", *(f"{quarter:.0f}" for quarter in quarters))
    if max(statuses) >= 500 or quarters[3] > ALLOWED_GROWTH * quarters[1]:
        sys.exit(f"The soak test failed. The server's log:\n{log}")


if __name__ == "__main__":
    main()
