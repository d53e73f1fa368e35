"""The commands other than `run` and `serve`, as a user types them."""

import json
import re
import subprocess
import sys

import pytest

from normalizer import Normalizer
from normalizer.cli import COMMANDS, main

PAIRS = "zerzete\tszerzete\nzerent\tszerint\n\nygen\tigen\nvylag\tvilág\nzent\tszent\n"


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*argv):
        try:
            status = main([str(argument) for argument in argv])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def cells(table):
    return [re.split(r" {2,}", line.strip()) for line in table.splitlines()[1:]]


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_help_loads_neither_numba_nor_a_model(name):
    finished = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "normalizer", *name.split(), "--help"],
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert f"usage: normalizer {name}" in finished.stdout
    imported = {line.split("|")[-1].strip() for line in finished.stderr.splitlines()}
    assert "normalizer.cli" in imported
    assert not imported & {"numba", "numpy", "kenlm", "fastapi", "normalizer.model"}


def test_suggest_shows_the_python_apis_candidates(command, nz):
    status, table, _ = command("suggest", "Vylag", "-n", 3, "meg zocot")
    assert status == 0
    assert [row[-5:-3] for row in cells(table)] == [
        [candidate.form, f"{candidate.probability:.3f}"]
        for word in ("Vylag", "meg zocot")
        for candidate in nz.suggest(word, n=3)
    ]


def test_suggest_explains(command, nz):
    rules = nz.suggest("zerent", explain=True)[0].rules
    _, table, _ = command("suggest", "zerent", "-n", 1, "--explain")
    assert cells(table)[0][-len(rules) :] == [f"{rule.modern}→{rule.original}" for rule in rules]


def test_suggest_learns_from_corrections(command, tmp_path):
    (tmp_path / "mine.tsv").write_text("fwl\tfűl\n", encoding="utf-8")
    assert cells(command("suggest", "fwl")[1])[0][2] != "fűl"
    assert cells(command("suggest", "fwl", "--learn-from", "mine.tsv")[1])[0][2] == "fűl"


def test_a_word_cannot_steer_the_terminal(command):
    status, table, _ = command("suggest", "a\x1b[2Jb")
    assert status == 0
    assert "\x1b" not in table
    assert r"a\x1b[2Jb" in table


def test_rules_are_filtered_and_counted(command, nz):
    expected = nz.rules(modern="sz", original="z")
    status, table, note = command("rules", "--modern", "sz", "--original", "z", "-n", 4)
    assert status == 0
    assert [row[:2] for row in cells(table)] == [[r.modern, r.original] for r, _ in expected[:4]]
    assert f"4 of {len(expected):,}" in note


def test_a_closed_pipe_ends_the_command_quietly():
    with subprocess.Popen(
        [sys.executable, "-m", "normalizer", "rules", "-n", "0"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        assert process.stdout.readline().startswith(b"modern")
        process.stdout.close()
        assert b"Error" not in process.stderr.read()


def test_evaluate_reports_as_a_table_and_as_json(command, tmp_path):
    (tmp_path / "gold.tsv").write_text("ygen\tigen\nzerent\tmásként\n", encoding="utf-8")
    status, table, _ = command("evaluate", "gold.tsv")
    assert status == 0
    assert re.search(r"(?i)top-1\b.* 50\.0", table)
    assert ["1", "zerent", "másként", "szerint"] in cells(table)
    assert json.loads(command("evaluate", "gold.tsv", "--json")[1])["errors"] == [
        {"original": "zerent", "expected": "másként", "got": "szerint", "count": 1}
    ]


def test_train_takes_several_files_after_one_flag(command, tmp_path):
    (tmp_path / "a.tsv").write_text(PAIRS, encoding="utf-8")
    (tmp_path / "b.tsv").write_text("thwz\ttűz\nwyz\tvíz\n", encoding="utf-8")
    status, _, progress = command(
        "train", "--pairs", "a.tsv", "b.tsv", "--licence", "CC0-1.0", "-o", "model"
    )
    assert status == 0
    assert "%" in progress
    assert Normalizer(tmp_path / "model").normalize("zent thwz").text == "szent tűz"
    assert "CC0-1.0" in (tmp_path / "model" / "manifest.json").read_text(encoding="utf-8")


def test_backup_copies_a_database_in_use(command, server, tmp_path):
    assert command("backup", "copy.sqlite", "--db", server.database)[0] == 0
    assert (tmp_path / "copy.sqlite").read_bytes().startswith(b"SQLite format 3")


@pytest.mark.parametrize(
    ("argv", "status", "cause"),
    [
        (["sugest"], 2, "suggest"),
        (["suggest"], 2, "WORD"),
        (["suggest", "k\udce9z"], 2, "UTF-8"),
        (["suggest", " "], 1, "empty"),
        (["suggest", "a", "-n", "101"], 2, "from 1 to 100"),
        (["suggest", "a", "--model", "nowhere"], 1, "nowhere"),
        (["suggest", "a", "--learn-from", "absent.tsv"], 1, "absent.tsv"),
        (["suggest", "a", "--morphology", "off", "--filter-unknown"], 1, "needs morphology"),
        (["suggest", "a", "--morphology", "hunspell", "--dictionary", "xx.dic"], 1, "xx"),
        (["evaluate", "absent.tsv"], 1, "absent.tsv"),
        (["train", "-o", "model"], 1, "--pairs"),
        (["train", "--pairs", "absent.tsv", "-o", "model"], 1, "absent.tsv"),
        (["backup", "copy.sqlite", "--db", "absent.sqlite"], 1, "absent.sqlite"),
    ],
)
def test_mistakes_are_named(command, tmp_path, argv, status, cause):
    got, output, errors = command(*argv)
    assert (got, output) == (status, "")
    assert cause in errors
    assert not list(tmp_path.iterdir())
