import pytest

from tests.workbench.manuscript import Manuscript


@pytest.fixture
def tale(server):
    return Manuscript(server.client)
