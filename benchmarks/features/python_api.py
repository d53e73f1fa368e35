"""The Python API, with the model loaded. Readers and writers are timed without normalizing."""

import io
from collections.abc import Iterator
from functools import cache, partial
from typing import get_args

from benchmarks.features.cases import Case, Input
from normalizer import Normalizer, Result
from normalizer.evaluation import evaluate
from normalizer.formats import readers, writers
from normalizer.formats.source import Source
from normalizer.options import Morphology
from normalizer.training import train


def cases(normalizer: Normalizer, given: Input) -> Iterator[Case]:
    document = readers.read(Source.from_path(given.text_file))

    @cache
    def result() -> Result:
        return normalizer.normalize(document.text)

    def normalize_anew() -> None:
        result.cache_clear()
        result()

    def read(format: str) -> None:
        readers.read(Source.from_path(given.files[format]), format)

    def write(format: str) -> None:
        writers.write(document, result().units, format, io.BytesIO())

    def adapt() -> None:
        adaptation = normalizer.adaptation()
        adaptation.confirm_all(given.corrections)
        normalizer.normalize(given.text, adaptation=adaptation)

    yield Case("running text", normalize_anew)
    yield Case("suggest", partial(normalizer.suggest_many, given.distinct_words), lengthy=True)
    for format in readers.NAMES:
        yield Case(f"read {format}", partial(read, format), prepare=lambda: given.files)
    for format in writers.NAMES:
        yield Case(f"write {format}", partial(write, format), prepare=result)
    for setting in get_args(Morphology):
        normalize = partial(normalizer.normalize, morphology=setting)
        yield Case(
            f"morphology {setting}",
            partial(normalize, given.text),
            prepare=partial(normalize, "a"),
            lengthy=True,
        )
    yield Case("adaptation", adapt, lengthy=True)
    yield Case("evaluation", partial(evaluate, normalizer, given.pairs), lengthy=True)
    model = given.folder / "python-model"
    yield Case("training", partial(train, model, pairs=[given.pairs_file]), lengthy=True)
