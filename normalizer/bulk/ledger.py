"""Writing outputs atomically, and remembering which files are ours and what they were made from.

Each output folder has a hidden ledger, with one JSON line for each file written there. The line is
on disk before the file takes its name, so after a crash at any point the file is either the old one
or the new one, and the ledger knows both.
"""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import msgspec
lazy from filelock import FileLock, Timeout

from normalizer.atomic import replacing, sync
from normalizer.bulk.tally import Tally
from normalizer.errors import InputError, NormalizerError

LEDGER_NAME = ".normalizer-outputs"
_PARTIAL = ".normalizer-partial-"


class OutputInUse(NormalizerError):
    """Another run is doing the same work, so this one should stop."""


class Origin(msgspec.Struct, frozen=True):
    """The manuscript that an output is made from."""

    path: bytes
    """Relative to the output's folder, so that both can be moved together."""
    sha256: str

    def is_same_manuscript(self, other: Origin) -> bool:
        """One that was edited keeps its place, and one that was moved keeps its content."""
        return self.path == other.path or self.sha256 == other.sha256


class Entry(msgspec.Struct):
    name: bytes
    """As the file system has it, which need not be valid UTF-8."""
    sha256: str
    stamp: str
    """A digest of the input, the model and the settings."""
    tally: Tally
    origin: Origin | None = None
    notes: list[str] = []


class Ledger:
    """The outputs of one folder."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / LEDGER_NAME
        self._entries: defaultdict[bytes, list[Entry]] = defaultdict(list)
        self._bytes_read = 0
        self._leftovers: defaultdict[str, list[Path]] = defaultdict(list)
        with suppress(FileNotFoundError, NotADirectoryError):
            for leftover in folder.glob(_PARTIAL + "*-*"):
                self._leftovers[leftover.name.rpartition("-")[0]].append(leftover)
        self._catch_up()

    def lists(self, path: Path) -> bool:
        """Whether a file of this name was ever written here."""
        return os.fsencode(path.name) in self._entries

    @contextmanager
    def claiming(self, output: Path) -> Iterator[None]:
        """Keep other runs from an output. Those that write other files may share the folder."""
        output.parent.mkdir(parents=True, exist_ok=True)
        path = output.with_name(f"{_prefix(output)}.lock")
        lock = FileLock(path, blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise OutputInUse(
                f"{output.parent} is in use: another run is writing {output.name}. Wait until it "
                "has finished, or give another -o."
            ) from None
        try:
            self._catch_up()
            for leftover in self._leftovers.pop(_prefix(output), ()):
                leftover.unlink(missing_ok=True)
            yield
        finally:
            with suppress(OSError):  # Windows deletes no open file; there the library does it.
                path.unlink()
            lock.release()

    def current(self, output: Path, origin: Origin) -> list[Entry]:
        """The entries that describe the file as it is now. Raises if it is someone else's, or the
        result of another manuscript."""
        if not os.path.lexists(output):
            return []
        entries = self._entries.get(os.fsencode(output.name), [])
        whose = "was changed after it was written" if entries else "was not written by normalizer"
        if output.is_file() and not output.is_symlink():
            digest = _digest(output) if entries else ""
            matching = [entry for entry in entries if entry.sha256 == digest]
            origins = [entry.origin for entry in matching if entry.origin]
            is_ours = any(map(origin.is_same_manuscript, origins)) if origins else bool(matching)
            # An empty file, as `mktemp` makes, has nothing to lose.
            if is_ours or not output.stat().st_size:
                return matching
            if origins:
                other = os.path.normpath(output.parent.resolve() / os.fsdecode(origins[-1].path))
                whose = f"is the result of another manuscript ({other})"
        raise InputError(
            f"{output}: exists and {whose}, so it is not overwritten; move it, or give another -o."
        )

    @contextmanager
    def writing(
        self, output: Path, origin: Origin, stamp: str, tally: Tally, notes: Iterable[str]
    ) -> Iterator[BinaryIO]:
        """A stream that becomes the claimed `output` if the block ends without an error."""
        partial = output.with_name(f"{_prefix(output)}-{os.urandom(4).hex()}")
        with replacing(output, partial):
            with partial.open("xb") as stream:
                yield stream
            said = [note.encode(errors="replace").decode() for note in notes]
            entry = Entry(os.fsencode(output.name), _digest(partial), stamp, tally, origin, said)
            self.current(output, origin)  # Someone may have saved a file here in the meantime.
            with self._path.open("ab") as ledger:
                ledger.write(b"\n" + msgspec.json.encode(entry))
            sync(self._path)

    def _catch_up(self) -> None:
        """Read what was added since the last time. The last line is read again, as another run
        may have been in the middle of it."""
        with suppress(FileNotFoundError, NotADirectoryError), self._path.open("rb") as ledger:
            ledger.seek(self._bytes_read)
            added = ledger.read()
            self._bytes_read += added.rfind(b"\n") + 1
            for line in added.split(b"\n"):
                with suppress(msgspec.DecodeError, UnicodeError):  # A crash may have cut it short.
                    entry = msgspec.json.decode(line, type=Entry)
                    self._entries[entry.name].append(entry)


def _prefix(output: Path) -> str:
    return _PARTIAL + hashlib.sha256(os.fsencode(output.name)).hexdigest()[:16]


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
