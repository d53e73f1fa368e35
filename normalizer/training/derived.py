"""A model that is another one with a user's corrections, and needs none of its training data."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from normalizer.adaptation.corrections import Adaptation
from normalizer.adaptation.saved import Corrections
from normalizer.api import bundled_model
from normalizer.errors import InputError
from normalizer.formats.pairs import read_pairs
from normalizer.formats.source import Source
from normalizer.storage.manifest import (
    FORMAT_VERSION,
    Manifest,
    TrainingSource,
    check_destination,
    read_file,
    write_folder,
)
from normalizer.storage.parameters import SOURCE_ARPA, load_model, stored

BUNDLED = "bundled"


def train_on_base(
    output: Path,
    base: str | Path,
    pairs: Sequence[Path],
    *,
    encoding: str | None = None,
    pair_columns: str | None = None,
    licence: str | None = None,
) -> Manifest:
    """Write the model `base`, a folder or `"bundled"`, with these corrections built in.

    It reads as the base does with the corrections confirmed, and has its licence unless given one.
    """
    if not pairs:
        raise InputError("There is nothing to add to the base. Give files of pairs.")
    folder = bundled_model() if base == BUNDLED else Path(base)
    check_destination(output)
    model, manifest = load_model(folder)
    adaptation, notes = Adaptation(model.search, model.ranker), []
    adaptation.confirm_counted(model.corrections.counted() if model.corrections else [])
    sources = [TrainingSource("base", folder.name, manifest.digest)]
    for path in pairs:
        source = Source.from_path(path, encoding, pair_columns)
        adaptation.confirm_all(filter(None, read_pairs(source)))
        notes += [f"{path.name}: {note}" for note in source.notes]
        sources.append(
            TrainingSource("corrections", path.name, hashlib.sha256(source.data).hexdigest())
        )
    if adaptation.is_empty:
        raise InputError("The files hold no pair of words. Give an original and its normalization.")
    counted = adaptation.counted()
    contents = stored(replace(model, corrections=Corrections.of(counted)))
    contents.files[SOURCE_ARPA] = read_file(folder, manifest, SOURCE_ARPA)
    manifest = structs.replace(
        manifest,
        format_version=FORMAT_VERSION,
        licence=licence or manifest.licence,
        sources=manifest.sources + sources,
        notes=[*notes, f"{len(counted):,} distinct corrections"],
        stages=contents.stages,
    )
    return write_folder(output, manifest, contents.files)
