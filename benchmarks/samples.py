"""The texts that the speed benchmarks use, from the folder of corpus data."""

from argparse import ArgumentParser
from functools import cached_property
from pathlib import Path

from normalizer.formats import readers
from normalizer.formats.pairs import read_pairs
from normalizer.formats.source import Source

PAGE_WORDS = 500


def parser_with_data(description: str) -> ArgumentParser:
    parser = ArgumentParser(description=description.splitlines()[0])
    parser.add_argument(
        "samples", metavar="DATA", type=Samples, help="the folder with hgds/ and parallelbible/"
    )
    return parser


class Samples:
    """Words and pages come from the benchmark corpus, which the bundled model has never seen."""

    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        return [
            pair
            for pair in read_pairs(Source.from_path(self.folder / "hgds" / "train.tsv"))
            if pair
        ]

    @cached_property
    def words(self) -> list[str]:
        """As running text has them, repeats included."""
        return [original for original, _ in self.pairs]

    @cached_property
    def distinct_words(self) -> list[str]:
        return list(dict.fromkeys(self.words))

    @cached_property
    def pages(self) -> list[str]:
        starts = range(0, len(self.words) - PAGE_WORDS, PAGE_WORDS)
        return [" ".join(self.words[start : start + PAGE_WORDS]) for start in starts]

    @cached_property
    def bible(self) -> str:
        """The longest translation, a verse a line."""
        files = self.folder.glob("parallelbible/*_b.tsv")
        return readers.read(Source.from_path(max(files, key=lambda f: f.stat().st_size))).text
