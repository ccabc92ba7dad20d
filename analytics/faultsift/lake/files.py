"""Parquet files as a DuckDB relation."""

from glob import escape

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from faultsift.model.fault import LAKE


def read_files(database: DuckDBPyConnection, files: list[str]) -> DuckDBPyRelation:
    """Without any, it has the columns of the lake and no rows."""
    if not files:
        return database.from_arrow(LAKE.to_frame().to_arrow())
    return database.read_parquet([escape(file) for file in files], hive_partitioning=False)
