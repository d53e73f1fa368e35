"""Verse-parallel files: `X_b.tsv` holds the original and `X_n.tsv` its normalization."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from normalizer.errors import InputError
from normalizer.formats.folders import files_under
from normalizer.formats.source import Source
from normalizer.formats.tables.columns import locus_columns, text_column
from normalizer.formats.tables.repair import repair_rows
from normalizer.formats.tables.table import read_table

_ALTERNATIVE = "§§"


class Verses(NamedTuple):
    pairs: list[tuple[str, str]]
    """The original and the normalized text of each verse, marks and all."""
    skipped: dict[str, int]
    """How many rows were left out, by reason."""


def verse_files(path: Path) -> list[Path]:
    """The originals in a folder, or the file itself."""
    if not path.is_dir():
        return [path]
    found = [file for file in files_under(path) if file.stem.endswith("_b")]
    if not found:
        raise InputError(f"{path}: holds no verse files; name them like Mark_b.tsv and Mark_n.tsv.")
    return found


def partner(original_path: Path) -> Path:
    """The file with an original's normalization."""
    if not original_path.stem.endswith("_b"):
        raise InputError(
            f"{original_path}: give the original, named like Mark_b.tsv, with its normalization "
            "beside it as Mark_n.tsv."
        )
    return original_path.with_stem(original_path.stem.removesuffix("_b") + "_n")


def read_verses(originals: Source, normalized_file: Source) -> Verses:
    """Join the two files by locus and its occurrence number: their rows may be out of step."""
    normalizations = _by_locus(normalized_file)
    pairs: list[tuple[str, str]] = []
    skipped: Counter[str] = Counter()
    for key, original in _by_locus(originals).items():
        normalized = normalizations.pop(key, None)
        if normalized is None:
            skipped["no partner"] += 1
        elif not original or not normalized:
            skipped["no text"] += 1
        elif original.count(_ALTERNATIVE) != normalized.count(_ALTERNATIVE):
            skipped[f"unequal {_ALTERNATIVE}"] += 1
        else:
            sides = zip(original.split(_ALTERNATIVE), normalized.split(_ALTERNATIVE), strict=True)
            pairs += [
                (old.strip(), new.strip()) for old, new in sides if old.strip() and new.strip()
            ]
    if normalizations:
        skipped["no partner"] += len(normalizations)
    return Verses(pairs, dict(skipped))


def _by_locus(source: Source) -> dict[tuple[tuple[str, ...], int], str]:
    table = read_table(source)
    column = text_column(table)
    repair_rows(table, column, locus_columns(table, column), verses=True)
    table.set_aside_all_but(set(range(column + 1)))
    occurrences: Counter[tuple[str, ...]] = Counter()
    verses = {}
    for row, text in zip(table.rows, table.column(column), strict=True):
        if row:
            locus = tuple(row[:column])
            occurrences[locus] += 1
            verses[locus, occurrences[locus]] = text
    return verses
