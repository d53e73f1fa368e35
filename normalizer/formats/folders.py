"""Finding the files in a folder."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePath

_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx"}
_IMAGES = {".jpg", ".jpeg", ".png", ".gif", ".tif", ".tiff", ".jp2", ".webp", ".bmp"}
_CONTENTS = {"mets.xml", "metadata.xml"}


def files_under(folder: Path) -> Iterator[Path]:
    """Every file at any depth, in a fixed order, but for hidden files and Office's lock files."""
    for parent, folders, names in os.walk(folder, onerror=_raise):
        folders[:] = sorted(filter(is_content, folders))
        yield from (Path(parent, name) for name in sorted(filter(is_content, names)))


def is_content(name: str) -> bool:
    return not name.startswith((".", "~$")) and name.lower() not in _CLUTTER


def is_companion(name: str) -> bool:
    """A scan, or a table of contents that Transkribus or eScriptorium exports beside the pages."""
    path = PurePath(name.lower())
    return path.suffix in _IMAGES or path.name in _CONTENTS


def natural_order(name: str) -> str:
    """A sort key that puts `2.xml` before `10.xml`."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name.casefold())


def _raise(error: OSError) -> None:
    raise error
