"""Folders of composed manuscripts."""

import random
import time
from pathlib import Path

SYLLABLES = ["ze", "rent", "vy", "lag", "meg", "ew", "nac", "ky", "ral", "ban", "th", "es"]


def save(name, content="Vylag uilaga\n"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def prose(seed, characters):
    chance = random.Random(seed)
    lines = []
    while (characters := characters - len(lines[-1] if lines else "")) > 0:
        words = ("".join(chance.choices(SYLLABLES, k=chance.randint(1, 3))) for _ in range(8))
        lines.append(" ".join(words) + "\n")
    return "".join(lines)


def outputs(folder):
    """The visible files in a folder, by relative path."""
    files = (path for path in Path(folder).rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
