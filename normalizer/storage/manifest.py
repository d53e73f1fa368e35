"""A model folder's table of contents, and its atomic replacement.

Each file's name holds its checksum, so new files never overwrite those in use. Renaming the
manifest into place is then the one step that switches from the old model to the new.
"""

import hashlib
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from normalizer.errors import InputError, ModelError

FORMAT_VERSION = 1
MANIFEST = "manifest.json"

_FILE_NAME = r"[a-z]+(-[a-z]+)*-[0-9a-f]{8}(\.[a-z]+)+"
_PARTIAL = ".partial"
_REMEDY = "Copy or install the model again, or train it anew."


class StoredFile(Struct, frozen=True):
    name: Annotated[str, Meta(pattern=f"^{_FILE_NAME}\\Z")]
    sha256: str


class TrainingSource(Struct, frozen=True):
    role: str
    name: str
    sha256: str


class Manifest(Struct, frozen=True):
    format_version: int
    licence: str
    settings: dict[str, Any]
    sources: list[TrainingSource]
    notes: list[str]
    """What training found and left out."""
    files: dict[str, StoredFile]
    """By the name that each would have without its checksum."""

    @property
    def digest(self) -> str:
        """Names the learned parameters."""
        return hashlib.sha256(msgspec.json.encode(self.files, order="sorted")).hexdigest()[:12]


class _Version(Struct):
    format_version: int


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise ModelError(
            f"{folder} is not a model: it has no {MANIFEST}. Give a folder that "
            "`normalizer train` wrote."
        )
    content = path.read_bytes()
    try:
        version = msgspec.json.decode(content, type=_Version).format_version
        if version > FORMAT_VERSION:
            raise ModelError(
                f"{folder} has model format {version}, from a newer version; this one reads "
                f"format {FORMAT_VERSION}. Upgrade the normalizer."
            )
        return msgspec.json.decode(content, type=Manifest)
    except (ValueError, RecursionError) as error:
        raise ModelError(f"{path} is damaged ({error}). {_REMEDY}") from None


def read_file(folder: Path, manifest: Manifest, name: str) -> bytes:
    """The content of one of the model's files, checked against the manifest."""
    if name not in manifest.files:
        raise ModelError(f"{folder / MANIFEST} is damaged: it lists no {name}. {_REMEDY}")
    path = folder / manifest.files[name].name
    if not path.is_file():
        raise ModelError(f"{path} is missing, so the model is damaged or was replaced. {_REMEDY}")
    content = path.read_bytes()
    if hashlib.sha256(content).hexdigest() != manifest.files[name].sha256:
        raise ModelError(f"{path} is damaged: its checksum is not the manifest's. {_REMEDY}")
    return content


def _is_ours(path: Path) -> bool:
    name = path.name.removesuffix(_PARTIAL)
    return name == MANIFEST or bool(re.fullmatch(_FILE_NAME, name))


def _listed_files(folder: Path) -> list[Path] | None:
    """The files of the model in a folder, or None if it holds no model."""
    try:
        return [folder / file.name for file in read_manifest(folder).files.values()]
    except ModelError:
        return None


def check_destination(folder: Path) -> None:
    """A model may replace only a model, or what an interrupted training left."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give a folder for the model.")
    if folder.exists() and _listed_files(folder) is None:
        entries = list(folder.iterdir())
        if not all(map(_is_ours, entries)) or entries == [folder / MANIFEST]:
            raise InputError(
                f"{folder} holds files that are not a model. Give a new or empty folder."
            )


def write_folder(folder: Path, manifest: Manifest, contents: Mapping[str, bytes]) -> Manifest:
    """Write the files, and then the manifest that lists them, which is returned."""
    folder.mkdir(parents=True, exist_ok=True)
    replaced = _listed_files(folder) or []
    files = {}
    for name, content in contents.items():
        checksum = hashlib.sha256(content).hexdigest()
        files[name] = StoredFile(name.replace(".", f"-{checksum[:8]}.", 1), checksum)
        _write_durably(folder / files[name].name, content)
    manifest = msgspec.structs.replace(manifest, files=files)
    _write_durably(folder / MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
    for path in set(replaced) - {folder / file.name for file in files.values()}:
        path.unlink(missing_ok=True)
    return manifest


def _write_durably(path: Path, content: bytes) -> None:
    partial = path.with_name(path.name + _PARTIAL)
    try:
        with partial.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
