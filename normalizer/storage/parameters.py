"""Writing and reading a model's parameters: named NumPy arrays in one compressed archive."""

import io
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import zstandard

from normalizer.channel.spelling import Script
from normalizer.decoder.hypotheses import Decoder
from normalizer.document.context import WordModel
from normalizer.document.foreign import Languages
from normalizer.errors import ModelError
from normalizer.model import Choosers, Model
from normalizer.numeric.sequences import Alphabet, Array, code_points
from normalizer.ranking.features import Judges
from normalizer.ranking.shortlists import Rankers
from normalizer.ranking.speller import Speller
from normalizer.storage.manifest import Manifest, read_file, read_manifest

PARAMETERS, SOURCE_ARPA = "parameters.npz.zst", "source.arpa"
WORD_ARPAS = ("words.arpa", "endings.arpa")

_STEPS = ":steps"
"""Ends the name of a rising array that is stored as its small differences."""


class _Parameters(NamedTuple):
    """Nested named tuples of arrays. An array's name is its path of fields."""

    original_letters: Array
    accented_letters: Array
    modern_letters: Array
    decoder: Decoder
    judges: Judges
    rankers: Rankers
    choosers: Choosers
    languages: Languages


def model_files(model: Model, source_arpa: str, word_arpas: Sequence[str]) -> dict[str, bytes]:
    speller = model.speller
    parameters = _Parameters(
        code_points(speller.script.alphabet.letters),
        code_points("\n".join(speller.script.accented)),
        code_points(speller.alphabet.letters),
        speller.decoder,
        speller.judges,
        model.rankers,
        model.choosers,
        model.languages,
    )
    archive = io.BytesIO()
    np.savez(archive, allow_pickle=False, **dict(_flattened(parameters, "")))
    texts = dict(zip((SOURCE_ARPA, *WORD_ARPAS), (source_arpa, *word_arpas), strict=True))
    files = {name: text.encode() for name, text in texts.items()}
    return {PARAMETERS: zstandard.compress(archive.getvalue(), 12)} | files


def _flattened(value: Any, name: str) -> Iterator[tuple[str, Array]]:
    if isinstance(value, tuple):
        for field, inner in value._asdict().items():  # type: ignore[attr-defined]
            yield from _flattened(inner, f"{name}/{field}".lstrip("/"))
    elif value.dtype == np.int32 and len(value) and (steps := np.diff(value, prepend=0)).min() >= 0:
        yield name + _STEPS, steps.astype(np.min_scalar_type(steps.max()))
    elif value.dtype == np.float32 and np.abs(value).max(initial=0) < 6e4:
        halves = value.astype(np.float16)
        yield name, halves if (halves == value).all() else value
    else:
        yield name, value


def _nested(kind: Any, name: str, arrays: Mapping[str, Array]) -> Any:
    if hasattr(kind, "_fields"):
        fields = kind.__annotations__.items()
        return kind(
            *(_nested(inner, f"{name}/{field}".lstrip("/"), arrays) for field, inner in fields)
        )
    if name + _STEPS in arrays:
        return np.cumsum(arrays[name + _STEPS], dtype=np.int32)
    array = arrays[name]
    return array.astype(np.float32) if array.dtype == np.float16 else array


def _checked_path(folder: Path, manifest: Manifest, name: str) -> Path:
    read_file(folder, manifest, name)
    return folder / manifest.files[name].name


def load_model(folder: Path) -> tuple[Model, Manifest]:
    manifest = read_manifest(folder)
    for name in (SOURCE_ARPA, *WORD_ARPAS):
        read_file(folder, manifest, name)
    content = read_file(folder, manifest, PARAMETERS)
    try:
        with np.load(io.BytesIO(zstandard.decompress(content)), allow_pickle=False) as arrays:
            stored: _Parameters = _nested(_Parameters, "", arrays)
    except (zstandard.ZstdError, KeyError, ValueError) as error:
        raise ModelError(
            f"{folder}: the parameters are damaged ({error}). Train the model anew."
        ) from None
    original, accented, modern = ("".join(map(chr, points)) for points in stored[:3])
    script = Script(original, filter(None, accented.split("\n")))
    speller = Speller(script, Alphabet(modern), stored.decoder, stored.judges)
    word_models = [WordModel(partial(_checked_path, folder, manifest, name)) for name in WORD_ARPAS]
    return Model(speller, stored.rankers, stored.choosers, word_models, stored.languages), manifest
