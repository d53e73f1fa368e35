"""`normalizer evaluate`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

lazy import msgspec

from normalizer.cli import shared
from normalizer.cli.table import print_table
lazy from normalizer.evaluation import evaluate


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "gold",
        type=Path,
        metavar="GOLD",
        help="a table of pairs (original, normalized) in text order, where a blank row is a break, "
        "or CoNLL-U with Norm in MISC; any lemma, upos and feats are scored too",
    )
    parser.add_argument("--json", action="store_true", help="print the report as one JSON object")
    shared.add_ranking_options(parser)


def execute(arguments: Namespace) -> int:
    options = shared.option_values(arguments)
    gold, analyses = shared.read_pair_file(arguments.gold, arguments, with_tags=True)
    corrections = shared.read_corrections(arguments)
    normalizer = shared.load_normalizer(arguments)
    report = evaluate(normalizer, gold, corrections=corrections, analyses=analyses, **options)
    if arguments.json:
        print(msgspec.json.encode(report).decode())
        return 0
    print_table(report.rows())
    if report.errors:
        print("\nThe commonest errors:")
        rows = [(str(e.count), e.original, e.expected, e.got) for e in report.errors]
        print_table([("count", "original", "expected", "got"), *rows], right={0})
    return 0
