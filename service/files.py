"""Files that clients upload and download."""

from pathlib import PureWindowsPath
from typing import TYPE_CHECKING, Annotated, Literal
from urllib.parse import quote

from fastapi import Response, UploadFile
from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema

from normalizer.errors import InputError
from normalizer.formats import readers, writers
from normalizer.formats.source import Source

MAX_FILE_NAME_LENGTH = 200
"""Characters kept from the end of an uploaded file's name."""

ZIP = "application/zip"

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

    def source(self) -> Source:
        file, *others = self.file
        if others:
            raise InputError("The form holds several files. Upload one in each request.")
        # Some clients send the folders too.
        name = "".join(filter(str.isprintable, PureWindowsPath(file.filename or "").name))
        name = name[-MAX_FILE_NAME_LENGTH:] or "manuscript"
        return Source.from_stream(file.file, name, self.encoding, self.column)


def download(content: bytes, name: str, media_type: str) -> Response:
    """Always an attachment, so that a browser never shows users' markup as a page of ours."""
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})


def download_output(content: bytes, input_name: str, format: str) -> Response:
    """A normalized manuscript, named after its input."""
    stem = PureWindowsPath(input_name).stem.removesuffix(f".{format}")
    return download(content, *output_name_and_type(content, stem, format))


def output_name_and_type(content: bytes, stem: str, format: str) -> tuple[str, str]:
    is_archive = format in writers.IN_PLACE and content.startswith(b"PK")
    name = stem + writers.extension(format, archive=is_archive)
    return name, ZIP if is_archive else writers.writer(format).MEDIA_TYPE
