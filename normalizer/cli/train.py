"""`normalizer train`."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

lazy from rich.console import Console
lazy from rich.progress import Progress, TimeElapsedColumn

from normalizer.cli import shared
from normalizer.errors import InputError
from normalizer.training.settings import MAX_ORDER, Settings
lazy from normalizer.training import train, train_on_base

_SOURCES = {
    "--pairs": ("FILE", "tables of pairs (original, normalized) in text order"),
    "--parallel": ("PATH", "verse-parallel files (X_b.tsv beside X_n.tsv), or their folders"),
    "--modern": (
        "PATH",
        "modern text as plain text, CoNLL-U (Plus) or word counts, in files or nested folders; "
        "lemmas and tags teach an analyser (default: the normalized side of the pairs)",
    ),
}
_SINGLE_FILES = {
    "--rules": "your own rules, a table of modern, original and weight",
    "--source-arpa": "a character n-gram model in ARPA format, in place of the estimated one",
    "--foreign": "text in the language of foreign passages (default: the language's lists)",
}


def add_arguments(parser: ArgumentParser) -> None:
    for flag, (metavar, description) in _SOURCES.items():
        parser.add_argument(
            flag,
            type=Path,
            nargs="+",
            action="extend",
            default=[],
            metavar=metavar,
            help=description,
        )
    for flag, description in _SINGLE_FILES.items():
        parser.add_argument(flag, type=Path, metavar="FILE", help=description)
    parser.add_argument(
        "--base",
        metavar="MODEL",
        help="`bundled` or a model folder: add the corrections in --pairs to it, in seconds",
    )
    parser.add_argument(
        "--language",
        type=Path,
        metavar="DIR",
        help="a folder with a language.toml and its tables (default: the bundled Hungarian one)",
    )
    defaults = Settings()
    parser.add_argument(
        "--smoothing",
        choices=("kneser-ney", "good-turing"),
        default=defaults.smoothing,
        help="of the character model (default: %(default)s)",
    )
    parser.add_argument(
        "--order",
        type=shared.whole_number(2, MAX_ORDER),
        default=defaults.order,
        metavar="N",
        help="of the character model (default: %(default)s)",
    )
    parser.add_argument(
        "--licence",
        default=defaults.licence,
        metavar="TEXT",
        help="recorded in the model's manifest (default: %(default)s)",
    )
    shared.add_pair_columns_option(parser)
    shared.add_encoding_option(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="DIR",
        help="the model's folder; an earlier model there is replaced atomically",
    )


def execute(arguments: Namespace) -> int:
    if arguments.base:
        return _add_to_base(arguments)
    if not arguments.pairs and not arguments.parallel:
        raise InputError("There is nothing to learn from: give --pairs or --parallel.")
    settings = Settings(
        smoothing=arguments.smoothing, order=arguments.order, licence=arguments.licence
    )

    shared.announce_compiling()
    with _progress_display() as progress:
        manifest = train(
            arguments.output,
            pairs=arguments.pairs,
            parallel=arguments.parallel,
            modern=arguments.modern,
            rules=arguments.rules,
            source_arpa=arguments.source_arpa,
            foreign=arguments.foreign,
            language=arguments.language,
            encoding=arguments.encoding,
            pair_columns=arguments.pair_columns,
            settings=settings,
            progress=progress,
        )
    return _report(manifest.notes, arguments.output)


def _add_to_base(arguments: Namespace) -> int:
    defaults = Settings()
    flags = [*_SOURCES.keys() - {"--pairs"}, *_SINGLE_FILES, "--language"]
    given = [flag for flag in flags if getattr(arguments, flag[2:].replace("-", "_"))]
    given += [
        f"--{name}"
        for name in ("smoothing", "order")
        if getattr(arguments, name) != getattr(defaults, name)
    ]
    if given:
        raise InputError(f"--base takes only --pairs; leave out {', '.join(sorted(given))}.")

    shared.announce_compiling()
    manifest = train_on_base(
        arguments.output,
        arguments.base,
        arguments.pairs,
        encoding=arguments.encoding,
        pair_columns=arguments.pair_columns,
        licence=None if arguments.licence == defaults.licence else arguments.licence,
    )
    return _report(manifest.notes, arguments.output)


def _report(notes: list[str], output: Path) -> int:
    for note in notes:
        shared.say(note)
    print(f"Wrote the model to {output}.")
    return 0


@contextmanager
def _progress_display() -> Iterator[Callable[[str, float], None]]:
    """A bar on a terminal, and a line per stage in a log."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns()[:-1], TimeElapsedColumn())
    with Progress(*columns, console=console, disable=not console.is_terminal) as display:
        bar = display.add_task("", total=1)

        def show(stage: str, done: float) -> None:
            if display.disable and stage != display.tasks[0].description:
                print(f"{done:4.0%} {stage}", file=sys.stderr, flush=True)
            display.update(bar, description=stage, completed=done)

        yield show
