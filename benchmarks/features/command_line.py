"""The command line with its defaults: each call starts a process and loads the model."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import get_args

from benchmarks.features.cases import Case, Input
from benchmarks.usage import ours
from normalizer.formats import readers, writers
from normalizer.options import Morphology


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
        yield case(f"write {format}", *run, "--to", format)
    for setting in get_args(Morphology):
        yield case(f"morphology {setting}", *run, "--morphology", setting)
    yield case("adaptation", *run, "--learn-from", given.corrections_file)
    yield case("evaluation", "evaluate", given.pairs_file)
    yield case("training", "train", "--pairs", given.pairs_file, "-o", given.folder / "cli-model")
