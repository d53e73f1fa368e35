"""Times every feature through each interface, at a word, a page and a whole Bible.

python -m benchmarks.features DATA [--full] [--only TEXT] [--sizes SIZE...]

Without --full, the Bible is normalized once through each interface, which takes minutes. With it,
the Bible goes through every feature, which takes an hour.
"""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import httpx

from benchmarks.features import command_line, http_api, python_api
from benchmarks.features.cases import SIZES, Input
from benchmarks.samples import parser_with_data
from normalizer import Normalizer
from normalizer.cli.table import print_table
from tests.servers import Server

Times = dict[str, dict[tuple[str, str], float]]
"""Seconds by feature, then by size and interface."""

INTERFACES = ("Python", "CLI", "HTTP")


def report(times: Times, sizes: Sequence[str]) -> None:
    columns = [(size, interface) for size in sizes for interface in INTERFACES]
    rows = [("milliseconds", *(f"{size} {interface}" for size, interface in columns))]
    for feature, row in times.items():
        cells = (f"{1000 * row[column]:,.1f}" if column in row else "" for column in columns)
        rows.append((feature, *cells))
    print_table(rows, right=range(1, len(columns) + 1))


def main(argv: Sequence[str] | None = None) -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("--full", action="store_true", help="leave out nothing at a Bible's size")
    parser.add_argument("--only", default="", help="only the features whose name has this text")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    arguments = parser.parse_args(argv)
    normalizer = Normalizer()
    normalizer.warm_up()
    times: Times = {}
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        server.client.timeout = httpx.Timeout(None)
        for size in arguments.sizes:
            given = Input(arguments.samples, size, Path(folder, size))
            everything = arguments.full or size != "bible"
            offered = (
                python_api.cases(normalizer, given),
                command_line.cases(given),
                http_api.cases(server, given),
            )
            for interface, cases in zip(INTERFACES, offered, strict=True):
                for case in cases:
                    if arguments.only in case.feature and (everything or not case.lengthy):
                        seconds = case.seconds()
                        times.setdefault(case.feature, {})[size, interface] = seconds
                        print(size, interface, case.feature, f"{seconds:.3f} s", file=sys.stderr)
    report(times, arguments.sizes)


if __name__ == "__main__":
    main()
