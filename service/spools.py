"""Large answers wait for their clients on the disk, so a slow client holds little memory."""

from collections.abc import Iterator, Mapping
from tempfile import SpooledTemporaryFile
from typing import IO, BinaryIO, cast
from weakref import WeakSet

from fastapi import Response
from fastapi.responses import StreamingResponse

_BLOCK_BYTES = 2**19
_ROOMY_BYTES, _MOST_ROOMY = 2**25, 4

_roomy: WeakSet[IO[bytes]] = WeakSet()


def spool() -> BinaryIO:
    """A few stay in memory up to a codex's size, so that work can be exported from a full disk."""
    is_roomy = len(_roomy) < _MOST_ROOMY
    file = SpooledTemporaryFile(_ROOMY_BYTES if is_roomy else _BLOCK_BYTES)  # noqa: SIM115
    if is_roomy:
        _roomy.add(file)
    return cast(BinaryIO, file)


def spooled_response(
    file: BinaryIO, media_type: str, headers: Mapping[str, str] = {}, opening: bytes = b""
) -> Response:
    """The `opening` and then the whole file, which is closed after it."""
    size = file.seek(0, 2)
    file.seek(0)
    if size <= _BLOCK_BYTES:
        with file:
            return Response(opening + file.read(), headers=headers, media_type=media_type)

    def blocks() -> Iterator[bytes]:
        with file:
            yield opening
            while block := file.read(_BLOCK_BYTES):
                yield block

    length = {"Content-Length": str(len(opening) + size)}
    return StreamingResponse(blocks(), headers={**headers, **length}, media_type=media_type)
