"""Writing and reading a model's stages.

A stage declares its parameters as the fields of its class, so nothing here knows any stage. An
array is named by its path of fields, such as `search/decoder/weights`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, get_args, get_origin

from normalizer.channel.spelling import Script
from normalizer.errors import ModelError
from normalizer.model import Model
from normalizer.numeric.features import Classifier, FeatureSet
from normalizer.numeric.network import Network
from normalizer.numeric.sequences import HASH_VERSION, Alphabet, Array, code_points
from normalizer.numeric.shapes import ShapeError
from normalizer.source.word_model import WordModel
from normalizer.storage import arrays, format_1
from normalizer.storage.manifest import Manifest, read_file, read_manifest

PARAMETERS, SOURCE_ARPA = "parameters.npz.zst", "source.arpa"

_UPGRADE = "Upgrade the normalizer, or train the model again with this version."


class _Field(NamedTuple):
    name: str
    kind: Any
    is_optional: bool
    features: FeatureSet | None
    """For a classifier, all that this version can compute for it."""


def _fields(kind: Any) -> Iterator[_Field]:
    for name, hint in kind.__annotations__.items():
        hint, features = get_args(hint) if get_origin(hint) is Annotated else (hint, None)
        choices = get_args(hint) if isinstance(hint, UnionType) else (hint,)
        yield _Field(name, choices[0], NoneType in choices, features)


@dataclass
class StoredModel:
    """What a model's folder holds, beside the record of its training."""

    stages: dict[str, dict[str, FeatureSet]] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)


def stored(model: Model) -> StoredModel:
    result, named = StoredModel(), {}

    def add(value: Any, path: str) -> None:
        stage, _, within = path.partition("/")
        if isinstance(value, Classifier):
            result.stages[stage][within] = value.features
            add(value.network, path)
        elif isinstance(value, WordModel):
            result.files[_arpa_name(path)] = value.content()
        elif isinstance(value, Script):
            add(value.alphabet, f"{path}/letters")
            named[f"{path}/accented"] = code_points("\n".join(value.accented))
        elif isinstance(value, Alphabet):
            named[path] = code_points(value.letters)
        elif hasattr(value, "dtype"):
            named[path] = value
        elif value is not None:
            for each in _fields(type(value)):
                add(getattr(value, each.name), f"{path}/{each.name}")

    for stage in _fields(Model):
        if parameters := getattr(model, stage.name):
            result.stages[stage.name] = {}
            add(parameters, stage.name)
    result.files[PARAMETERS] = arrays.pack(named)
    return result


def load_model(folder: Path) -> tuple[Model, Manifest]:
    manifest = read_manifest(folder)
    if manifest.hash_version != HASH_VERSION:
        raise ModelError(
            f"{folder} has hashes of version {manifest.hash_version}, and this program computes "
            f"version {HASH_VERSION}. {_UPGRADE}"
        )
    for name in manifest.files.keys() - {PARAMETERS}:
        read_file(folder, manifest, name)
    content = read_file(folder, manifest, PARAMETERS)
    try:
        named = arrays.unpack(content)
        if manifest.format_version == 1:
            manifest, named = format_1.upgraded(manifest, named)
        return _Loader(folder, manifest, named).model(), manifest
    except (ValueError, TypeError, OverflowError) as error:
        raise ModelError(
            f"{folder} does not fit this program: {error}. Copy the model again, or train it anew."
        ) from None


class _Loader:
    def __init__(self, folder: Path, manifest: Manifest, named: dict[str, Array]) -> None:
        self._folder, self._manifest, self._arrays = folder, manifest, named

    def model(self) -> Model:
        listed, known = self._manifest.stages, {stage.name: stage for stage in _fields(Model)}
        self._refuse("stages", [name for name in listed if name not in known])
        if "search" not in listed:
            raise ShapeError("its manifest lists no search stage")
        model = Model(**{name: self._load(known[name], name) for name in listed})
        self._refuse("parameters", [name for name in self._arrays if name.split("/")[0] in listed])
        model.check()
        return model

    def _refuse(self, what: str, unknown: list[str]) -> None:
        if unknown:
            raise ModelError(
                f"{self._folder} needs {what} that this version lacks: {', '.join(unknown[:5])}. "
                + _UPGRADE
            )

    def _load(self, declared: _Field, path: str) -> Any:
        """Takes the arrays that it uses, so that any which are left over show."""
        kind = declared.kind
        if kind is WordModel:
            if _arpa_name(path) not in self._manifest.files:
                if declared.is_optional:
                    return None
                raise ShapeError(f"its manifest lists no {_arpa_name(path)}")
            return WordModel(partial(_checked_path, self._folder, self._manifest, _arpa_name(path)))
        if kind is Alphabet:
            return Alphabet(self._letters(path))
        if kind is Script:
            accented = self._letters(f"{path}/accented").split("\n")
            return Script(self._letters(f"{path}/letters"), filter(None, accented))
        if declared.is_optional and "/" in path and not self._has(path):
            return None
        if kind == Array:
            return self._take(path)
        if kind is Classifier:
            features = self._features(declared, path)
            value = Classifier(self._load(declared._replace(kind=Network), path), features)
        else:
            value = kind(*(self._load(each, f"{path}/{each.name}") for each in _fields(kind)))
        try:
            if hasattr(value, "check"):
                value.check()
        except ShapeError as error:
            raise ShapeError(f"in {path}, {error}") from None
        return value

    def _features(self, declared: _Field, path: str) -> FeatureSet:
        stage, _, within = path.partition("/")
        features = self._manifest.stages[stage].get(within)
        if features is None or declared.features is None:
            raise ShapeError(f"its manifest names no features for {path}")
        self._refuse(f"features of {path}", features.missing_from(declared.features))
        return features

    def _has(self, path: str) -> bool:
        return any(name == path or name.startswith(f"{path}/") for name in self._arrays)

    def _take(self, path: str) -> Array:
        if path not in self._arrays:
            raise ShapeError(f"it has no array {path}")
        return self._arrays.pop(path)

    def _letters(self, path: str) -> str:
        return "".join(map(chr, self._take(path)))


def _checked_path(folder: Path, manifest: Manifest, name: str) -> Path:
    read_file(folder, manifest, name)
    return folder / manifest.files[name].name


def _arpa_name(path: str) -> str:
    return path.rpartition("/")[2] + ".arpa"
