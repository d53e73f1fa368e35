"""The `normalizer` command.

Each command is a module with `add_arguments(parser)` and `execute(arguments)`, which returns the
exit status. Only the chosen one is imported, and it imports the core lazily, so that help
loads neither Numba nor a model.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from normalizer.errors import NormalizerError
from normalizer.version import release

COMMANDS = {
    "suggest": "Show ranked modern spellings of single words.",
    "run": "Normalize manuscripts: files, folders or standard input.",
    "serve": "Start the HTTP API and the annotator's workbench.",
    "train": "Build a model from normalized texts.",
    "evaluate": "Measure a model against normalized pairs.",
    "rules": "List the substitution rules that a model has learned.",
    "backup": "Copy the service's database, even while it is in use.",
}

# What a shell reports for a process that SIGINT or SIGPIPE ended.
_INTERRUPTED, _BROKEN_PIPE = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # No legacy code page holds ſ or ⁊.
    argv = sys.argv[1:] if argv is None else argv
    name = _main_parser().parse_args(argv[:1] or ["--help"]).command
    arguments = command_parser(name).parse_intermixed_args(argv[1:])
    try:
        status: int = arguments.execute(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader has had enough (`| head`). Python would try to flush again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    except (NormalizerError, OSError) as error:
        print(f"normalizer {name}: {_describe(error)}", file=sys.stderr)
        return 1
    return status


def command_parser(name: str) -> argparse.ArgumentParser:
    """The parser of one command."""
    command = import_module(f"{__name__}.{name}")
    parser = argparse.ArgumentParser(
        prog=f"normalizer {name}", description=COMMANDS[name], allow_abbrev=False
    )
    command.add_arguments(parser)
    parser.set_defaults(execute=command.execute)
    return parser


def _main_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="normalizer",
        description="Turn a scribe's Old Hungarian spelling into ranked modern spellings.",
        epilog="`normalizer COMMAND --help` lists the options of a command.",
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(
        title="commands", dest="command", metavar="COMMAND", required=True
    )
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


class _ShowVersion(argparse.Action):
    """argparse's own action needs the version up front, and looking it up slows every start."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print("normalizer", release())
        parser.exit()


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return str(error)
