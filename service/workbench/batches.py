"""An upload that may be an archive of many manuscripts, each of which becomes a document."""

import hashlib
import secrets
from collections.abc import Iterator
from dataclasses import replace

from pydantic import Field

from normalizer.errors import NormalizerError
from normalizer.formats import readers
from normalizer.formats.archive import Archive, is_archive
from normalizer.formats.folders import is_companion, is_content, natural_order
from normalizer.formats.notes import Notes
from normalizer.formats.source import Source

from ..errors import Problem
from ..files import MAX_FILE_NAME_LENGTH, Upload
from ..options import Brackets
from .actions import Key
from .importing import Reading, import_document
from .records import Uploaded
from .suggestions import Workbench

MAX_ARCHIVED_DOCUMENTS = 5_000
"""Manuscripts in one uploaded archive."""

_ZIPPED_FORMATS = ("docx", "xlsx", "page", "alto")


class NewDocuments(Upload):
    brackets: Brackets = "undecided"
    key: Key = Field(
        default_factory=lambda: secrets.token_hex(10),
        description="Names the upload. Repeating it with the same key adds nothing twice.",
    )

    def reading(self, collection: int) -> Reading:
        return Reading(collection, self.format, self.brackets)


def import_all(workbench: Workbench, upload: NewDocuments, collection: int) -> Iterator[Uploaded]:
    """A file that is refused stops no other."""
    try:
        source = upload.source()
        archive = _archive_of_manuscripts(source)
        members = _members(source, archive) if archive else [source.name]
    except NormalizerError as error:
        yield Uploaded(upload.file[0].filename or "", 1, 1, problem=Problem.of(error))
        return
    for number, member in enumerate(members, 1):
        name = "".join(filter(str.isprintable, member))[-MAX_FILE_NAME_LENGTH:]
        outcome, file = Uploaded(name, number, len(members)), source
        try:
            if archive:
                file = replace(source, data=archive.read(member), name=name, notes=Notes())
            key = f"{upload.key}:{hashlib.sha256(member.encode()).hexdigest()[:20]}"
            outcome.document = import_document(workbench, file, upload.reading(collection), key)
        except NormalizerError as error:
            outcome.problem = Problem.of(error)
        yield outcome


def _archive_of_manuscripts(source: Source) -> Archive | None:
    if not is_archive(source) or any(
        readers.reader(name).recognizes(source) for name in _ZIPPED_FORMATS
    ):
        return None
    return Archive(source) if source.extension == ".zip" else None


def _members(source: Source, archive: Archive) -> list[str]:
    """Scans are passed over if there is anything beside them."""
    files = [
        name
        for name in sorted(set(archive.names), key=natural_order)
        if not name.endswith("/") and all(map(is_content, name.split("/")))
    ]
    if not files:
        raise source.error("holds no files", code="file.empty")
    members = [name for name in files if not is_companion(name)] or files[:1]
    if len(members) > MAX_ARCHIVED_DOCUMENTS:
        raise source.too_large(f"holds more than {MAX_ARCHIVED_DOCUMENTS:,} files")
    return members
