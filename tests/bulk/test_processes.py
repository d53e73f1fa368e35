"""Several processes give the same files as one, and a run can be stopped at any moment."""

import os
import signal
import subprocess
from pathlib import Path

import psutil
import pytest

from normalizer.text.sections import SECTION_LENGTH
from tests.bulk.corpus import outputs, prose, save, wait_until

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


def test_results_do_not_depend_on_the_number_of_processes(run, command):
    save("in/large.txt", prose(0, SECTION_LENGTH * 1.1))
    save("in/small.txt", prose(1, 500))
    options = ["--to", "jsonl", "--learn-from", save("fixes.tsv", "zeze\tszesze\n")]
    assert run("in", "-o", "one", "--jobs", 1, *options)[0] == 0
    subprocess.run([*command, "in", "-o", "three", "--jobs", "3", *options], check=True)
    assert outputs("one") == outputs("three")
    assert len(outputs("one")) == 2


def test_workers_that_send_no_candidates_give_the_same_text(run, command):
    for number in range(2):
        save(f"in/{number}.txt", prose(number, 15_000))
    assert run("in", "-o", "one", "--jobs", 1)[0] == 0
    subprocess.run([*command, "in", "-o", "two", "--jobs", "2"], check=True)
    assert outputs("one") == outputs("two")


@pytest.mark.parametrize(("stop", "status"), [("interrupt", 130), ("kill", -9), ("worker", 1)])
def test_a_stopped_run_is_finished_by_the_same_command(run, command, stop, status):
    for number in range(12):
        save(f"in/{number:02}.txt", prose(number, 30_000))
    arguments = ["in", "-o", "out", "--to", "tsv", "--jobs", "2"]
    with subprocess.Popen(
        [*command, *arguments],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell's background job, which this test may be, passes on that it ignores Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_until(Path("out/00.tsv").exists)
        workers = [child for child in psutil.Process(process.pid).children() if _is_worker(child)]
        if stop == "interrupt":
            os.killpg(process.pid, signal.SIGINT)
        else:
            (process if stop == "kill" else workers[0]).kill()
        # The pipe closes only when the workers have ended too.
        errors = process.communicate(timeout=60)[1]
    assert (process.returncode, len(workers)) == (status, 2)
    assert "Traceback" not in errors

    finished = outputs("out")
    assert 0 < len(finished) < 12
    assert f"{12 - len(finished)} written, {len(finished)} up to date" in run(*arguments)[2]
    assert finished.items() < outputs("out").items()
    assert len(list(Path("out").iterdir())) == 12 + 1  # The ledger, and no partial file.


def _is_worker(process):
    return "resource_tracker" not in " ".join(process.cmdline())
