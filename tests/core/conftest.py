import pytest

from normalizer import Normalizer
from normalizer.training import train
from tests.core import toy as corpus


@pytest.fixture(scope="session")
def toy_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    train(folder / "model", pairs=[corpus.write_pairs(folder / "pairs.tsv", corpus.pairs())])
    return folder / "model"


@pytest.fixture(scope="session")
def toy(toy_folder):
    return Normalizer(toy_folder)


@pytest.fixture
def trained(tmp_path):
    """Trains on the given pairs, and returns the normalizer."""

    def run(listed, **sources):
        train(tmp_path / "model", pairs=[corpus.write_pairs(tmp_path / "p.tsv", listed)], **sources)
        return Normalizer(tmp_path / "model")

    return run
