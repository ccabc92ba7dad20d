"""Which faults of which files are stored already."""

from dataclasses import asdict

import numpy as np
import polars as pl
from sqlalchemy import Connection, insert, select

from faultsift.model.batch import FileProgress
from faultsift.model.errors import FaultsiftError
from faultsift.sift.memory import Array
from faultsift.store.frames import read_frame
from faultsift.store.rows import upsert
from faultsift.store.tables import read_files, read_marks

MARK = np.dtype("<i8")


def known_files(connection: Connection) -> pl.DataFrame:
    return read_frame(connection, select(read_files))


def marks_of(connection: Connection, file_id: str) -> Array:
    parts = connection.scalars(select(read_marks.c.marks).where(read_marks.c.file_id == file_id))
    return np.frombuffer(b"".join(parts), MARK)


def save_progress(connection: Connection, progress: FileProgress) -> None:
    row = asdict(progress)
    known_before, marks = row.pop("known_before"), row.pop("marks")
    known = select(read_files.c.marks).where(read_files.c.file_id == progress.file_id)
    if (connection.scalar(known) or 0) != known_before:
        raise FaultsiftError(
            "Another `ingest` is reading the same file. Run this one again when it has finished."
        )
    upsert(connection, read_files, [row | {"marks": known_before + len(marks) // MARK.itemsize}])
    connection.execute(insert(read_marks).values(file_id=progress.file_id, marks=marks))
