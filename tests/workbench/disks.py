"""A full disk, as one server process meets it."""

from collections.abc import Iterator
from contextlib import contextmanager

import psutil
import pytest

from tests.servers import Server


@contextmanager
def full_disk(server: Server) -> Iterator[None]:
    """Meanwhile the server can write no file past its first page."""
    if not hasattr(psutil, "RLIMIT_FSIZE"):
        pytest.skip("This system cannot limit another process's files.")
    process = psutil.Process(server.process.pid)
    room = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (4096, room[1]))
    try:
        yield
    finally:
        process.rlimit(psutil.RLIMIT_FSIZE, room)
