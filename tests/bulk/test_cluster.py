"""A real Dask scheduler with two workers, one of which is killed during the run."""

import json
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from normalizer.bulk.engine import Engine, EngineSettings
from tests.bulk.corpus import outputs, prose, save, wait_until

distributed = pytest.importorskip("distributed")


@pytest.fixture
def cluster(tmp_path_factory):
    """The scheduler's address, and the workers' processes. They run in a folder of their own."""
    folder = tmp_path_factory.mktemp("cluster")
    contact = folder / "scheduler.json"
    with ExitStack() as stack:

        def start(*arguments):
            common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            command = [sys.executable, "-m", "dask", *arguments, *common]
            process = stack.enter_context(subprocess.Popen(command, cwd=folder))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0", "--scheduler-file", contact)
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        options = ["--no-nanny", "--nthreads", "1", "--local-directory", folder]
        workers = [start("worker", address, *options) for _ in range(2)]
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, workers


def test_a_cluster_gives_the_same_files_though_a_worker_dies(run, command, cluster):
    address, workers = cluster
    for number in range(12):
        save(f"in/{number:02}.txt", prose(number, 8_000))
    shutil.copytree(Engine(EngineSettings()).normalizer.folder, "model")
    options = ["--to", "jsonl", "--model", "model", "--learn-from", save("f.tsv", "zeze\tszesze\n")]
    assert run("in", "-o", "local", "--jobs", 1, *options)[0] == 0

    with subprocess.Popen(
        [*command, "in", "-o", "remote", "--scheduler", address, *options]
    ) as client:
        wait_until(lambda: Path("remote/00.jsonl").exists() or client.poll() is not None)
        workers[0].kill()
        assert len(outputs("remote")) < 12
        assert client.wait(timeout=120) == 0
    assert outputs("remote") == outputs("local")
