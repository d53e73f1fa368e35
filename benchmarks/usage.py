"""The time and memory that a command takes."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Usage(NamedTuple):
    cpu: float
    """Seconds, its child processes included."""
    wall: float
    gigabytes: float
    """The peak of its largest process."""


def measured(*command: str | Path, environment: dict[str, str] | None = None) -> Usage:
    started = time.perf_counter()
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, env=environment, stdout=quiet, stderr=quiet) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(map(str, command))}")
    cpu = usage.ru_utime + usage.ru_stime
    return Usage(cpu, time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e9)


def ours(*arguments: str | Path) -> Usage:
    return measured(sys.executable, "-m", "normalizer", *arguments)
