"""`normalizer serve`."""

import os
from argparse import ArgumentParser, Namespace
from functools import partial

from normalizer.cli import shared
lazy from normalizer.service.database import Database
lazy from normalizer.service.server import serve
lazy from normalizer.service.state import Service


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="the address to listen on; any but loopback needs a token (default: %(default)s)",
    )
    parser.add_argument(
        "--port",
        type=shared.whole_number(0, 65535),
        default=8000,
        help="0 takes any free port (default: %(default)s)",
    )
    parser.add_argument(
        "--token",
        help="the access token to require (default: $NORMALIZER_TOKEN, or off loopback a new one)",
    )
    shared.add_database_option(parser)
    shared.add_model_option(parser)
    shared.add_dictionary_option(parser)


def execute(arguments: Namespace) -> int:

    def load() -> Service:
        return Service(
            partial(shared.load_normalizer, arguments), Database(shared.database_path(arguments))
        )

    token = arguments.token or os.environ.get("NORMALIZER_TOKEN") or None
    serve(load, host=arguments.host, port=arguments.port, token=token)
    return 0
