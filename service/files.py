"""Files that clients upload and download."""

from contextlib import suppress
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING, Annotated, BinaryIO, Literal, NamedTuple
from urllib.parse import quote

from fastapi import Response, UploadFile
from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema

from normalizer.errors import InputError
from normalizer.formats import readers, writers
from normalizer.formats.archive import Archive, holds_folder, is_archive
from normalizer.formats.source import Source

from .spools import spooled_response

MAX_FILE_NAME_LENGTH = 200
"""Characters kept from the end of an uploaded file's name."""

ZIP = "application/zip"
_SMALL_FILE_BYTES = 2**18

if TYPE_CHECKING:
    InputFormat = str
    OutputFormat = str
else:
    InputFormat = Literal[tuple(readers.NAMES)]
    OutputFormat = Literal[tuple(writers.NAMES)]


class Upload(BaseModel):
    """A manuscript, and how to read it."""

    model_config = ConfigDict(extra="forbid")

    # A list, because FastAPI would silently keep only the last of several files.
    file: Annotated[list[UploadFile], WithJsonSchema({"type": "string", "format": "binary"})]
    format: InputFormat | None = Field(
        None, alias="from", description="Recognized from the file if not given."
    )
    column: str | None = Field(None, description="A table's text column: its name or number.")
    encoding: str | None = Field(
        None, pattern=r"^[\w -]{1,40}$", description="Recognized from the file if not given."
    )

    def is_small(self) -> bool:
        """A large one stays on the disk until its turn."""
        with suppress(InputError):
            return (self.file[0].size or 0) <= _SMALL_FILE_BYTES and is_small(self.source())
        return True

    def source(self) -> Source:
        file, *others = self.file
        file.file.seek(0)
        if others:
            raise InputError("The form holds several files. Upload one in each request.")
        # Some clients send the folders too.
        name = "".join(filter(str.isprintable, PureWindowsPath(file.filename or "").name))
        name = name[-MAX_FILE_NAME_LENGTH:] or "manuscript"
        return Source.from_stream(file.file, name, self.encoding, self.column)


def is_small(source: Source) -> bool:
    """Whether reading the file surely costs less than starting a process. A workbook's size says
    nothing of how many empty cells it stands for."""
    if len(source.data) > _SMALL_FILE_BYTES or not is_archive(source):
        return len(source.data) <= _SMALL_FILE_BYTES
    return Archive(source).unpacked <= 4 * _SMALL_FILE_BYTES and not holds_folder(source, "xl/")


class Download(NamedTuple):
    file: BinaryIO
    name: str
    media_type: str

    @classmethod
    def of_output(cls, file: BinaryIO, stem: str, format: str) -> Download:
        file.seek(0)
        is_zip = format in writers.IN_PLACE and file.read(2) == b"PK"
        name = stem.removesuffix(f".{format}") + writers.extension(format, archive=is_zip)
        return cls(file, name, ZIP if is_zip else writers.writer(format).MEDIA_TYPE)

    def response(self) -> Response:
        """Always an attachment, so that a browser never shows users' markup as a page of ours."""
        disposition = f"attachment; filename*=UTF-8''{quote(self.name, safe='')}"
        return spooled_response(self.file, self.media_type, {"Content-Disposition": disposition})
