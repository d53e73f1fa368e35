"""`normalizer run`: normalize files, folders or standard input."""

import gc
import os
import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from normalizer.cli import shared
from normalizer.errors import InputError
from normalizer.formats import readers, writers
from normalizer.options import bracket_meanings
lazy from normalizer.bulk.cluster import cluster_workers
lazy from normalizer.bulk.engine import Engine, EngineSettings
lazy from normalizer.bulk.plan import STANDARD_STREAM, Job, plan_file, plan_folder
lazy from normalizer.bulk.runner import Formats, Runner
lazy from normalizer.bulk.workers import StartWorkers, local_workers, usable_cores
lazy from normalizer.cli.run_report import RunReport

MAX_PROCESSES = 256
"""The largest `--jobs`."""

_OBJECTS_PER_COLLECTION = 1_000_000
"""Units hold no reference cycles, so the default of a few hundred only wastes time on them."""

_NOT_WRITTEN = {".docx", ".doc", ".odt", ".pdf", ".rtf", ".xls", ".ods", ".json"}
"""A file with one of these extensions would not open if it held plain text."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="+", type=Path, metavar="INPUT", help="a file, a folder, or - for stdin"
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        default="-",
        help="a file, or a folder if it has no extension (default: standard output)",
    )
    parser.add_argument(
        "--from",
        dest="input_format",
        choices=readers.NAMES,
        help="the input format; `tokens` is one unit a line (default: recognized from the file)",
    )
    parser.add_argument(
        "--to",
        dest="output_format",
        choices=writers.NAMES,
        help="the output format (default: by the extension of OUT, or text)",
    )
    parser.add_argument(
        "--column", metavar="NAME", help="a table's text column, by name or by number from 1"
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--jobs",
        type=shared.whole_number(1, MAX_PROCESSES),
        metavar="N",
        help="the number of processes (default: one for each core)",
    )
    where.add_argument(
        "--scheduler", metavar="ADDRESS", help="work on a Dask cluster, such as tcp://host:8786"
    )
    shared.add_candidate_options(parser)
    shared.add_ranking_options(parser)


def execute(arguments: Namespace) -> int:
    options = shared.option_values(arguments)
    output_format, jobs = _plan(arguments)
    if arguments.tags and output_format in writers.NEVER_TAGGED:
        fitting = ", ".join(name for name in writers.NAMES if name not in writers.NEVER_TAGGED)
        raise InputError(
            f"{output_format} has no place for --tags; use --to with one of: {fitting}."
        )
    gc.set_threshold(_OBJECTS_PER_COLLECTION)

    formats = Formats(output_format, arguments.input_format, arguments.encoding, arguments.column)
    corrections = tuple(shared.read_corrections(arguments))
    shared.announce_compiling()
    shown = writers.writer(output_format).SHOWS_CANDIDATES
    tag = output_format in writers.ALWAYS_TAGGED
    engine = Engine(
        EngineSettings(arguments.model, arguments.dictionary, options, corrections, shown, tag)
    )
    meanings = bracket_meanings(arguments.brackets).values()
    gc.freeze()  # The model and Numba stay for good: no collection needs to look through them.

    with RunReport(jobs, sys.stderr, brackets_undecided="undecided" in meanings) as report:
        start_workers: StartWorkers = local_workers
        if arguments.scheduler:
            start_workers = partial(cluster_workers, address=arguments.scheduler, say=report.say)
        Runner(engine, formats, report).run(jobs, start_workers, arguments.jobs or usable_cores())
    return 1 if report.failures else 0


def _plan(arguments: Namespace) -> tuple[str, list[Job]]:
    """The output format, and the files to write."""
    inputs, output, chosen = arguments.inputs, Path(arguments.output), arguments.output_format
    protected = [arguments.learn_from] if arguments.learn_from else []
    several = len(inputs) > 1 or inputs[0].is_dir()
    if output == STANDARD_STREAM:
        if several:
            raise InputError("Several files need a folder to be written to: give -o DIR.")
        if chosen == "xlsx" and sys.stdout.isatty():
            raise InputError("A workbook cannot be shown in a terminal: give -o FILE.xlsx.")
        return chosen or "text", plan_file(inputs[0], output)

    is_folder = output.is_dir() or arguments.output.endswith(("/", os.sep))
    if several and not is_folder and (output.exists() or writers.format_of(output)):
        raise InputError(f"{output} names a file, and several inputs need a folder: give -o DIR.")
    if is_folder or several or not (output.suffix or output.exists() or STANDARD_STREAM in inputs):
        chosen = chosen or "text"
        return chosen, plan_folder(inputs, output, chosen, protected, shared.say)

    if not chosen and output.suffix.lower() in _NOT_WRITTEN:
        raise InputError(
            f"{output}: {output.suffix} files are not written; use one of these extensions, or "
            f"--to: {', '.join(writers.NAMES)}."
        )
    chosen = chosen or writers.format_of(output)
    is_archive = [path.suffix.lower() == ".zip" for path in (inputs[0], output)]
    if is_archive[1] and chosen not in writers.IN_PLACE:
        raise InputError(f"{output}: an archive is written only with --to page or --to alto.")
    if (
        chosen in writers.IN_PLACE
        and output.suffix
        and inputs[0].suffix
        and len(set(is_archive)) > 1
    ):
        wanted = writers.extension(chosen, archive=is_archive[0])
        raise InputError(
            f"{output}: the input is given back as it came, so end the name in {wanted}."
        )
    return chosen or "text", plan_file(inputs[0], output, protected)
