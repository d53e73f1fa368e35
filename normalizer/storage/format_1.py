"""The arrays of a model of format 1, under today's names. `format-1.json` has its features."""

from msgspec.structs import replace

from normalizer.numeric.sequences import Array
from normalizer.storage.manifest import Manifest

_RENAMED = {
    "original_letters": "search/script/letters",
    "accented_letters": "search/script/accented",
    "modern_letters": "search/alphabet",
    "decoder/": "search/decoder/",
    "judges/memory/kindred/": "search/models/memory/alternants/",
    "judges/backwards/": "search/models/backward/",
    "judges/": "search/models/",
    "rankers/": "ranker/",
    "choosers/words/": "choice/classifier/",
    "choosers/": "joins/",
    "languages/": "foreign/",
}
"""The start of an old name, and what takes its place. The first that fits counts."""


def upgraded(manifest: Manifest, arrays: dict[str, Array]) -> tuple[Manifest, dict[str, Array]]:
    renamed = {}
    for name, array in arrays.items():
        old = next(filter(name.startswith, _RENAMED), "")
        renamed[_RENAMED.get(old, "") + name.removeprefix(old)] = array
    # Empty networks stood for joins that the training data gave no occasion to learn.
    if not len(renamed.get("joins/gaps/outputs", [1])):
        stages = {name: stage for name, stage in manifest.stages.items() if name != "joins"}
        manifest = replace(manifest, stages=stages)
    return manifest, renamed
