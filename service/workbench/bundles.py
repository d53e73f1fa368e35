"""A whole collection as one file: its documents, its checked pairs, or a model that knows them."""

import tempfile
import threading
from collections.abc import Iterator
from io import BytesIO
from itertools import count
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from normalizer import InputError
from normalizer.formats import writers
from normalizer.formats.pairs import write_pairs
lazy from normalizer.training.derived import train_on_base

from ..files import ZIP
from .collections import collection_of
from .documents import StoredDocument, all_documents
from .exporting import Export, checked_pairs, export, safe_name
from .suggestions import Workbench

_training = threading.Lock()
"""Each training holds a second copy of the model."""


def export_collection(workbench: Workbench, id: int, format: str, *, tags: bool) -> Export:
    with workbench.database.read() as connection:
        name = safe_name(collection_of(connection, id).name or "collection")
        ids = sorted(summary.id for summary in all_documents(connection, collection=id))
        documents = [StoredDocument(connection, each) for each in ids]
        if format not in ("pairs", "model"):
            files = (export(workbench, document, format, tags=tags) for document in documents)
            return Export(_zipped((file.name, file.content) for file in files), f"{name}.zip", ZIP)
        pairs = [pair for document in documents for pair in (*checked_pairs(document), None)]
    table = BytesIO()
    write_pairs(pairs, table)
    if format == "pairs":
        return Export(table.getvalue(), f"{name}.pairs.tsv", writers.writer("tsv").MEDIA_TYPE)
    if not any(pairs):
        raise InputError("No word is checked yet, so a model would learn nothing.", "export.empty")
    return Export(
        _model(workbench.normalizer.folder, table.getvalue(), name), f"{name}.model.zip", ZIP
    )


def _model(base: Path, pairs: bytes, name: str) -> bytes:

    with _training, tempfile.TemporaryDirectory() as scratch:
        table, folder = Path(scratch, "pairs.tsv"), Path(scratch, "model")
        table.write_bytes(pairs)
        train_on_base(folder, base, [table])
        return _zipped((f"{name}/{file.name}", file.read_bytes()) for file in folder.iterdir())


def _zipped(files: Iterator[tuple[str, bytes]]) -> bytes:
    """Documents may share a name, and some disks tell no names apart by their case."""
    output, taken = BytesIO(), set()
    with ZipFile(output, "w", ZIP_DEFLATED) as archive:
        for name, content in files:
            stem, dot, extension = name.rpartition(".")
            names = (f"{stem} ({n}){dot}{extension}" if n > 1 else name for n in count(1))
            free = next(each for each in names if each.casefold() not in taken)
            taken.add(free.casefold())
            archive.writestr(free, content)
    return output.getvalue()
