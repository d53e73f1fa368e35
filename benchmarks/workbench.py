"""The workbench through its API: speed by document length, and what the review queue saves.

    python -m benchmarks.workbench CODEX.tsv [--only speed|queue]

CODEX.tsv has `original<TAB>normalized` rows in text order, with a blank line between pages.
"""

import argparse
import itertools
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import httpx

from normalizer.formats.pairs import read_pairs
from normalizer.formats.source import Source
from tests.servers import Server
from tests.workbench.manuscript import Json, Manuscript, seen

Pairs = Sequence[tuple[str, str] | None]

LENGTHS = (2_000, 200_000)
TARGET = 0.97
ROUNDS = 60
QUEUE_BATCH = 100
"""Decisions between two looks at the queue. The browser looks after each one."""
FIRST_STRIDE, SHORTEST_STRIDE, LONGEST_STRIDE = 1_000, 100, 4_000


def running_text(pairs: Pairs, length: int) -> str:
    """The codex, repeated if need be, in lines of ten units and pages of twenty lines."""
    units = itertools.cycle(pair[0] for pair in pairs if pair)
    lines = [" ".join(itertools.islice(units, 10)) for _ in range(length // 10)]
    return "\f".join("\n".join(lines[at : at + 20]) + "\n" for at in range(0, len(lines), 20))


def timed(call: Callable[[], Json], milliseconds: list[float]) -> Json:
    started = time.perf_counter()
    answer = call()
    milliseconds.append(1000 * (time.perf_counter() - started))
    return answer


def measure_speed(client: httpx.Client, pairs: Pairs) -> None:
    generator = random.Random(0)
    documents = [Manuscript(client, running_text(pairs, length)) for length in LENGTHS]
    calls = ("open a page", "save a choice, with its refreshed page")
    times: dict[str, list[list[float]]] = {call: [[] for _ in LENGTHS] for call in calls}
    for _ in range(ROUNDS):
        # In turns, so that both lengths meet the same load on the machine.
        for index, document in enumerate(documents):
            number = generator.randint(1, document.get()["pages"])
            page = timed(partial(document.get, f"/pages/{number}"), times[calls[0]][index])
            word = generator.choice([word for word in page["words"] if word["kind"] == "word"])
            form = generator.choice(word["candidates"][:2])["form"]
            timed(partial(document.choose, word, form), times[calls[1]][index])
    print(f"Median of {ROUNDS} calls at {LENGTHS[0]:,} and {LENGTHS[1]:,} words")
    for call, both in times.items():
        short, long = map(statistics.median, both)
        print(f"  {call}: {short:.1f} ms and {long:.1f} ms, ratio {long / short:.2f}")


class Replay:
    """An annotator who always gives the codex's own normalization, one word a decision."""

    def __init__(self, client: httpx.Client, pairs: Pairs) -> None:
        lines = [pair[0] if pair else "" for pair in pairs]
        self.document = Manuscript(client, "\n".join(lines), **{"from": "tokens"})
        words = self.document.words(suggest=False)
        forms = [pair[1] for pair in pairs if pair]
        self.gold = {
            word["start"]: form
            for word, form in zip(words, forms, strict=True)
            if word["kind"] != "punctuation"
        }
        self.decisions = 0
        self._unread = (word for word in words if word["start"] in self.gold)

    def share_correct(self) -> float:
        self.document.client.post(f"{self.document.path}/refresh").raise_for_status()
        correct = sum(
            word["normalized"].lower() == self.gold[word["start"]].lower()
            for word in self.document.words(suggest=False)
            if word["start"] in self.gold
        )
        return correct / len(self.gold)

    def in_order(self, count: int) -> None:
        """What is learned does not depend on the order, so the decisions can share a step."""
        self._decide(list(itertools.islice(self._unread, count)))

    def by_queue(self, count: int) -> None:
        for done in range(0, count, QUEUE_BATCH):
            queue = self.document.get("/queue", limit=min(QUEUE_BATCH, count - done))
            self._decide([item["word"] for item in queue])

    def _decide(self, words: Sequence[Json]) -> None:
        choices = [seen(word) | {"form": self.gold[word["start"]]} for word in words]
        self.document.step("choose", words=choices, suggest=False)
        self.decisions += len(words)

    def decisions_to_target(self, decide: Callable[[int], None]) -> int:
        """The decisions made when a comparison with the codex first shows the target reached.

        A comparison rescores the codex, so they are few: each stride is what the target would
        take at the last stride's pace. As the pace slows, they close in on it from below.
        """
        share, stride = self.share_correct(), FIRST_STRIDE
        while share < TARGET:
            decide(min(stride, len(self.gold) - self.decisions))
            before, share = share, self.share_correct()
            at_this_pace = stride * (TARGET - share) / max(share - before, 1 / len(self.gold))
            stride = round(max(SHORTEST_STRIDE, min(at_this_pace, 2 * stride, LONGEST_STRIDE)))
        return self.decisions


def measure_queue(client: httpx.Client, pairs: Pairs) -> None:
    queued, ordered = Replay(client, pairs), Replay(client, pairs)
    print(f"{len(queued.gold):,} words, {queued.share_correct():.1%} correct at the start")
    by_queue = queued.decisions_to_target(queued.by_queue)
    print(f"  decisions to {TARGET:.0%} by the review queue: {by_queue:,}", flush=True)
    in_order = ordered.decisions_to_target(ordered.in_order)
    print(f"  in reading order: {in_order:,}, ratio {by_queue / max(in_order, 1):.2f}")


def main(argv: Sequence[str] | None = None) -> None:
    measures = {"speed": measure_speed, "queue": measure_queue}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("codex", type=Path)
    parser.add_argument("--only", choices=measures)
    arguments = parser.parse_args(argv)
    pairs = read_pairs(Source.from_path(arguments.codex))
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        server.client.timeout = httpx.Timeout(None)
        for name in [arguments.only] if arguments.only else measures:
            measures[name](server.client, pairs)


if __name__ == "__main__":
    main()
