"""The wheel holds the whole product under one top-level package, and runs outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.project.docs import ROOT

FOLDERS = {
    "normalizer": "normalizer",
    "service": "normalizer/service",
    "models": "normalizer/models",
}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    # From a copy, because setuptools leaves a build folder whose stale files enter later wheels.
    source = tmp_path_factory.mktemp("source")
    for folder in FOLDERS:
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as archive:
        yield archive


def test_the_wheel_holds_every_file_and_no_other_package(wheel):
    expected = {
        f"{installed}/{path.relative_to(ROOT / folder).as_posix()}"
        for folder, installed in FOLDERS.items()
        for path in (ROOT / folder).rglob("[!.]*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected


def test_it_normalizes_where_nothing_can_be_written(wheel, tmp_path):
    site = tmp_path / "site"
    wheel.extractall(site)
    # Permissions do not bind root, but nobody can make a folder where a file is.
    for folder in {path.parent for path in site.rglob("*.py")}:
        (folder / "__pycache__").touch()
    home = site / "normalizer" / "py.typed"
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "NUMBA_"))
    }
    finished = subprocess.run(
        [sys.executable, "-m", "normalizer", "run", "-"],
        input="Vylag uilaga",
        cwd=tmp_path,
        env=environment | {"HOME": str(home), "PYTHONPATH": str(site)},
        capture_output=True,
        encoding="utf-8",
    )
    assert finished.stdout.strip() == "Világ világa", finished.stderr
    assert "Compiling" in finished.stderr
