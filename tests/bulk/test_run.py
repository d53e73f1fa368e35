"""`normalizer run`: what it writes, what it refuses to overwrite, and what it does again."""

import json
import os
import subprocess
from pathlib import Path

import msgspec
import pytest

from normalizer.bulk.ledger import Ledger
from tests.bulk.corpus import outputs, save
from tests.formats.samples import equiv, page, tei, zipped


def test_standard_input_gives_the_python_apis_answer(command, nz):
    text = "Vylag uilaga, ze-\nrent ygen.\n"
    finished = subprocess.run([*command, "-"], input=text.encode("utf-16"), capture_output=True)
    assert finished.stdout.decode() == nz.normalize(text).text
    assert b"4 words" in finished.stderr


def test_given_units_as_jsonl(run, nz):
    tokens = ["meg zocot", "", "ygen", ","]
    _, out, _ = run(save("a.txt", "\n".join(tokens)), "--from", "tokens", "--to", "jsonl", "-n", 3)
    expected = msgspec.json.encode(nz.normalize_tokens(tokens, n=3).units)
    assert [json.loads(line) for line in out.splitlines()] == json.loads(expected)


@pytest.mark.parametrize(
    ("name", "opening"),
    [("b.CSV", b"\xef\xbb\xbflocus,"), ("b.xml", b"<?xml"), ("b.xlsx", b"PK"), ("b.out", b"igen")],
)
def test_the_extension_decides_the_format(run, name, opening):
    assert run(save("a.txt", "ygen"), "-o", name)[0] == 0
    assert Path(name).read_bytes().startswith(opening)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["in"], "-o DIR"),
        (["in", "-o", "all.tsv"], "need a folder"),
        (["in/a.txt", "-o", "a.docx"], "--to"),
        (["missing.txt"], "missing.txt: cannot be read"),
        (["in/a.txt", "-o", "in/a.txt/b.txt"], "cannot write"),
        (["in/a.txt", "--scheduler", "nonsense://x"], "No Dask scheduler"),
    ],
)
def test_mistakes_are_explained(run, arguments, message):
    save("in/a.txt")
    status, _, errors = run(*arguments)
    assert status == 1
    assert message in errors


def test_a_folder_keeps_its_structure_and_one_bad_file_stops_nothing(run):
    save("in/a.txt")
    save("in/b/broken.xml", tei("<p>"))
    save("in/b/c.xml", tei("<p>ygen</p>"))
    save("in/b/scan.jpg", b"\xff\xd8")
    status, _, errors = run("in", "-o", "out", "--to", "jsonl")
    assert status == 1
    assert sorted(outputs("out")) == ["a.jsonl", "b/c.jsonl"]
    assert "broken.xml, line 1: is not well-formed" in errors
    assert "3 words" in errors
    assert "2 written, 0 up to date, 1 failed" in errors


def test_two_inputs_never_share_an_output(run):
    inputs = [save(name) for name in ("x/a.txt", "x/A.md", "x/b.txt", "y/b.txt", "y/c.d.txt")]
    assert run(*inputs, "x", "-o", "out", "--to", "tsv")[0] == 0
    expected = ["A.md.tsv", "a.txt.tsv", "c.d.tsv", "x/b.txt.tsv", "y/b.txt.tsv"]
    assert sorted(outputs("out")) == expected


def test_an_input_is_never_overwritten(run):
    table = save("in/a.tsv", "word\nygen\n")
    os.link(table, "alias.tsv")
    for arguments in ([table, "-o", table], [table, "-o", "alias.tsv"], ["in", "-o", "in"]):
        status, _, errors = run(*arguments, "--to", "tsv")
        assert status == 1
        assert "is an input" in errors
    assert table.read_text() == "word\nygen\n"


def test_only_its_own_untouched_files_are_overwritten(run):
    for name in "abc":
        save(f"in/{name}.txt")
    save("out/a.text", "someone's")
    run("in", "-o", "out")
    save("out/b.text", "corrected")
    save("in/c.txt", "ygen")
    status, _, errors = run("in", "-o", "out")
    assert status == 1
    assert "not written by normalizer" in errors
    assert "changed after it was written" in errors
    assert outputs("out") == {"a.text": b"someone's", "b.text": b"corrected", "c.text": b"igen"}


