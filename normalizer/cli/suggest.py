"""`normalizer suggest`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from normalizer.cli import shared
from normalizer.cli.table import print_table
from normalizer.results import Candidate

_HEADER = ("word", "#", "candidate", "probability", "channel", "source", "morphology")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "words",
        nargs="+",
        type=_word,
        metavar="WORD",
        help="each is taken as one unit, without context; quote one that holds a space",
    )
    shared.add_candidate_options(parser, without="tags")
    shared.add_ranking_options(parser)


def execute(arguments: Namespace) -> int:
    options = shared.option_values(arguments)
    corrections = shared.read_corrections(arguments)
    normalizer = shared.load_normalizer(arguments)
    suggestions = normalizer.suggest_many(
        arguments.words, adaptation=shared.adapt(normalizer, corrections), **options
    )
    rows: list[tuple[str, ...]] = [(*_HEADER, "rules" if arguments.explain else "")]
    for word, candidates in zip(arguments.words, suggestions, strict=True):
        for rank, candidate in enumerate(candidates, 1):
            rows.append((word if rank == 1 else "", str(rank), *_cells(candidate)))
    print_table(rows, right={1, 3, 4, 5})
    return 0


def _word(argument: str) -> str:
    try:
        argument.encode()
    except UnicodeError:  # Python keeps the bytes that it cannot decode as lone surrogates.
        raise ArgumentTypeError(
            f"{argument!r} is not in the terminal's encoding; use UTF-8"
        ) from None
    return argument


def _cells(candidate: Candidate) -> tuple[str, ...]:
    verdict = {True: "known", False: "unknown", None: ""}[candidate.known]
    return (
        candidate.form,
        f"{candidate.probability:.3f}",
        f"{candidate.channel:.2f}",
        f"{candidate.source:.2f}",
        f"{verdict}: {candidate.analysis}" if candidate.analysis else verdict,
        "  ".join(f"{rule.modern}→{rule.original}" for rule in candidate.rules or ()),
    )
