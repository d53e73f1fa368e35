"""The manual's examples work.

A page's `sh` and `python` blocks run in order in one empty folder, and a `text` block after one
is what it prints. Blocks that need a network, a corpus or a terminal of their own are fenced as
`shell` or `py`; their `normalizer` commands must still parse.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from normalizer.cli import COMMANDS, command_parser
from tests.project.docs import PAGES, blocks, page_id

RUNNABLE = [page for page in PAGES if any(b.language in ("sh", "python") for b in blocks(page))]


def run_shell(code, database):
    if "curl " in code and not shutil.which("curl"):
        pytest.skip("the rest of this page needs curl")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    finished = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", re.sub(r"pip install uv && |uv run ", "", code)],
        env=os.environ | {"PATH": path, "NORMALIZER_DB": str(database), "no_proxy": "127.0.0.1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=900,
    )
    assert finished.returncode == 0, f"{code}\n{finished.stdout}"
    return finished.stdout


def without_figures(text):
    """Scores move with every rebuilt model; the words and the shape of the output must not."""
    return re.sub(r"[-+]?\d+([.,]\d+)*(e-?\d+)?|\s", "", text)


@pytest.mark.parametrize("page", RUNNABLE, ids=page_id)
def test_examples_run_and_print_what_the_page_shows(page, server, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "example"}
    for block in blocks(page):
        code = block.code.replace("http://127.0.0.1:8000", server.url)
        if block.language == "python":
            exec(compile(code, page_id(page), "exec"), namespace)
            printed = capsys.readouterr().out
        elif block.language == "sh" and "pytest" not in code:
            printed = run_shell(code, server.database)
        else:
            continue
        for part in re.split(r"[\n…]", block.output):
            assert without_figures(part) in without_figures(printed), f"{part}\n{printed}"


def test_every_command_shown_is_accepted():
    shown = [
        match
        for page in PAGES
        for block in blocks(page)
        if block.language in ("sh", "shell")
        for match in re.findall(
            rf"\bnormalizer ({'|'.join(COMMANDS)})\b([^\n|&;><)]*)", block.code.replace("\\\n", "")
        )
    ]
    assert {name for name, _ in shown} == set(COMMANDS)
    for name, rest in shown:
        if "--help" not in rest:
            command_parser(name).parse_intermixed_args(shlex.split(rest, comments=True))