def test_only_what_is_missing_or_out_of_date_is_done_again(run):
    for name in "abc":
        save(f"in/{name}.txt")
    arguments = ["in", "-o", "in/out"]
    run(*arguments)
    assert "6 words" in (errors := run(*arguments)[2])
    assert "0 written, 3 up to date" in errors
    Path("in/out/a.text").unlink()
    save("in/b.txt", "ygen")
    assert "2 written, 1 up to date" in run(*arguments)[2]
    assert "3 written" in run(*arguments, "--case", "names")[2]
    assert "3 written" in run(*arguments, "--learn-from", save("fixes.tsv", "ygen\tigény\n"))[2]
    assert Path("in/out/b.text").read_text(encoding="utf-8") == "igény"


def test_a_failed_write_leaves_the_old_output(run):
    run(save("a.txt"), "-o", "out/a.xlsx")
    before = sorted(Path("out").iterdir()), outputs("out")
    assert run(save("a.txt", "a" * 40_000), "-o", "out/a.xlsx")[0] == 1
    assert (sorted(Path("out").iterdir()), outputs("out")) == before


def test_the_summary_names_the_brackets_option(run):
    manuscript = save("a.txt", "yge{n} (az)")
    _, out, errors = run(manuscript)
    assert out.endswith(" (az)")
    assert "100.0% doubtful" in errors
    assert "--brackets" in errors
    _, out, errors = run(manuscript, "--brackets", "restored")
    assert out == "igen az"
    assert "--brackets" not in errors


def test_another_manuscript_never_replaces_a_result(run):
    save("one/page1.txt", "ygen")
    save("two/page1.txt", "vylag")
    run("one", "-o", "out")
    status, _, errors = run("two", "-o", "out")
    assert status == 1
    assert "the result of another manuscript" in errors
    assert outputs("out") == {"page1.text": b"igen"}
    Path("one").rename("moved")
    assert run("moved", "-o", "out", "--case", "names")[0] == 0


def test_earlier_outputs_are_inputs_only_when_named(run):
    save("in/a.txt")
    run("in", "-o", "in/first")
    assert "passed over 1" in run("in", "-o", "second")[2]
    assert list(outputs("second")) == ["a.text"]
    assert "1 written" in run("in/first", "-o", "third")[2]


def test_a_second_run_on_the_same_outputs_says_so(run, command):
    save("in/a.txt")
    with Ledger(Path("out")).claiming(Path("out/a.text")):
        second = subprocess.run([*command, "in", "-o", "out"], capture_output=True, text=True)
        assert run(save("b.txt"), "-o", "out")[0] == 0
    assert second.returncode == 1
    assert "another run is writing a.text" in second.stderr
    assert run("in", "-o", "out")[0] == 0


def test_notes_are_shown_also_for_a_file_that_is_up_to_date(run):
    save("in/a.xml", tei("<p>az <del>rossz</del></p>"))
    save("fixes.tsv", "vr\túr\nzo\tNA\n")
    for _ in range(2):
        errors = run("in", "-o", "out", "--learn-from", "fixes.tsv")[2]
        assert "a.xml: set aside: struck-out text (1 word, 5 characters)." in errors
        assert "fixes.tsv: left out 1 row with a side missing (line 2)." in errors
    assert "1 up to date" in errors


def test_page_is_given_back_by_its_extension(run):
    xml = page(f"<TextRegion>{equiv('ygen')}</TextRegion>")
    assert run(save("a.page.xml", xml), "-o", "b.page.xml")[0] == 0
    assert "<Unicode>igen</Unicode>" in Path("b.page.xml").read_text()
    assert (
        run("a.page.xml", save("c.zip", zipped({"1.xml": xml})), "-o", "out", "--to", "page")[0]
        == 0
    )
    assert sorted(outputs("out")) == ["a.page.xml", "c.page.zip"]
    assert run(save("d.txt"), "-o", "d.page.xml")[0] == run("c.zip", "-o", "e.page.xml")[0] == 1
