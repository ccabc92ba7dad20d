"""A home with 30 days of faults, of which only the last is really sifted.

That day goes through `faultsift ingest`. The 29 before it are copies, landed through the store with
their incidents and storms, under other times and ids. So the month has a real month's size and
files, but only one day's variety of problems and business ids, and no tickets or dead letters.
"""

from datetime import timedelta
from pathlib import Path

import polars as pl
from sqlalchemy import Table, insert, update

from benchmarks.measure import FAULTSIFT, measure
from benchmarks.workload import write_faults
from faultsift.model.clock import utc_now
from faultsift.store import tables
from faultsift.store.compaction import FAULTS_PER_FILE, compact
from faultsift.store.home import Home
from faultsift.store.parquet import encode
from faultsift.store.positions import Claim

DAYS = 30
DAY = timedelta(days=1)
TENANTS = 3


def build_month(path: Path, faults: int) -> None:
    home, day_file = Home(path), path / "day.jsonl"
    _write_day(day_file, -(-faults // DAYS))
    measure(FAULTSIFT, "ingest", day_file, "--home", path)
    day_file.unlink()
    compact(home, utc_now(), eager=True)
    with home.store.read() as connection:
        day = home.lake.scan(connection).sort("sequence").collect()
        incidents, storms = (
            connection.execute(table.select()).mappings().all()
            for table in (tables.incidents, tables.storms)
        )
    for back in range(1, DAYS):
        copy = _shifted_faults(day, back)
        files = home.lake.stage(
            file
            for part in copy.iter_slices(FAULTS_PER_FILE)
            for file in encode(part, Claim(0, 0), indexed=True)
        )
        with home.store.write() as connection:
            connection.execute(insert(tables.lake_files).values(running_seconds=0), files)
            for row in storms:
                connection.execute(insert(tables.storms), _shifted(tables.storms, row, back))
            closed = [{**row, "closed_at": row["last_time"]} for row in incidents]
            copies = [_shifted(tables.incidents, row, back) for row in closed]
            connection.execute(insert(tables.incidents), copies)
            following = copy["sequence"].max() + 1
            connection.execute(update(tables.positions).values(next_sequence=following))
        home.lake.publish(file["path"] for file in files)
    # `run` does this on a schedule, so a month of running has left suggestions and summaries.
    seconds = measure(FAULTSIFT, "suggest", "--home", path).seconds
    print(f"Summaries and suggestions from scratch  {seconds:.0f} s")


def _write_day(path: Path, count: int) -> None:
    """The ingest benchmark's faults over the last 24 hours, with tenants, and a burst at noon."""
    write_faults(path, count)
    share = pl.int_range(pl.len()) / count
    in_burst = (pl.col("service") == "service-00") & share.is_between(0.5, 0.6)
    share = pl.when(in_burst).then(0.5 + (share - 0.5) / 100).otherwise(share)
    faults = pl.read_ndjson(path, infer_schema_length=None).with_columns(
        time=pl.lit(utc_now() - DAY) + pl.duration(milliseconds=share * DAY.total_seconds() * 1e3),
        tenant=pl.format("tenant-{}", pl.col("business_id").str.tail(6).cast(int) % TENANTS),
    )
    faults.sort("time").write_ndjson(path)


def _shifted_faults(day: pl.DataFrame, back: int) -> pl.DataFrame:
    return day.with_columns(
        pl.col("time", "received_at") - back * DAY,
        pl.col("sequence") + back * day.height,
        pl.col("event_id", "correlation_id", "incident_id", "storm_id") + f"-{back}",
    )


def _shifted(table: Table, row: dict, back: int) -> dict:
    times = [column.name for column in table.c if isinstance(column.type, tables.Instant)]
    return {
        **row,
        **{name: row[name] - back * DAY for name in times if row[name]},
        **{name: f"{row[name]}-{back}" for name in ("incident_id", "storm_id") if row.get(name)},
    }
