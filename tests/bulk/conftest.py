import sys

import pytest

from normalizer.cli import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """`normalizer run` in an empty folder; gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return main(["run", *map(str, arguments)]), *capsys.readouterr()

    return run


@pytest.fixture
def command(nz):
    """The same command for a process of its own, with the kernels already cached."""
    nz.warm_up()
    return [sys.executable, "-m", "normalizer", "run"]
