"""Speed against Phonetisaurus, in CPU time on one core, with start-up subtracted on both sides.

uv run --group benchmark python -m benchmarks.peer DATA [--work FOLDER]

Both are trained on hgds/train.tsv. The work folder keeps their models for the next run.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

import phonetisaurus

from benchmarks.models import benchmark_training
from benchmarks.samples import parser_with_data
from benchmarks.usage import Usage, measured, ours
from normalizer.formats.pairs import read_pairs
from normalizer.formats.source import Source

ROUNDS = 5
PEER_ENVIRONMENT = phonetisaurus.guess_environment()


def peers(model: Path, words: Path, best: int) -> Usage:
    options = [f"--model={model}", f"--wordlist={words}", f"--nbest={best}", "--beam=500"]
    return measured("phonetisaurus-g2pfst", *options, environment=PEER_ENVIRONMENT)


def written(path: Path, lines: list[str]) -> Path:
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path


def train_both(data: Path, work: Path) -> None:
    pairs = dict.fromkeys(filter(None, read_pairs(Source.from_path(data / "hgds" / "train.tsv"))))
    # The peer reserves these characters, and separates symbols by spaces.
    usable = [pair for pair in pairs if pair[1] and not set("".join(pair)) & set("_|} ")]
    lexicon = written(work / "lexicon", [f"{old} {' '.join(new)}" for old, new in usable])
    options = ["--casing", "ignore", "--model", str(work / "peer.fst"), str(lexicon)]
    peer = measured(sys.executable, "-m", "phonetisaurus", "train", *options)
    if (work / "benchmark").exists():
        return
    own = ours(*benchmark_training(data), "-o", work / "benchmark")
    print(
        f"Training: {own.cpu:.0f} s of CPU ({own.wall:.0f} s in all, {own.gigabytes:.1f} GB), "
        f"Phonetisaurus {peer.cpu:.0f} s, ratio {own.cpu / peer.cpu:.1f}"
    )


def compare(title: str, work: Path, lines: list[str], best: int, *options: str | Path) -> None:
    """We read the lines, and the peer only their distinct words. The median round counts."""
    text = written(work / "input", lines)
    distinct = list(dict.fromkeys(" ".join(lines).lower().split()))
    words, nothing = written(work / "words", distinct), written(work / "start", distinct[:20])
    rounds = [
        [
            *(ours("run", file, "--jobs", "1", *options).cpu for file in (text, nothing)),
            *(peers(work / "peer.fst", file, best).cpu for file in (words, nothing)),
        ]
        for _ in range(ROUNDS)
    ]
    times = [(own - start, peer - peer_start) for own, start, peer, peer_start in rounds]
    own, peer = map(median, zip(*times, strict=True))
    ratios = sorted(peer / own for own, peer in times)
    print(
        f"{title}: {own:.2f} s, Phonetisaurus {peer:.2f} s for {len(distinct):,} distinct words, "
        f"{median(ratios):.1f} times as fast ({ratios[0]:.1f} to {ratios[-1]:.1f})"
    )


def main() -> None:
    parser = parser_with_data(__doc__)
    parser.add_argument("--work", type=Path)
    arguments = parser.parse_args()
    data = arguments.samples.folder
    with tempfile.TemporaryDirectory() as scratch:
        work = arguments.work or Path(scratch)
        work.mkdir(exist_ok=True)
        if not (work / "peer.fst").exists() or not (work / "benchmark").exists():
            train_both(data, work)
        words = list(
            dict.fromkeys(
                p[0] for p in read_pairs(Source.from_path(data / "hgds" / "dev.tsv")) if p
            )
        )
        listing = ["--from", "tokens", "--to", "jsonl", "-n", "10", "--model", work / "benchmark"]
        compare("10-best", work, words, 10, *listing)
        codices = [
            read_pairs(Source.from_path(path)) for path in sorted((data / "codices").glob("*.tsv"))
        ]
        text = " ".join(pair[0] if pair else "\n" for codex in codices for pair in codex)
        compare("Running text", work, text.split("\n"), 1, "--from", "text")


if __name__ == "__main__":
    main()
