"""Which file is written from which."""

import os
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from normalizer.bulk.ledger import Ledger
from normalizer.errors import InputError
from normalizer.formats import writers
from normalizer.formats.folders import files_under, is_companion

STANDARD_STREAM = Path("-")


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
    inputs: Sequence[Path],
    folder: Path,
    format: str,
    protected: Sequence[Path],
    say: Callable[[str], None],
) -> list[Job]:
    """Each file goes to `folder/<relative path and stem>.<format>`.

    Files that would share an output keep their extension too; if that is not enough, the folders
    that tell them apart.
    """
    relative: dict[Path, Path] = {}
    seen = set()
    for path, name in (found for given in inputs for found in _expand(given, folder, say)):
        if (real := os.path.realpath(path)) not in seen:
            seen.add(real)
            relative[path] = name
    if not relative:
        raise InputError(f"{', '.join(map(str, inputs))}: no manuscript is there.")

    names = {path: name.with_suffix("") for path, name in relative.items()}
    if format in writers.IN_PLACE:  # `a.page.xml` must not become `a.page.page.xml`.
        marked = f".{format}"
        names = {path: n.with_suffix("") if n.suffix == marked else n for path, n in names.items()}
    for path in _clashing(names):
        names[path] = relative[path]
    if clashing := _clashing(names):
        absolute = [Path(os.path.abspath(path)) for path in clashing]  # noqa: PTH100 (keeps links)
        common = os.path.commonpath([path.parent for path in absolute])
        names.update(zip(clashing, (path.relative_to(common) for path in absolute), strict=True))
    clashing = _clashing(names)

    jobs = []
    for path, name in names.items():
        extension = f".{format}"
        if format in writers.IN_PLACE:  # The tools that read these back go by the extension.
            extension = writers.extension(format, archive=path.suffix.lower() == ".zip")
        output = folder / f"{name}{extension}"
        refusal = f"would share {output} with another input; rename it" if path in clashing else ""
        jobs.append(Job(path, output, refusal))
    return _guard(jobs, protected)


def _expand(
    given: Path, output_folder: Path, say: Callable[[str], None]
) -> Iterator[tuple[Path, Path]]:
    """Each manuscript, with its path relative to what was given.

    Earlier outputs are not inputs, unless the user names a folder that holds nothing else.
    """
    if not given.is_dir():
        yield given, Path("stdin" if given == STANDARD_STREAM else given.name)
        return
    ledger = cache(Ledger)
    found = [p for p in files_under(given) if not is_companion(p.name) and not p.is_fifo()]
    manuscripts = [path for path in found if not ledger(path.parent).lists(path)]
    outputs = output_folder.resolve()
    others = [path for path in found if not path.parent.resolve().is_relative_to(outputs)]
    if not manuscripts:
        manuscripts = others
    elif earlier := sorted(set(others) - set(manuscripts)):
        say(f"{given}: passed over {len(earlier):,} of our own outputs, such as {earlier[0]}.")
    yield from ((path, path.relative_to(given)) for path in manuscripts)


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
