"""Which file is written from which."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from normalizer.bulk.ledger import Ledger
from normalizer.errors import InputError
from normalizer.formats.folders import files_under

STANDARD_STREAM = Path("-")

# Scans, and the tables of contents that Transkribus and eScriptorium export beside the pages.
_IMAGES = {".jpg", ".jpeg", ".png", ".gif", ".tif", ".tiff", ".jp2", ".webp", ".bmp"}
_CONTENTS = {"mets.xml", "metadata.xml"}


@dataclass(frozen=True)
class Job:
    input: Path
    output: Path
    """Either may be `STANDARD_STREAM`."""
    refusal: str = ""
    """Why the job must not be done."""


def plan_file(input: Path, output: Path, protected: Sequence[Path] = ()) -> list[Job]:
    """One input, written to a given file or to standard output."""
    return _guard([Job(input, output)], protected)


def plan_folder(
    inputs: Sequence[Path], folder: Path, format: str, protected: Sequence[Path] = ()
) -> list[Job]:
    """Each file goes to `folder/<relative path and stem>.<format>`.

    Files that would share an output keep their extension too; if that is not enough, the folders
    that tell them apart.
    """
    relative: dict[Path, Path] = {}
    seen = set()
    for path, name in (found for given in inputs for found in _expand(given, folder)):
        if (real := os.path.realpath(path)) not in seen:
            seen.add(real)
            relative[path] = name
    if not relative:
        raise InputError(f"{', '.join(map(str, inputs))}: no manuscript is there.")

    names = {path: name.with_suffix("") for path, name in relative.items()}
    for path in _clashing(names):
        names[path] = relative[path]
    if clashing := _clashing(names):
        absolute = [Path(os.path.abspath(path)) for path in clashing]  # noqa: PTH100 (keeps links)
        common = os.path.commonpath([path.parent for path in absolute])
        names.update(zip(clashing, (path.relative_to(common) for path in absolute), strict=True))
    clashing = _clashing(names)

    jobs = []
    for path, name in names.items():
        output = folder / f"{name}.{format}"
        refusal = f"would share {output} with another input; rename it" if path in clashing else ""
        jobs.append(Job(path, output, refusal))
    return _guard(jobs, protected)


def _expand(given: Path, output_folder: Path) -> Iterator[tuple[Path, Path]]:
    """Each manuscript, with its path relative to what was given. Earlier outputs are not inputs."""
    if not given.is_dir():
        yield given, Path("stdin" if given == STANDARD_STREAM else given.name)
        return
    ledger = cache(Ledger)
    outputs = output_folder.resolve()
    root = given.resolve()
    for path in files_under(given):
        name = path.relative_to(given)
        if path.suffix.lower() in _IMAGES or path.name.lower() in _CONTENTS or path.is_fifo():
            continue
        place = (root / name).parent
        if not (place.is_relative_to(outputs) and ledger(place).lists(path)):
            yield path, name


def _clashing(names: dict[Path, Path]) -> dict[Path, None]:
    """The inputs whose names are the same, at least on a file system that ignores case."""
    keys = {
        path: unicodedata.normalize("NFC", str(name)).casefold() for path, name in names.items()
    }
    counts = Counter(keys.values())
    return {path: None for path, key in keys.items() if counts[key] > 1}


def _guard(jobs: list[Job], protected: Sequence[Path]) -> list[Job]:
    """Refuse to write over anything that the run reads, under any of its names."""
    read = {_identity(path) for path in (*protected, *(job.input for job in jobs))} - {None}
    return [
        replace(job, refusal=f"its output {job.output} is an input, which is never overwritten")
        if _identity(job.output) in read
        else job
        for job in jobs
    ]


def _identity(path: Path) -> tuple[int, int] | None:
    if path == STANDARD_STREAM or not os.path.isfile(path):  # noqa: PTH113 (never raises)
        return None
    status = path.stat()
    return status.st_dev, status.st_ino
