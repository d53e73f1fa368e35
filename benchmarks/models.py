"""The `normalizer train` arguments of the models that the benchmarks need."""

from pathlib import Path


def _modern(data: Path) -> list[Path]:
    """NerKor's test split is left out, for measuring on modern text."""
    return [data / "modern" / name for name in ("nerkor/train", "nerkor/devel", "novels")]


def benchmark_training(data: Path) -> list[str | Path]:
    return ["train", "--pairs", data / "hgds" / "train.tsv", "--modern", *_modern(data)]


def training_without(data: Path, left_out: Path) -> list[str | Path]:
    """As for the bundled model, less one translation."""
    bibles = [path for path in sorted(data.glob("parallelbible/*_b.tsv")) if path != left_out]
    return ["train", "--parallel", *bibles, "--modern", *_modern(data)]
