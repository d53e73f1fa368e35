import dataclasses
import hashlib
import json
import random
import shutil
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from normalizer import InputError, ModelError, Normalizer
from normalizer.model import Model
from normalizer.storage import arrays, manifest
from normalizer.storage.parameters import PARAMETERS
from normalizer.training import train
from tests.core import toy as corpus

STORED_MODELS = sorted((Path(__file__).parent / "stored_models").glob("*/"))
"""One for each format version, never rebuilt: what users have trained must keep opening. Beside
each are the probabilities that the version which trained it gave."""


@pytest.fixture
def copy(toy_folder, tmp_path):
    return shutil.copytree(toy_folder, tmp_path / "model")


@pytest.mark.parametrize("folder", STORED_MODELS, ids=lambda folder: folder.name)
def test_a_stored_model_opens_and_reads_as_it_did(folder):
    normalizer = Normalizer(folder)
    for case in map(json.loads, folder.with_suffix(".jsonl").read_text("utf-8").splitlines()):
        adaptation = normalizer.adaptation()
        adaptation.confirm_all(map(tuple, case["corrections"]))
        result = normalizer.normalize(case["text"], n=3, adaptation=adaptation, **case["options"])
        for unit, expected in zip(result.units, case["candidates"], strict=True):
            assert unit.normalized == next(iter(expected))
            listed = {each.form: each.probability for each in unit.candidates}
            assert listed == pytest.approx(expected, abs=1.1e-4)


def test_the_current_format_has_a_stored_model():
    assert f"format-{manifest.FORMAT_VERSION}" in [folder.name for folder in STORED_MODELS]


def test_a_newer_model_asks_for_an_upgrade(copy):
    (copy / "manifest.json").write_text(json.dumps({"format_version": 999}))
    with pytest.raises(ModelError, match="newer version.*Upgrade"):
        Normalizer(copy)


@contextmanager
def edited(folder):
    """The manifest's fields and the arrays of a model, which are then saved with true checksums."""
    fields = json.loads((folder / "manifest.json").read_bytes())
    entry = fields["files"][PARAMETERS]
    named = arrays.unpack((folder / entry["name"]).read_bytes())
    yield fields, named
    (folder / entry["name"]).write_bytes(content := arrays.pack(named))
    entry["sha256"] = hashlib.sha256(content).hexdigest()
    (folder / "manifest.json").write_text(json.dumps(fields))


NETWORKS = ["ranker/with_morphology", "joins/gaps", "joins/spans", "choice/classifier"]
TEXT = "ceenyeernec es az feeny meg zeret. zyuhez es meg ceres"


def features(fields, network):
    stage, name = network.split("/")
    return fields["stages"][stage][name]


def probabilities(normalizer):
    return [unit.confidence for unit in normalizer.normalize(TEXT).units]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda fields: fields.update(format_version=0), "no model format 0"),
        (lambda fields: fields.update(hash_version=99), "hashes of version 99"),
        (lambda fields: fields["stages"].update(prosody={}), "stages .*: prosody"),
        (lambda fields: fields["stages"].pop("search"), "no search stage"),
        (lambda fields: features(fields, NETWORKS[0])["keys"].append("rhyme"), "lacks: rhyme"),
        (lambda fields: features(fields, NETWORKS[3])["numbers"].pop(), "have names"),
    ],
)
def test_a_mismatched_model_is_refused_with_the_reason(copy, change, reason):
    with edited(copy) as (fields, _):
        change(fields)
    with pytest.raises(ModelError, match=reason):
        Normalizer(copy)


def test_an_array_of_any_other_shape_or_type_is_refused(toy_folder, copy):
    with edited(copy) as (_, named):
        names = [name for name, array in named.items() if array.size and array.dtype != np.uint32]
    for name in names:
        for change in (lambda array: array[:-1], lambda array: array.astype(np.float64)):
            with edited(shutil.copytree(toy_folder, copy, dirs_exist_ok=True)) as (_, named):
                named[name] = change(named[name])
            with pytest.raises(ModelError, match="does not fit"):
                Normalizer(copy)


@pytest.mark.parametrize("network", NETWORKS)
def test_features_are_matched_by_name(copy, toy, network):
    with edited(copy) as (fields, named):
        for names in features(fields, network).values():
            names.reverse()
        for part in ("mean", "scale", "numbers"):
            named[f"{network}/{part}"] = named[f"{network}/{part}"][::-1]
    assert probabilities(Normalizer(copy)) == pytest.approx(probabilities(toy), abs=2e-4)


@pytest.mark.parametrize("network", NETWORKS)
def test_a_model_from_before_a_feature_works_without_it(copy, network):
    with edited(copy) as (_, named):
        named[f"{network}/scale"][0] = 0
    expected = probabilities(Normalizer(copy))
    with edited(copy) as (fields, named):
        features(fields, network)["numbers"].pop(0)
        for part in ("mean", "scale", "numbers"):
            named[f"{network}/{part}"] = named[f"{network}/{part}"][1:]
    assert probabilities(Normalizer(copy)) == pytest.approx(expected, abs=2e-4)


@pytest.mark.parametrize("stage", [field.name for field in dataclasses.fields(Model)][1:])
def test_any_stage_but_the_search_may_be_absent(copy, stage):
    with edited(copy) as (fields, _):
        fields["stages"].pop(stage, None)
    normalizer = Normalizer(copy)
    adaptation = normalizer.adaptation()
    adaptation.confirm("zeec", "zék")
    assert normalizer.normalize("certben, zeec", adaptation=adaptation).text == "kertben, zék"


def test_each_missing_file_is_named(copy):
    for path in sorted(copy.iterdir()):
        hidden = path.rename(copy / "hidden")
        with pytest.raises(ModelError, match=path.name):
            Normalizer(copy)
        hidden.rename(path)


def test_damage_is_refused_or_harmless(copy, toy):
    chance, expected, refused = random.Random(0), toy.suggest("certben"), 0
    for path in sorted(copy.iterdir()) * 30:
        whole = path.read_bytes()
        at = chance.randrange(len(whole))
        path.write_bytes(
            whole[:at] + chance.randbytes(1) + whole[at + chance.choice([0, 1, 10**9]) :]
        )
        try:
            assert Normalizer(copy).suggest("certben") == expected
        except ModelError as error:
            assert str(copy) in str(error)
            refused += 1
        path.write_bytes(whole)
    assert refused > 120


def test_a_failed_replacement_leaves_the_old_model_and_the_next_one_cleans_up(
    copy, toy, tmp_path, monkeypatch
):
    pairs = [corpus.write_pairs(tmp_path / "other.tsv", [("vnd", "und")])]
    write = manifest._write_durably

    def full_disk(path, content):
        if path.name == manifest.MANIFEST:
            raise OSError(28, "No space left on device")
        write(path, content)

    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(manifest, "_write_durably", full_disk)
        train(copy, pairs=pairs)
    assert Normalizer(copy).signature() == toy.signature()
    written = train(copy, pairs=pairs)
    assert Normalizer(copy).normalize("vnd").text == "und"
    assert len(list(copy.iterdir())) == 1 + len(written.files)


def test_a_folder_of_other_files_is_not_overwritten(tmp_path):
    pairs = corpus.write_pairs(tmp_path / "pairs.tsv", [("vnd", "und")])
    with pytest.raises(InputError, match="not a model"):
        train(tmp_path, pairs=[pairs])


def test_the_bundled_model_is_under_45_megabytes(nz):
    assert sum(path.stat().st_size for path in nz.folder.iterdir()) < 45e6
