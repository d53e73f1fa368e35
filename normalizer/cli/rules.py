"""`normalizer rules`."""

import sys
from argparse import ArgumentParser, Namespace

from normalizer.cli import shared
from normalizer.cli.table import print_table


def add_arguments(parser: ArgumentParser) -> None:
    for side in ("modern", "original"):
        parser.add_argument(
            f"--{side}",
            metavar="TEXT",
            help=f"only rules whose {side} side contains this; ^ and $ are the word's edges",
        )
    parser.add_argument(
        "-n",
        type=shared.whole_number(0),
        default=50,
        help="how many rules to list, commonest first; 0 lists all (default: %(default)s)",
    )
    shared.add_model_option(parser)


def execute(arguments: Namespace) -> int:
    normalizer = shared.load_normalizer(arguments)
    rules = normalizer.rules(modern=arguments.modern, original=arguments.original)
    shown = rules[: arguments.n or None]
    rows = [
        (rule.modern, rule.original, f"{rule.probability:.4f}", f"{count:.1f}")
        for rule, count in shown
    ]
    print_table([("modern", "original", "probability", "count"), *rows], right={2, 3})
    if not rules:
        print("No rule matches.", file=sys.stderr)
    elif len(shown) < len(rules):
        print(f"{len(shown):,} of {len(rules):,} rules; -n 0 lists all.", file=sys.stderr)
    return 0
