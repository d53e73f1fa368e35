"""Writing a file so that a crash leaves either the old one or the whole new one."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path, partial: Path) -> Iterator[Path]:
    """Write to `partial` within the block. If that ends without an error, it becomes `path`."""
    try:
        yield partial
        sync(partial)
        partial.replace(path)
        if sys.platform != "win32":  # A new name is on the disk only once its folder is.
            sync(path.parent)
    finally:
        partial.unlink(missing_ok=True)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
