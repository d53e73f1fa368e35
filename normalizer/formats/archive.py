"""The zip archives that DOCX and XLSX files and exports of pages are."""

import zlib
from collections.abc import Mapping
from dataclasses import replace
from io import BytesIO
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from normalizer.formats.source import Source

MAX_UNPACKED_BYTES = 512 * 2**20
"""The most that an archive may unpack to."""

MAX_COMPRESSION_RATIO = 200
"""An archive past 16 MB unpacked may be packed this many times smaller. Real ones stay near 20."""

_DAMAGE = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


class Archive:
    """An archive whose unpacked size has been checked."""

    def __init__(self, source: Source) -> None:
        self._source = source
        try:
            self._zip = ZipFile(BytesIO(source.data))
        except _DAMAGE as error:
            raise self._damaged(error) from None
        self.names = self._zip.namelist()
        self.unpacked = unpacked = sum(member.file_size for member in self._zip.infolist())
        allowed = min(MAX_UNPACKED_BYTES, max(2**24, MAX_COMPRESSION_RATIO * len(source.data)))
        if unpacked > allowed:
            raise source.too_large(
                f"unpacks to {unpacked // 2**20} MB, past the limit of {allowed // 2**20} MB "
                "for an archive of its size"
            )

    def read(self, name: str, limit: int | None = None) -> bytes:
        """A member, or its first `limit` bytes."""
        try:
            with self._zip.open(name) as member:
                # With a size, zipfile unpacks no more than that, whatever the stream holds.
                return member.read(limit or self._zip.getinfo(name).file_size + 1)
        except (*_DAMAGE, KeyError) as error:
            raise self._damaged(error) from None

    def member(self, name: str) -> Source:
        """A member as a source of its own, whose notes are the archive's."""
        source = self._source
        return replace(source, data=self.read(name), name=f"{source.name}: {name}")

    def rewrite(self, changed: Mapping[str, bytes], stream: BinaryIO) -> None:
        """Write the archive again, with new content for some of its members."""
        with ZipFile(stream, "w") as copy:
            for member in self._zip.infolist():
                entry = ZipInfo(member.filename, member.date_time)
                entry.external_attr = member.external_attr
                content = changed.get(member.filename) or self.read(member.filename)
                # Scans are compressed already.
                is_xml = member.filename.lower().endswith(".xml")
                copy.writestr(entry, content, ZIP_DEFLATED if is_xml else ZIP_STORED)

    def _damaged(self, error: Exception) -> Exception:
        return self._source.error(
            f"is not a readable ZIP, DOCX or XLSX file ({error}); save it again, without a "
            "password",
            code="file.damaged",
        )


def is_archive(source: Source) -> bool:
    return source.data.startswith(b"PK\3\4")


def holds_folder(source: Source, folder: str) -> bool:
    """Whether the source is a zip archive with members under `folder`."""
    return is_archive(source) and any(name.startswith(folder) for name in Archive(source).names)
