"""Files that clients upload and download."""

from pathlib import PureWindowsPath
from urllib.parse import quote

from fastapi import Response, UploadFile

MAX_FILE_NAME_LENGTH = 200
"""Characters kept from the end of an uploaded file's name."""


def uploaded_name(file: UploadFile) -> str:
    """The name without folders, which some clients send, and without control characters."""
    name = "".join(filter(str.isprintable, PureWindowsPath(file.filename or "").name))
    return name[-MAX_FILE_NAME_LENGTH:] or "manuscript"


def download(content: bytes, name: str, media_type: str) -> Response:
    """Always an attachment, so that a browser never shows users' markup as a page of ours."""
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})
