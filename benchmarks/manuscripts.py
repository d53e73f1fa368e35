"""How `normalizer run` scales: with cores, with the size of a file, and with its format.

python -m benchmarks.manuscripts DATA [--only cores|size|markup|formats]

The figure for cores is wall time, so it needs a machine that does nothing else.
"""

import tempfile
from collections.abc import Iterable, Iterator
from html import escape
from pathlib import Path
from statistics import median

from benchmarks.every_format import save_in_every_format
from benchmarks.samples import parser_with_data
from benchmarks.usage import Usage, ours
from normalizer.formats import readers, writers
from normalizer.formats.source import Source

FORMAT_WORDS = 50_000
_TEI = "http://www.tei-c.org/ns/1.0"
_ROUNDS = 3
_BLOCK = 1000
"""Verses that stay together in a sample, so that it repeats words as a real text does."""


def run(scratch: Path, *arguments: str | Path, jobs: int = 1) -> Usage:
    """Into a new folder, since a run would find an earlier output up to date."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        return ours("run", *arguments, "-o", folder, "--jobs", str(jobs))


def verses(bibles: list[Path]) -> list[str]:
    texts = (readers.read(Source.from_path(bible)).text for bible in bibles)
    return [line for text in texts for line in text.split("\n") if line]


def first_words(lines: Iterable[str], count: int) -> Iterator[str]:
    for line in lines:
        words = line.split()[:count]
        yield " ".join(words)
        if not (count := count - len(words)):
            return
    raise ValueError(f"The Bibles are {count:,} words too short.")


def cores(bibles: list[Path], scratch: Path) -> None:
    one, two = (run(scratch, *bibles, jobs=jobs) for jobs in (1, 2))
    print(
        f"All Bibles: {one.wall:.1f} s on one core, {two.wall:.1f} s on two, "
        f"{one.wall / two.wall:.2f} times as fast (CPU: {one.cpu:.1f} s and {two.cpu:.1f} s)"
    )


def size(bibles: list[Path], scratch: Path) -> None:
    """The small file samples every part of the large one, as scribes differ in their cost."""
    lines = verses(bibles)
    sample = [line for number, line in enumerate(lines) if number // _BLOCK % 10 == 0]
    usages = []
    for chosen, count in ((sample, 100_000), (lines, 1_000_000)):
        (path := scratch / "size.txt").write_text("\n".join(first_words(chosen, count)), "utf-8")
        usages.append(run(scratch, path, "--to", "jsonl"))
    small, large = usages
    print(
        f"1 M words: {large.cpu:.1f} s of CPU and {large.gigabytes:.2f} GB; 100 k words: "
        f"{small.cpu:.1f} s and {small.gigabytes:.2f} GB; ratio {large.cpu / small.cpu:.1f}"
    )


def markup(bibles: list[Path], scratch: Path) -> None:
    """TEI with an element for each word: a corpus's `<w>`, and then our own `<choice>`."""
    lines = (
        "<lb/>" + " ".join(f"<w>{escape(word)}</w>" for word in line.split())
        for line in first_words(verses(bibles), 1_000_000)
    )
    body = f"<text><body><p>{'\n'.join(lines)}</p></body></text>"
    (path := scratch / "w.xml").write_text(f'<TEI xmlns="{_TEI}">{body}</TEI>', "utf-8")
    for name, output in (("<w>", scratch / "once.xml"), ("<choice>", scratch / "twice.xml")):
        usage, path = ours("run", path, "-o", output, "--jobs", "1"), output
        print(f"1 M words of TEI in {name}: {usage.cpu:.0f} s of CPU and {usage.gigabytes:.2f} GB")


def formats(bibles: list[Path], scratch: Path) -> None:
    """Each reader and each writer against plain text, as the median of some rounds.

    A format that is edited in place is written from itself, less the time of reading it.
    """
    lines = list(first_words(verses(bibles), FORMAT_WORDS))
    files = save_in_every_format(lines, scratch)
    for name in ("tsv", "tei"):
        files[f"our {name}"] = scratch / f"ours{writers.extension(name)}"
        ours("run", files["text"], "-o", files[f"our {name}"])
    (line := scratch / "line.txt").write_text(lines[0], "utf-8")
    tasks = [(name, "text") for name in files]
    tasks += [("text", name) for name in writers.NAMES if name not in ("text", *writers.IN_PLACE)]
    tasks += [(name, name) for name in (*writers.IN_PLACE, "tei", "conllu")]
    ratios: dict[tuple[str, str], list[float]] = {task: [] for task in tasks[1:]}
    for _ in range(_ROUNDS):
        start_up = run(scratch, line).cpu
        times = {task: run(scratch, files[task[0]], "--to", task[1]).cpu for task in tasks}
        plain = times["text", "text"] - start_up
        for source, target in ratios:
            baseline = times["text" if target == "text" else source, "text"]
            ratios[source, target].append(1 + (times[source, target] - baseline) / plain)
    print(f"{FORMAT_WORDS:,} words of plain text: {plain:.2f} s of CPU after start-up")
    for (source, target), some in ratios.items():
        print(f"  {source} to {target}: {median(some):.2f} times that")


def main() -> None:
    measures = {measure.__name__: measure for measure in (formats, size, markup, cores)}
    parser = parser_with_data(__doc__)
    parser.add_argument("--only", choices=measures)
    arguments = parser.parse_args()
    bibles = sorted(arguments.samples.folder.glob("parallelbible/*_b.tsv"))
    with tempfile.TemporaryDirectory() as scratch:
        (warm := Path(scratch, "warm.txt")).write_text(verses(bibles[:1])[0], "utf-8")
        run(Path(scratch), warm)  # Compiles the kernels, if they are not cached.
        for name in [arguments.only] if arguments.only else measures:
            measures[name](bibles, Path(scratch))


if __name__ == "__main__":
    main()
