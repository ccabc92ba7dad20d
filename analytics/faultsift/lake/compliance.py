"""How each service that has sent faults stands against the policy and its last lint."""

import polars as pl
from sqlalchemy import Connection, select

from faultsift.store import tables
from faultsift.store.frames import read_frame
from faultsift.store.policies import current_policy


def compliance(connection: Connection, seen: pl.DataFrame) -> pl.DataFrame:
    """One row for each `service` in `seen`."""
    services = current_policy(connection).policy.services
    entries = pl.DataFrame(
        [(name, True, entry.owner) for name, entry in services.items()],
        schema={"service": pl.String, "in_policy": pl.Boolean, "owner": pl.String},
        orient="row",
    )
    lints = read_frame(connection, select(tables.lints)).rename({"result": "lint"})
    return (
        seen.join(entries, "service", "left")
        .join(lints, "service", "left")
        .with_columns(pl.col("in_policy").fill_null(False), pl.col("lint").fill_null("unchecked"))
        .with_columns(compliant=pl.col("owner").is_not_null() & (pl.col("lint") != "failed"))
    )
