"""History under today's policy. Stored faults keep the class that they were given."""

from functools import cache
from threading import Lock

import polars as pl
from duckdb import DuckDBPyConnection, DuckDBPyRelation
from sqlalchemy import ColumnElement, Connection

from faultsift.sift.classify import Classifier
from faultsift.sift.labels import Labeller, causes_of
from faultsift.store.lake import Lake, scan_files
from faultsift.store.policies import current_policy, policy_at
from faultsift.store.tables import lake_files

_FILES_AT_ONCE = 20
_CHANGES = pl.Schema(
    {"sequence": pl.Int64(), "class_today": pl.Categorical(), "cause_today": pl.Categorical()}
)

# Files never change, so what a policy makes of one is worked out once in a process.
_known: dict[str, pl.DataFrame] = {}
_known_under: tuple[int, str] | None = None
_lock = Lock()


def under_todays_policy(
    database: DuckDBPyConnection,
    faults: DuckDBPyRelation,
    lake: Lake,
    connection: Connection,
    files: ColumnElement[bool],
) -> DuckDBPyRelation:
    """The faults, which come from those files, with today's `class_id` and `cause`."""
    if (changes := _reclassified(lake, connection, files)).is_empty():
        return faults
    changed = database.from_arrow(changes.with_columns(is_changed=True).to_arrow())
    return faults.join(changed, "sequence", "left").project(
        """
        * EXCLUDE (is_changed, class_today, cause_today) REPLACE (
            if(is_changed, class_today, class_id) AS class_id,
            if(is_changed, cause_today, cause) AS cause
        )
        """
    )


class Reclassifier:
    """A shortcut for the usual change of policy, an accepted suggestion, which only adds a rule."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.version, _, self._policy = current_policy(connection)
        self._additions = cache(self._added_since)

    def without_messages(self, rows: pl.DataFrame, version: int) -> pl.DataFrame | None:
        """Rows that were classified under `version`, as of today. None where that takes more."""
        before, added = self._additions(version)
        if added is None or not {*added.reads} <= {*rows.columns}:
            return None
        gained = added(rows)
        if rows["class_id"].filter(gained.is_not_null()).is_in(before).any():
            return None  # which of two own classes comes first can turn on the message
        class_ids = gained.fill_null(rows["class_id"])
        return rows.with_columns(class_ids, cause=causes_of(class_ids, self._policy))

    def _added_since(self, version: int) -> tuple[list[str], Classifier | None]:
        """That version's own classes, and the rules added since, unless more has changed."""
        before = policy_at(self._connection, version).policy
        old = [(entry.id, match) for entry in before.classes for match in entry.match]
        today = [(entry, match) for entry in self._policy.classes for match in entry.match]
        kept = [(entry.id, match) for entry, match in today if (entry.id, match) in old]
        if kept != old or before.builtin_classes != self._policy.builtin_classes:
            return [], None
        added = [
            entry.model_copy(update={"match": (match,)})
            for entry, match in today
            if (entry.id, match) not in old
        ]
        return [entry.id for entry in before.classes], Classifier(added)


def _reclassified(lake: Lake, connection: Connection, chosen: ColumnElement[bool]) -> pl.DataFrame:
    """`sequence`, `class_today` and `cause_today` of the faults whose class or cause differs."""
    global _known_under
    version, text, policy = current_policy(connection)
    files = lake.files(connection, lake_files.c.policy_version != version, chosen)
    with _lock:
        if _known_under != (version, text):
            _known_under = version, text
            _known.clear()
        if unseen := [file for file in files if file not in _known]:
            label = Labeller(policy)
            for start in range(0, len(unseen), _FILES_AT_ONCE):
                _known.update(_changes_in(unseen[start : start + _FILES_AT_ONCE], label))
        return pl.concat(
            [_CHANGES.to_frame(), *(_known[file] for file in files if _known[file].height)]
        )


def _changes_in(files: list[str], label: Labeller) -> dict[str, pl.DataFrame]:
    scan = scan_files(files, include_file_paths="file")
    changes = dict.fromkeys(files, _CHANGES.to_frame())
    for stored in scan.select(
        "file", "sequence", "class_id", "cause", *label.reads
    ).collect_batches():
        today = label(stored)
        differs = stored["class_id"].ne_missing(today["class_id"]) | stored["cause"].ne_missing(
            today["cause"]
        )
        changed = today.filter(differs).select(
            "file", "sequence", class_today="class_id", cause_today="cause"
        )
        for (file,), rows in changed.group_by("file"):
            changes[file] = pl.concat([changes[file], rows.drop("file").cast(_CHANGES)])
    return changes
