"""A whole collection as one file: its documents, its checked pairs, or a model that knows them."""

import shutil
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from time import localtime
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from normalizer import InputError
from normalizer.formats import writers
from normalizer.formats.pairs import write_pairs
lazy from normalizer.training.derived import train_on_base

from ..files import ZIP, Download
from ..spools import spool
from .collections import collection_of
from .documents import StoredDocument, all_documents
from .exporting import checked_pairs, export, safe_name
from .suggestions import Workbench


def export_collection(workbench: Workbench, id: int, format: str, *, tags: bool) -> Download:
    with workbench.database.read() as connection:
        name = safe_name(collection_of(connection, id).name or "collection")
        ids = sorted(summary.id for summary in all_documents(connection, collection=id))
        documents = [StoredDocument(connection, each) for each in ids]
        if format not in ("pairs", "model"):
            files = (export(workbench, document, format, tags=tags) for document in documents)
            return Download(_zipped((each.name, each.file) for each in files), f"{name}.zip", ZIP)
        if format == "model" and not any(any(checked_pairs(each)) for each in documents):
            raise InputError(
                "No word is checked yet, so a model would learn nothing.", "export.empty"
            )
        table = spool()
        write_pairs((pair for each in documents for pair in (*checked_pairs(each), None)), table)
    if format == "pairs":
        return Download(table, f"{name}.pairs.tsv", writers.writer("tsv").MEDIA_TYPE)
    return Download(_model(workbench.normalizer.folder, table, name), f"{name}.model.zip", ZIP)


def _model(base: Path, pairs: BinaryIO, name: str) -> BinaryIO:
    with pairs, tempfile.TemporaryDirectory() as scratch:
        table, folder = Path(scratch, "pairs.tsv"), Path(scratch, "model")
        pairs.seek(0)
        table.write_bytes(pairs.read())
        train_on_base(folder, base, [table])
        return _zipped((f"{name}/{file.name}", file.open("rb")) for file in folder.iterdir())


def _zipped(files: Iterator[tuple[str, BinaryIO]]) -> BinaryIO:
    """Documents may share a name, and some disks tell no names apart by their case."""
    output, taken = spool(), set()
    with ZipFile(output, "w", ZIP_DEFLATED) as archive:
        for name, file in files:
            stem, dot, extension = name.rpartition(".")
            names = (f"{stem} ({n}){dot}{extension}" if n > 1 else name for n in count(1))
            entry = ZipInfo(
                next(each for each in names if each.casefold() not in taken), localtime()[:6]
            )
            entry.file_size, entry.compress_type = file.seek(0, 2), ZIP_DEFLATED
            taken.add(entry.filename.casefold())
            file.seek(0)
            with file, archive.open(entry, "w") as member:
                shutil.copyfileobj(file, member)
    return output
