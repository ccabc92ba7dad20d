"""Tells which faults of a file were read before, whatever the file is called now.

Each fault has a mark: a hash of its record, its service, and how many equal records came before
it. A file that holds, continues or is part of a known file shares that file's marks.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl
from xxhash import xxh3_64_intdigest

from faultsift.model.batch import FileProgress
from faultsift.model.columns import per_distinct
from faultsift.sift.memory import Array, Memory, Run, bounded
from faultsift.store.database import Store
from faultsift.store.read_files import MARK, known_files, marks_of

# Separate logs can share a few lines by chance, so it takes more than that to be related.
SHARE_TO_CONTAIN = 0.9
RECORDS_TO_OVERLAP = 10

_SPREAD = 0x2545F4914F6CDD1D  # any large odd number; sums and products of marks wrap around


class Ledger:
    """Follows one reading of one file."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._count = 0
        self._digests = bounded()  # equal records have one time or id, so they stand close together
        self._digest_sum = np.zeros(1, MARK)
        self._related: list[dict[str, Any]] = []
        self._stored = Memory()  # the marks of the related files
        self._own = Memory()  # those under `_file_id`
        self._own_count = 0
        self._file_id = ""
        self._first_mark = 0

    def unread(self, faults: pl.DataFrame) -> tuple[pl.DataFrame, FileProgress | None]:
        """The next faults of the file, less those stored already, and what to record with them."""
        if faults.is_empty():
            return faults, None
        digests = _digests(faults)
        marks = self._marks(faults, digests)
        if not self._count:
            self._recognise(faults, digests, marks)
        known = self._stored.holds(marks)
        for file in self._related:
            if (row := self._grown_row(file, faults)) is not None:
                known[row] = True
        self._count += faults.height

        unrecorded = marks[~self._own.holds(marks)]
        if not len(unrecorded):
            return faults.clear(), None
        progress = FileProgress(
            self._file_id,
            known_before=self._own_count,
            marks=unrecorded.astype(MARK).tobytes(),
            first_mark=self._first_mark,
            last_mark=int(marks[-1]),
            last_position=self._count - 1,
            last_length=len(faults["raw"][-1]),
            last_digest=int(digests[-1]),
        )
        self._own_count += len(unrecorded)
        return faults.filter(~known), progress

    def _marks(self, faults: pl.DataFrame, digests: Array) -> Array:
        order = np.argsort(digests, kind="stable")
        ordered = digests[order]
        repeats = np.empty_like(digests)
        repeats[order] = (
            np.arange(len(ordered))
            - np.searchsorted(ordered, ordered)
            + self._digests.count(ordered, ordered)
        )
        self._digests = self._digests.plus(Run(ordered))

        # With no time or id, equal records are common: only all that came before tells them apart.
        sums = self._digest_sum + np.cumsum(digests)
        self._digest_sum = sums[-1:]
        anonymous = (faults["time"].is_null() & faults["event_id"].is_null()).to_numpy()
        marks: Array = digests + np.where(anonymous, sums, repeats) * _SPREAD
        return marks

    def _recognise(self, faults: pl.DataFrame, digests: Array, marks: Array) -> None:
        self._first_mark = int(marks[0])
        with self._store.read() as connection:
            files = known_files(connection)
            for file in self._candidates(files, faults, marks):
                stored = Run(np.sort(marks_of(connection, file["file_id"])))
                shared = stored.find(marks)[0]
                if (row := self._grown_row(file, faults)) is not None:
                    shared[row] = True
                if not _are_related(file, shared, digests, marks):
                    continue
                self._related.append(file)
                self._stored = self._stored.plus(stored)
                if file["first_mark"] == self._first_mark and not self._file_id:
                    self._file_id, self._own_count = file["file_id"], file["marks"]
                    self._own = Memory().plus(stored)
        if not self._file_id:
            # Two readings of one new file choose the same id, so only one of them can commit.
            self._file_id = f"{self._first_mark}/{(files['first_mark'] == self._first_mark).sum()}"

    def _candidates(
        self, files: pl.DataFrame, faults: pl.DataFrame, marks: Array
    ) -> Iterator[dict[str, Any]]:
        touching = pl.any_horizontal(
            pl.col("first_mark", "last_mark").is_in(pl.Series(marks).implode())
        )
        for file in files.with_columns(touching=touching).iter_rows(named=True):
            if file["touching"] or (
                file["last_position"] == 0 and self._grown_row(file, faults) is not None
            ):
                yield file

    def _grown_row(self, file: dict[str, Any], faults: pl.DataFrame) -> int | None:
        """The row that was the known file's last record, perhaps only half written then."""
        row: int = file["last_position"] - self._count
        if not 0 <= row < faults.height:
            return None
        as_it_was = faults[row].with_columns(pl.col("raw").str.head(file["last_length"]))
        return row if _digests(as_it_was)[0] == file["last_digest"] else None


def _are_related(file: dict[str, Any], shared: Array, digests: Array, marks: Array) -> bool:
    begins_here = file["first_mark"] in marks or file["last_position"] == 0
    if begins_here and shared.sum() >= SHARE_TO_CONTAIN * min(file["marks"], len(marks)):
        return True
    ends = np.flatnonzero(marks == file["last_mark"])
    overlap = slice(ends[0] + 1 if len(ends) else 0)
    return bool(shared[overlap].all()) and len(np.unique(digests[overlap])) >= RECORDS_TO_OVERLAP


def _digests(faults: pl.DataFrame) -> Array:
    services = per_distinct(
        faults.select("service"), lambda names: _hash(names["service"]).to_frame()
    )
    return (_hash(faults["raw"]) + services.to_series()).to_numpy()


def _hash(texts: pl.Series) -> pl.Series:
    hashes = map(xxh3_64_intdigest, texts.cast(pl.Binary).to_list())
    return pl.Series(np.fromiter(hashes, np.uint64, len(texts)).view(np.int64))
