import json
import random
import shutil
from pathlib import Path

import pytest

from normalizer import InputError, ModelError, Normalizer
from normalizer.storage import manifest
from normalizer.training import train
from tests.core import toy as corpus

STORED_MODELS = sorted((Path(__file__).parent / "stored_models").iterdir())
"""One for each format version, never rebuilt: what users have trained must keep opening."""


@pytest.fixture
def copy(toy_folder, tmp_path):
    return shutil.copytree(toy_folder, tmp_path / "model")


@pytest.mark.parametrize("folder", STORED_MODELS, ids=lambda folder: folder.name)
def test_a_stored_model_opens_and_reads_as_it_did(folder):
    assert Normalizer(folder).normalize("cert es az zem meg neez").text == "kert és az szem megnéz"


def test_the_current_format_has_a_stored_model():
    assert f"format-{manifest.FORMAT_VERSION}" in [folder.name for folder in STORED_MODELS]


def test_a_newer_model_asks_for_an_upgrade(copy):
    (copy / "manifest.json").write_text(json.dumps({"format_version": 999}))
    with pytest.raises(ModelError, match="newer version.*Upgrade"):
        Normalizer(copy)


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


def test_the_bundled_model_is_under_30_megabytes(nz):
    assert sum(path.stat().st_size for path in nz.folder.iterdir()) < 30e6
