"""The workbench on a whole corpus: its speed, and what documents learn from each other.

    python -m benchmarks.corpus DATA [--only speed|replay] [--work FOLDER]

The work folder keeps the large collection for the next run.
"""

import itertools
import random
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import httpx

from benchmarks.genres import codex
from benchmarks.samples import parser_with_data
from benchmarks.workbench import Pairs, running_text, timed
from normalizer.text.keys import modern_key
from tests.servers import Server
from tests.workbench.manuscript import Json, Manuscript, new_collection, seen

DOCUMENTS, WORDS_EACH = 500, 2_000
ROUNDS = 200
PARTS = 100
DECISIONS_AT_ONCE = 20


def fill(client: httpx.Client, data: Path) -> None:
    """The first collection gets the Bibles and the codices, which are repeated to 1 M words."""
    lines = (
        line.rpartition("\t")[2]
        for path in sorted(data.glob("parallelbible/*_b.tsv"))
        for line in path.read_text("utf-8").splitlines()
    )
    words = [(word, "") for line in lines for word in line.split()]
    corpus = itertools.cycle([*filter(None, codex(data, "jokai")), *words])
    started = time.perf_counter()
    for number in range(DOCUMENTS):
        text = running_text(list(itertools.islice(corpus, WORDS_EACH)), WORDS_EACH)
        Manuscript(client, text, f"{number}.txt", collection=1)
        if number == DOCUMENTS // 2:
            Manuscript(client, text, "alone.txt")
    print(f"Uploaded in {time.perf_counter() - started:.0f} s")


def measure_speed(client: httpx.Client, data: Path) -> None:
    def get(path: str, **query: object) -> Json:
        return client.get(f"/v1/{path}", params=query).raise_for_status().json()

    if not get("documents"):
        fill(client, data)
    generator = random.Random(0)
    sides = [(collection, get("documents", collection=collection)) for collection in (2, 1)]
    times: dict[str, list[list[float]]] = defaultdict(lambda: [[], []])
    for _ in range(ROUNDS):
        # In turns, so that both meet the same load on the machine.
        for side, (collection, documents) in enumerate(sides):

            def measured(name: str, call: Callable[[], Json], side: int = side) -> Json:
                return timed(call, times[name][side])

            document = generator.choice(documents)
            path = f"documents/{document['id']}"
            number = generator.randint(1, document["pages"])
            page = measured("open a page", partial(get, f"{path}/pages/{number}"))
            word = generator.choice([word for word in page["words"] if word["kind"] == "word"])
            choice = seen(word) | {"form": generator.choice(word["candidates"][:2])["form"]}
            step = {"action": "choose", "annotator": "A", "words": [choice]}
            measured("save a choice", partial(client.post, f"/v1/{path}/steps", json=step))
            word = generator.choice([word for word in page["words"] if word["kind"] == "word"])
            search = partial(get, f"collections/{collection}/words", limit=20)
            kind = "a word" if len(word["normalized"]) > 2 else "one or two letters"
            measured(f"search for {kind}", partial(search, q=word["normalized"]))
            measured("search for a lemma", partial(search, q=word["lemma"], layer="lemma"))
            spellings = partial(get, f"collections/{collection}/spellings", q=word["normalized"])
            measured("list a word's spellings", spellings)
    for _, (side, (collection, _)) in itertools.product(range(3), enumerate(sides)):
        timed(partial(get, f"collections/{collection}/queue"), times["the queue"][side])
    print(f"Medians: one document of {WORDS_EACH:,} words, and {DOCUMENTS} of them")
    for call, both in times.items():
        small, large = map(statistics.median, both)
        print(f"  {call}: {small:.1f} ms and {large:.1f} ms, ratio {large / small:.2f}")


def first_suggestions(client: httpx.Client, pairs: Pairs, parts: int) -> float:
    """The share that is right, for an annotator who checks every word in order."""
    collection, right = new_collection(client), []
    size = -(-len(pairs) // parts)
    pieces = [pairs[start : start + size] for start in range(0, len(pairs), size)]
    texts = ("\n".join(pair[0] if pair else "" for pair in piece) for piece in pieces)
    documents = [
        Manuscript(client, text, collection=collection, **{"from": "tokens"}) for text in texts
    ]
    for document, piece in zip(documents, pieces, strict=True):
        forms = (pair[1] for pair in piece if pair)
        for number in range(1, document.get()["pages"] + 1):
            words, done = document.get(f"/pages/{number}")["words"], 0
            while some := words[done : done + DECISIONS_AT_ONCE]:
                choices = [seen(word) | {"form": next(forms)} for word in some]
                right += [
                    modern_key(word["normalized"]) == modern_key(choice["form"])
                    for word, choice in zip(some, choices, strict=True)
                    if any(map(str.isalnum, choice["form"]))
                ]
                words, done = (
                    document.step("choose", words=choices)["page"]["words"],
                    done + len(some),
                )
    return sum(right) / len(right)


def measure_replay(client: httpx.Client, data: Path) -> None:
    for parts in (1, PARTS):
        share = first_suggestions(client, codex(data, "festetics"), parts)
        print(f"First suggestions right, Festetics in {parts}: {share:.2%}", flush=True)


def main() -> None:
    measures = {"speed": measure_speed, "replay": measure_replay}
    parser = parser_with_data(__doc__)
    parser.add_argument("--only", choices=measures)
    parser.add_argument("--work", type=Path)
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        Server(arguments.work or Path(scratch)) as server,
    ):
        server.client.timeout = httpx.Timeout(None)
        for name in [arguments.only] if arguments.only else measures:
            measures[name](server.client, arguments.samples.folder)


if __name__ == "__main__":
    main()
