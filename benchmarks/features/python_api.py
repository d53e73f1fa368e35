"""The Python API, with the model loaded. Readers and writers are timed without normalizing."""

import io
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from benchmarks.features.cases import SETTINGS, Case, Input
from normalizer import Normalizer, Unit
from normalizer.evaluation import evaluate
from normalizer.formats import readers, writers
from normalizer.formats.document import Document
from normalizer.formats.source import Source
from normalizer.training import train, train_on_base


def cases(normalizer: Normalizer, given: Input) -> Iterator[Case]:
    @cache
    def normalized(path: Path) -> tuple[Document, list[Unit]]:
        document = readers.read(Source.from_path(path))
        return document, normalizer.normalize(document.text).units

    def edition(format: str) -> tuple[Document, list[Unit]]:
        return normalized(given.source_for(format))

    def read(format: str) -> None:
        readers.read(Source.from_path(given.files[format]), format)

    def write(format: str) -> None:
        writers.write(*edition(format), format, io.BytesIO())

    def adapt() -> None:
        adaptation = normalizer.adaptation()
        adaptation.confirm_all(given.corrections)
        normalizer.normalize(given.text, adaptation=adaptation)

    yield Case("running text", partial(normalizer.normalize, given.text))
    yield Case("suggest", partial(normalizer.suggest_many, given.distinct_words), lengthy=True)
    for format in readers.NAMES:
        yield Case(f"read {format}", partial(read, format), prepare=lambda: given.files)
    for format in writers.NAMES:
        yield Case(f"write {format}", partial(write, format), prepare=partial(edition, format))
    for name, options in SETTINGS.items():
        normalize = partial(normalizer.normalize, **options)
        yield Case(name, partial(normalize, given.text), partial(normalize, "a"), lengthy=True)
    yield Case("adaptation", adapt, lengthy=True)
    yield Case("evaluation", partial(evaluate, normalizer, given.pairs), lengthy=True)
    model = given.folder / "python-model"
    yield Case("training", partial(train, model, pairs=[given.pairs_file]), lengthy=True)
    based = partial(
        train_on_base, given.folder / "python-base", "bundled", [given.corrections_file]
    )
    yield Case("training on a base", based)
