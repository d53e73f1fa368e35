"""Normalizing sections on a Dask cluster, whose workers get the model over the network."""

import logging
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

lazy from distributed import get_worker

from normalizer.bulk.engine import Engine, EngineSettings, unpack
from normalizer.bulk.sections import Pending
from normalizer.bulk.workers import Workers, WorkersLost
from normalizer.errors import NormalizerError
from normalizer.storage.manifest import MANIFEST
from normalizer.text.sections import Section

_CONNECT_SECONDS = 10
_ENGINES_KEPT = 2
"""A worker keeps this many models loaded, so that two clients can take turns."""


@dataclass(frozen=True)
class _Shipment:
    settings: EngineSettings
    files: dict[str, bytes]
    """The model's and any Hunspell dictionary's, in place of the settings's paths."""
    signature: str


@contextmanager
def cluster_workers(
    engine: Engine, _processes: int, *, address: str, say: Callable[[str], None]
) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise NormalizerError(
            "--scheduler needs Dask: run `pip install 'dask[distributed]'`, or "
            "`uv sync --extra cluster` in a checkout."
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise NormalizerError(
            f"No Dask scheduler answers at {address} ({error}); give the address that "
            "`dask scheduler` prints."
        ) from None
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)

    with client:
        if not client.nthreads():
            say(f"Waiting for a worker to join {address}.")
        # The result of a task, unlike scattered data, is made again if its workers all die.
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # "Large graph"
            shipment = client.submit(_arrive, _ship(engine), pure=False)

        def submit(section: Section) -> Pending:
            future = client.submit(_normalize, shipment, section, pure=False)

            def wait() -> bytes:
                try:
                    return future.result()
                except (KilledWorker, CancelledError, OSError, ImportError) as error:
                    raise WorkersLost(f"The cluster failed: {error}.") from error

            return lambda: unpack(wait())

        def backlog() -> int:
            try:
                return 2 * max(1, sum(client.nthreads().values()))
            except Exception as error:  # Dask raises a plain Exception once it has lost contact.
                raise WorkersLost(f"The scheduler at {address} no longer answers.") from error

        yield Workers(submit, backlog)


def _ship(engine: Engine) -> _Shipment:
    listed = [MANIFEST, *(file.name for file in engine.normalizer.manifest.files.values())]
    paths = {f"model/{name}": engine.normalizer.folder / name for name in listed}
    settings = replace(engine.settings, model=None, dictionary=None)
    if settings.options.get("morphology") == "hunspell":
        dictionary = engine.normalizer.dictionary
        paths |= {f"words{end}": Path(f"{dictionary}{end}") for end in (".dic", ".aff")}
    files = {name: path.read_bytes() for name, path in paths.items()}
    return _Shipment(settings, files, engine.signature)


def _arrive(shipment: _Shipment) -> _Shipment:
    return shipment


_loading = threading.Lock()
_loaded: dict[tuple[str, bool], tuple[Engine, TemporaryDirectory[str]]] = {}


def _normalize(shipment: _Shipment, section: Section) -> bytes:
    key = shipment.signature, shipment.settings.send_candidates
    with _loading:
        loaded = _loaded.pop(key) if key in _loaded else _load(shipment)
        _loaded[key] = loaded
        if len(_loaded) > _ENGINES_KEPT:
            del _loaded[next(iter(_loaded))]
    return loaded[0].packed(section)


def _load(shipment: _Shipment) -> tuple[Engine, TemporaryDirectory[str]]:
    # Dask clears its own folder after a worker that was killed.
    folder = TemporaryDirectory(prefix="normalizer-", dir=get_worker().local_directory)
    root, settings = Path(folder.name), shipment.settings
    (root / "model").mkdir()
    for name, content in shipment.files.items():
        (root / name).write_bytes(content)
    dictionary = root / "words.dic" if "words.dic" in shipment.files else None
    engine = Engine(replace(settings, model=root / "model", dictionary=dictionary))
    if engine.signature != shipment.signature:
        raise WorkersLost("A worker has another version of the normalizer; install the same one.")
    return engine, folder
