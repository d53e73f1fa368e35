"""Writing outputs atomically, and remembering which files are ours and what they were made from.

Each output folder has a hidden ledger, with one JSON line for each file written there. The line is
on disk before the file takes its name, so after a crash at any point the file is either the old one
or the new one, and the ledger knows both.
"""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import msgspec

from normalizer.bulk.tally import Tally
from normalizer.errors import InputError

LEDGER_NAME = ".normalizer-outputs"
_PARTIAL = ".normalizer-partial-"


class Entry(msgspec.Struct):
    name: bytes
    """As the file system has it, which need not be valid UTF-8."""
    sha256: str
    stamp: str
    """A digest of the input, the model and the settings."""
    tally: Tally


class Ledger:
    """The outputs of one folder."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / LEDGER_NAME
        self._entries: defaultdict[bytes, list[Entry]] = defaultdict(list)
        self._leftovers: defaultdict[str, list[Path]] = defaultdict(list)
        with suppress(FileNotFoundError, NotADirectoryError):
            for leftover in folder.glob(_PARTIAL + "*"):
                self._leftovers[leftover.name.rpartition("-")[0]].append(leftover)
            for line in self._path.read_bytes().split():
                with suppress(msgspec.DecodeError, UnicodeError):  # A crash may have cut it short.
                    entry = msgspec.json.decode(line, type=Entry)
                    self._entries[entry.name].append(entry)

    def lists(self, path: Path) -> bool:
        """Whether a file of this name was ever written here."""
        return os.fsencode(path.name) in self._entries

    def current(self, output: Path) -> list[Entry]:
        """The entries that describe the file as it is now. Raises if it is someone else's."""
        if not os.path.lexists(output):
            return []
        entries = self._entries.get(os.fsencode(output.name), [])
        if output.is_file() and not output.is_symlink():
            digest = _digest(output) if entries else ""
            matching = [entry for entry in entries if entry.sha256 == digest]
            # An empty file, as `mktemp` makes, has nothing to lose.
            if matching or not output.stat().st_size:
                return matching
        whose = "was changed after it was written" if entries else "was not written by normalizer"
        raise InputError(
            f"{output}: exists and {whose}, so it is not overwritten; move it, or give another -o."
        )

    @contextmanager
    def writing(self, output: Path, stamp: str, tally: Tally) -> Iterator[BinaryIO]:
        """A stream that becomes `output` if the block ends without an error."""
        name = os.fsencode(output.name)
        prefix = _PARTIAL + hashlib.sha256(name).hexdigest()[:16]
        for leftover in self._leftovers.pop(prefix, ()):
            leftover.unlink(missing_ok=True)
        output.parent.mkdir(parents=True, exist_ok=True)
        partial = output.with_name(f"{prefix}-{os.urandom(4).hex()}")
        try:
            with partial.open("xb") as stream:
                yield stream
                _flush_to_disk(stream)
            entry = Entry(name, _digest(partial), stamp, tally)
            self.current(output)  # Someone may have saved a file here in the meantime.
            with self._path.open("ab") as ledger:
                ledger.write(b"\n" + msgspec.json.encode(entry))
                _flush_to_disk(ledger)
            self._entries[name].append(entry)
            partial.replace(output)
        finally:
            partial.unlink(missing_ok=True)


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _flush_to_disk(stream: BinaryIO) -> None:
    stream.flush()
    os.fsync(stream.fileno())
