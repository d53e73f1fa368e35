"""Finding the files in a folder."""

import os
from collections.abc import Iterator
from pathlib import Path

_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx"}


def files_under(folder: Path) -> Iterator[Path]:
    """Every file at any depth, in a fixed order, but for hidden files and Office's lock files."""
    for parent, folders, names in os.walk(folder, onerror=_raise):
        folders[:] = sorted(filter(_is_content, folders))
        yield from (Path(parent, name) for name in sorted(filter(_is_content, names)))


def _is_content(name: str) -> bool:
    return not name.startswith((".", "~$")) and name.lower() not in _CLUTTER


def _raise(error: OSError) -> None:
    raise error
