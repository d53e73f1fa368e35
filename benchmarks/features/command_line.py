"""The command line with its defaults: each call starts a process and loads the model."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.features.cases import SETTINGS, Case, Input
from benchmarks.usage import ours
from normalizer.formats import readers, writers


def cases(given: Input) -> Iterator[Case]:
    def case(feature: str, *arguments: str | Path) -> Case:
        return Case(feature, partial(ours, *arguments), lengthy=True)

    def read(format: str) -> None:
        ours("run", given.files[format], "--from", format)

    run = ("run", given.text_file)
    yield Case("running text", partial(ours, *run))
    yield case("suggest", "suggest", "--", *given.distinct_words)
    for format in readers.NAMES:
        yield Case(f"read {format}", partial(read, format), lambda: given.files, lengthy=True)
    for format in writers.NAMES:
        yield case(f"write {format}", "run", given.source_for(format), "--to", format)
    for name, options in SETTINGS.items():
        ((option, value),) = options.items()
        flag = "-n" if option == "n" else f"--{option}"
        yield case(name, *run, "--to", "jsonl", flag, *[str(value)] * (value is not True))
    yield case("adaptation", *run, "--learn-from", given.corrections_file)
    yield case("evaluation", "evaluate", given.pairs_file)
    yield case("training", "train", "--pairs", given.pairs_file, "-o", given.folder / "cli-model")
