"""What intake hands to the agent, and what it gets back."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

import polars as pl

from faultsift.model.fault import FAULT, INSTANT

ARRIVAL = pl.Schema(
    {**FAULT, "payload": pl.Binary(), "source": pl.String(), "received_at": INSTANT}
)
REJECT = pl.Schema(
    {
        "received_at": INSTANT,
        "source": pl.String(),
        "line": pl.Int64(),
        "reason": pl.String(),
        "record": pl.String(),
    }
)


@dataclass(frozen=True)
class FileProgress:
    """How much more of a file has been read. It is stored in the same commit as those faults."""

    file_id: str
    known_before: int  # how many marks the file had; the commit fails if that has changed
    marks: bytes
    first_mark: int
    last_mark: int
    last_position: int
    last_length: int
    last_digest: int


@dataclass(frozen=True)
class Batch:
    """Valid faults, with the records that were refused beside them."""

    faults: pl.DataFrame  # ARRIVAL
    live: bool
    rejects: pl.DataFrame = field(default_factory=REJECT.to_frame)
    is_rereadable: bool = False
    is_concealed: bool = False
    progress: FileProgress | None = None
    offsets: dict[str, int] | None = None  # where Kafka is read on from, once this is stored


# What became of a batch: `new`, `duplicate`, `redelivered`, `resolved_alerts` and `rejected`.
# Also how many faults were `unclassified`, and how many `storms` and `incidents` began.
Receipt = Counter[str]


def arrived(rows: pl.DataFrame, schema: pl.Schema, source: str, now: datetime) -> pl.DataFrame:
    """Valid faults as ARRIVAL, or refused records as REJECT."""
    return rows.with_columns(source=pl.lit(source), received_at=pl.lit(now))[schema.names()]
