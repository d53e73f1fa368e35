import pytest

from normalizer import Normalizer


@pytest.fixture(scope="session")
def nz():
    """The normalizer with the bundled model."""
    return Normalizer()
