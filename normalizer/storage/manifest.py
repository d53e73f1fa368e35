"""A model folder's table of contents, and its atomic replacement.

Each file's name holds its checksum, so new files never overwrite those in use. Renaming the
manifest into place is then the one step that switches from the old model to the new.
"""

import hashlib
import re
from collections.abc import Mapping
from importlib import resources
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from normalizer.atomic import replacing
from normalizer.errors import InputError, ModelError
from normalizer.numeric.features import FeatureSet

FORMAT_VERSION = 2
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


class LanguageRecord(Struct, frozen=True):
    """The language folder that training used. Its files are among the sources."""

    name: str
    hunspell: str
    """The name of the language's Hunspell dictionary; empty if it has none."""


class Manifest(Struct, frozen=True):
    format_version: int
    licence: str
    settings: dict[str, Any]
    sources: list[TrainingSource]
    notes: list[str]
    """What training found and left out."""
    language: LanguageRecord
    hash_version: int
    stages: dict[str, dict[str, FeatureSet]]
    """The stages that the model has, and the features that each of their networks reads."""
    files: dict[str, StoredFile]
    """By the name that each would have without its checksum."""

    @property
    def digest(self) -> str:
        """Names the learned parameters."""
        content = msgspec.json.encode((self.files, self.stages), order="sorted")
        return hashlib.sha256(content).hexdigest()[:12]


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
                f"formats up to {FORMAT_VERSION}. Upgrade the normalizer."
            )
        if version < 1:
            raise ValueError(f"there is no model format {version}")
        fields = msgspec.json.decode(content)
        if version == 1:  # It did not record what was then the same for all models.
            implied = resources.files("normalizer.storage") / "format-1.json"
            fields |= msgspec.json.decode(implied.read_bytes())
        return msgspec.convert(fields, Manifest)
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
    with replacing(path, path.with_name(path.name + _PARTIAL)) as partial:
        partial.write_bytes(content)
