"""`normalizer suggest` from a cold process, against one that only calls a cached Numba kernel.

python -m benchmarks.cold_start
"""

import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.usage import measured, ours

ROUNDS = 9
BARE_NUMBA = """
import numba

@numba.njit(cache=True)
def double(number):
    return 2 * number

double(1)
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "bare.py")
        script.write_text(BARE_NUMBA)
        rounds = [
            (measured(sys.executable, script), ours("suggest", "zerzete"))
            for _ in range(1 + ROUNDS)
        ]
    bare, suggest = zip(*rounds[1:], strict=True)  # The first round fills the caches.
    for clock in ("wall", "cpu"):
        base, own = (
            statistics.median(getattr(usage, clock) for usage in side) for side in (bare, suggest)
        )
        print(
            f"Cold suggest, {clock}: {own:.2f} s, bare Numba {base:.2f} s, ratio {own / base:.2f}"
        )
    print(f"Peak memory: {1000 * max(usage.gigabytes for usage in suggest):.0f} MB")


if __name__ == "__main__":
    main()
