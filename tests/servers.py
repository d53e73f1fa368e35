"""A real `normalizer serve` process on loopback, for tests and benchmarks."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import httpx
import pytest

_START_SECONDS = 600  # The first start compiles the kernels.


class Server:
    """Keeps its database and log in `folder`, and its port across restarts."""

    def __init__(self, folder: Path, *arguments: str, environment: dict[str, str] | None = None):
        folder.mkdir(parents=True, exist_ok=True)
        self.database = folder / "service.sqlite"
        self.port = 0
        self._log = folder / "service.log"
        self._arguments = arguments
        self._environment = os.environ | (environment or {})

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self) -> str:
        """All that the latest process has printed."""
        return self._log.read_text(encoding="utf-8")

    def start(self) -> Server:
        command = [sys.executable, "-m", "normalizer", "serve", "--port", str(self.port)]
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [*command, "--db", str(self.database), *self._arguments],
                stdout=log,
                stderr=log,
                env=self._environment,
            )
        deadline = time.monotonic() + _START_SECONDS
        while not (ready := re.search(r"Ready at http://\S+:(\d+)/", self.log)):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.process.kill()
                raise RuntimeError(f"The server did not start:\n{self.log}")
            time.sleep(0.02)
        self.port = int(ready[1])
        self.client = httpx.Client(base_url=self.url, timeout=120, trust_env=False)
        return self

    def stop(self) -> int:
        """Send SIGTERM, and return the exit status."""
        self.client.close()
        self.process.terminate()
        return self.process.wait(60)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        self.client.close()

    def __enter__(self) -> Server:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()


@pytest.fixture(scope="session")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    """One server with default settings, shared by the tests that leave it running."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def start_server(tmp_path: Path) -> Iterator[Callable[..., Server]]:
    """Starts servers of the test's own, with further arguments to `normalizer serve`."""
    started: list[Server] = []

    def start(*arguments: str, environment: dict[str, str] | None = None) -> Server:
        folder = tmp_path / f"server-{len(started)}"
        started.append(Server(folder, *arguments, environment=environment).start())
        return started[-1]

    yield start
    for running in started:
        running.stop()
