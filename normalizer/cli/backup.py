"""`normalizer backup`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from normalizer.cli import shared
lazy from normalizer.service.database import back_up


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "target", type=Path, metavar="FILE", help="the copy to make; it must not exist yet"
    )
    shared.add_database_option(parser)


def execute(arguments: Namespace) -> int:
    source = shared.database_path(arguments)
    back_up(source, arguments.target)
    print(f"Copied {source} to {arguments.target}.")
    return 0
