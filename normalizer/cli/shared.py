"""The options that several commands have, and the objects that they stand for."""

import gc
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import cast, get_args

lazy from platformdirs import user_data_path

from normalizer.errors import InputError
from normalizer.options import OPTIONS, Options, OptionValues
lazy from normalizer import Adaptation, Normalizer
lazy from normalizer.formats.pairs import Gold, read_gold
lazy from normalizer.formats.source import Source
lazy from normalizer.kernels import on_compile


def whole_number(lowest: int, highest: int | None = None) -> Callable[[str], int]:
    """An argument type whose error states the allowed range."""
    allowed = f"of at least {lowest}" if highest is None else f"from {lowest} to {highest}"

    def parse(value: str) -> int:
        number = int(value) if value.isdecimal() else None
        if number is None or number < lowest or (highest is not None and number > highest):
            raise ArgumentTypeError(f"{value!r} is not a whole number {allowed}")
        return number

    return parse


def add_model_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        type=Path,
        metavar="DIR",
        help="a folder made by `normalizer train` (default: the bundled Old Hungarian model)",
    )


def add_dictionary_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--dictionary",
        type=Path,
        metavar="PATH",
        help="the .dic file of a Hunspell dictionary (default: the model's language's)",
    )


def add_encoding_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--encoding",
        metavar="NAME",
        help="the encoding of input files (default: UTF-8, UTF-16 or Windows-1250, recognized)",
    )


def add_pair_columns_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--pair-columns",
        metavar="OLD,NEW",
        help="the two columns of a table of pairs, by name or by number from 1",
    )


def add_database_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--db",
        type=Path,
        metavar="FILE",
        default=os.environ.get("NORMALIZER_DB") or None,
        help="the SQLite file of documents and jobs "
        "(default: $NORMALIZER_DB, or one in the user's data folder)",
    )


def _add_options(parser: ArgumentParser, *, decide_ranking: bool, without: str = "") -> None:
    for name, (kind, option) in OPTIONS.items():
        if option.decides_ranking != decide_ranking or name == without:
            continue
        flag = "-" * min(len(name), 2) + name.replace("_", "-")
        if kind is bool:
            parser.add_argument(flag, action="store_true", help=option.help)
            continue
        parser.add_argument(
            flag,
            type=whole_number(*option.bounds)
            if option.bounds and kind is int
            else partial(_checked, name, kind),
            choices=get_args(kind) or None,
            default=option.default,
            help=f"{option.help} (default: %(default)s)",
        )


def _checked(name: str, kind: type, written: str) -> str | float:
    try:
        value = float(written.replace(",", ".")) if kind is float else written
        Options(**cast(OptionValues, {name: value}))
    except InputError as error:
        raise ArgumentTypeError(str(error)) from None
    except ValueError:
        raise ArgumentTypeError(f"{written!r} is not a number") from None
    return value


def add_candidate_options(parser: ArgumentParser, without: str = "") -> None:
    """The options that say how each list of candidates is shown."""
    _add_options(parser, decide_ranking=False, without=without)


def add_ranking_options(parser: ArgumentParser) -> None:
    """The options that decide which candidate comes first."""
    add_model_option(parser)
    _add_options(parser, decide_ranking=True)
    add_dictionary_option(parser)
    parser.add_argument(
        "--learn-from",
        type=Path,
        metavar="PAIRS",
        help="a table of corrections (original, normalized) to apply without retraining",
    )
    add_pair_columns_option(parser)
    add_encoding_option(parser)


def option_values(arguments: Namespace) -> OptionValues:
    """The keyword arguments for `Normalizer`'s methods, checked before a model is loaded."""
    given = vars(arguments)
    values = {name: given[name] for name in OPTIONS if name in given}
    Options(**values)
    return cast(OptionValues, values)


def database_path(arguments: Namespace) -> Path:
    folder = user_data_path("old-hungarian-normalizer", appauthor=False)
    return Path(arguments.db or folder / "normalizer.sqlite").absolute()


def load_normalizer(arguments: Namespace) -> Normalizer:
    # Numba and the model stay for good, so looking for garbage among them only slows the start
    # and the exit.
    gc.disable()
    try:
        announce_compiling()
        return Normalizer(arguments.model, dictionary=getattr(arguments, "dictionary", None))
    finally:
        gc.freeze()
        gc.enable()


def announce_compiling() -> None:
    """Explain the wait on standard error, if Numba finds no cached kernels."""
    message = "Compiling the numerical kernels. This takes a while, and is cached for later runs."
    on_compile(lambda: print(message, file=sys.stderr, flush=True))


def printable(message: str) -> str:
    """File names and quoted cells must not send control sequences to the terminal."""
    return "".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in message)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def read_pair_file(path: Path, arguments: Namespace, *, with_tags: bool = False) -> Gold:
    """A table of pairs. What was left out of it is said on standard error."""
    source = Source.from_path(path, arguments.encoding, arguments.pair_columns)
    gold = read_gold(source, with_tags=with_tags)
    for note in source.notes:
        say(f"{path}: {note}.")
    return gold


def read_corrections(arguments: Namespace) -> list[tuple[str, str]]:
    """The pairs of `--learn-from`."""
    if arguments.learn_from is None:
        return []
    return [pair for pair in read_pair_file(arguments.learn_from, arguments).pairs if pair]


def adapt(normalizer: Normalizer, corrections: list[tuple[str, str]]) -> Adaptation | None:
    if not corrections:
        return None
    adaptation = normalizer.adaptation()
    adaptation.confirm_all(corrections)
    return adaptation
