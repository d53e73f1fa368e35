"""An input file's bytes, with what the user said about reading them."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePath
from typing import BinaryIO, Self

from normalizer.errors import InputError, LimitError
from normalizer.formats.notes import Notes

MAX_FILE_BYTES = 128 * 2**20
"""The largest input file. A whole Bible is about 5 MB of text."""

MAX_LINES = 5_000_000
"""The most lines, or rows, in a text file."""

_UTF_8_LETTER = re.compile(rb"[\xc2-\xc5\xca\xcc\xce-\xd1][\x80-\xbf]|[\xe2\xef][\x80-\xbf]{2}")
"""The commonest letters and signs of UTF-8, whose first bytes are no Hungarian letter in
Windows-1250. Statistical detectors take half of the UTF-8 files with one bad byte for that."""
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


@dataclass(frozen=True)
class Source:
    """The bytes of a file or an upload."""

    data: bytes = field(repr=False)
    name: str
    encoding: str | None = None
    column: str | None = None
    """A table's text column: its name, or its number counted from 1."""
    notes: Notes = field(default_factory=Notes, compare=False)

    def __post_init__(self) -> None:
        if len(self.data) > MAX_FILE_BYTES:
            raise self.too_large(f"is larger than {MAX_FILE_BYTES // 2**20} MB")

    @classmethod
    def from_stream(
        cls, stream: BinaryIO, name: str, encoding: str | None = None, column: str | None = None
    ) -> Self:
        """Reads no further than the size limit."""
        data = bytearray()
        while len(data) <= MAX_FILE_BYTES and (block := stream.read(2**20)):
            data += block
        return cls(bytes(data), name, encoding, column)

    @classmethod
    def from_path(cls, path: Path, encoding: str | None = None, column: str | None = None) -> Self:
        try:
            with Path(path).open("rb") as stream:
                return cls.from_stream(stream, str(path), encoding, column)
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}.") from error

    @property
    def extension(self) -> str:
        return PurePath(self.name).suffix.lower()

    @cached_property
    def text(self) -> str:
        """The decoded text, without a byte order mark, and with `\\n` for every line end."""
        try:
            text = self.data.decode(self.encoding or self._usual_encoding())
            text.encode()  # Some codecs let lone surrogates through, which no output could hold.
        except LookupError:
            problem = f"the encoding {self.encoding!r} is unknown; try utf-8"
            raise self.error(problem, code="file.encoding") from None
        except UnicodeDecodeError as error:
            if self.encoding or error.encoding != "charmap":
                raise self._damaged(error) from None
            raise self._not_text() from None
        except UnicodeError as error:
            problem = f"{error}; name the right encoding with --encoding"
            raise self.error(problem, code="file.encoding") from None
        sample = text[:4096]
        if len(_CONTROL.findall(sample)) > 2 + len(sample) // 50:
            raise self._not_text()
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        text = text.replace("\n\ufeff", "\n")  # Each of several joined files had its own.
        if text.count("\n") + text.count("\f") > MAX_LINES:
            raise self.too_large(f"has more than {MAX_LINES:,} lines")
        return text

    def error(
        self, problem: str, line: int | None = None, code: str = "file.format", **details: object
    ) -> InputError:
        place = self.name if line is None else f"{self.name}, line {line}"
        return InputError(f"{place}: {problem}.", code, line=line, **details)

    def too_large(self, problem: str) -> LimitError:
        return LimitError(f"{self.name}: {problem}; split it into smaller files.", "file.large")

    def _usual_encoding(self) -> str:
        if self.data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            return "utf-16"
        if (
            _UTF_8_LETTER.search(self.data)
            or self.data.decode(errors="ignore").encode() == self.data
        ):
            return "utf-8"
        self.notes.add("read as Windows-1250; if letters look wrong, give --encoding", "windows")
        return "cp1250"

    def _damaged(self, error: UnicodeDecodeError) -> InputError:
        before = error.object[: error.start].decode(error.encoding, "ignore")
        lines = re.split(r"\r\n?|\n", before)
        return self.error(
            f"the byte 0x{error.object[error.start]:02X} after {lines[-1][-20:]!r} is not "
            f"{self.encoding or error.encoding}, so the file is damaged or cut short there; mend "
            "that place, or name the right encoding with --encoding",
            len(lines),
            code="file.encoding",
        )

    def _not_text(self) -> InputError:
        return self.error(
            "is not text in UTF-8, UTF-16 with a byte order mark, or Windows-1250; "
            "save it as UTF-8, or name its encoding with --encoding",
            code="file.binary",
        )
