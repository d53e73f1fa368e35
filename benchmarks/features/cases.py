"""What is timed, and on what."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import median

from benchmarks.every_format import save_in_every_format
from benchmarks.samples import PAGE_WORDS, Samples
from normalizer.formats import writers
from normalizer.service.limits import MAX_CORRECTIONS

SIZES = ("word", "page", "bible")
SETTINGS = {
    "morphology off": {"morphology": "off"},
    "morphology hunspell": {"morphology": "hunspell"},
    "channel ranking": {"ranking": "channel"},
    "tags": {"tags": True},
    "explain": {"explain": True},
    "n=30": {"n": 30},
}
"""The options that change how much there is to do."""

_LINE_WORDS = 10
_MOST_REPEATS = 7
_REPEAT_SECONDS = 0.4


@dataclass(frozen=True)
class Case:
    feature: str
    call: Callable[[], object]
    prepare: Callable[[], object] = lambda: None
    """Runs first, untimed."""
    lengthy: bool = False
    """At the size of a Bible it takes as long as normalizing one, or longer."""
    repeatable: bool = True

    def seconds(self) -> float:
        """The median of several calls, if they are quick."""
        self.prepare()
        times: list[float] = []
        while len(times) < (_MOST_REPEATS if self.repeatable else 1):
            started = time.perf_counter()
            self.call()
            times.append(time.perf_counter() - started)
            if sum(times) > _REPEAT_SECONDS:
                break
        return median(times)


class Input:
    """Text and pairs of one size. Beside the Bible, the pairs are the whole benchmark corpus."""

    def __init__(self, samples: Samples, size: str, folder: Path) -> None:
        folder.mkdir()
        self.folder = folder
        if size == "bible":
            self.pairs = samples.pairs
            self.lines = [line for line in samples.bible.splitlines() if line.strip()]
        else:
            page = samples.pairs[len(samples.pairs) // 2 :][:PAGE_WORDS]
            self.pairs = page if size == "page" else [next(p for p in page if len(p[0]) > 5)]
            self.lines = [
                " ".join(original for original, _ in self.pairs[start : start + _LINE_WORDS])
                for start in range(0, len(self.pairs), _LINE_WORDS)
            ]
        self.text = "\n".join(self.lines)
        self.distinct_words = list(dict.fromkeys(self.text.split()))
        self.corrections = self.pairs[:MAX_CORRECTIONS]
        self.text_file = self._save("plain.txt", self.text)
        self.pairs_file = self._save("pairs.tsv", _table(self.pairs))
        self.corrections_file = self._save("corrections.tsv", _table(self.corrections))

    @cached_property
    def files(self) -> dict[str, Path]:
        """The text in each input format."""
        tokens = self._save("tokens.txt", "\n".join(self.text.split()))
        return save_in_every_format(self.lines, self.folder) | {"tokens": tokens}

    def source_for(self, output: str) -> Path:
        """Some formats are written only into a file of their own kind."""
        return self.files[output] if output in writers.IN_PLACE else self.text_file

    def _save(self, name: str, content: str) -> Path:
        (self.folder / name).write_text(content, encoding="utf-8")
        return self.folder / name


def _table(pairs: list[tuple[str, str]]) -> str:
    return "original\tnormalized\n" + "".join(f"{old}\t{new}\n" for old, new in pairs)
