"""Names the code that decides a result."""

import functools
import hashlib
from pathlib import Path
lazy from importlib.metadata import version

_NOT_DECIDING = {"service", "models", "cli", "training", "evaluation"}


def release() -> str:
    return version("old-hungarian-normalizer")


@functools.cache
def code_version() -> str:
    """The release with a checksum of the sources, which also change between releases."""
    package, checksum = Path(__file__).parent, hashlib.sha256()
    for path in sorted(package.rglob("*.py"), key=Path.as_posix):
        if path.relative_to(package).parts[0] not in _NOT_DECIDING:
            checksum.update(path.read_bytes())
    return f"{release()}+{checksum.hexdigest()[:8]}"
