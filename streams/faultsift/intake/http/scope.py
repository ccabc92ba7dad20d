"""Holds a request's faults to the services and tenants that its token is tied to."""

from collections.abc import Mapping

import polars as pl

from faultsift.intake.drafts import Drafts
from faultsift.intake.http.replies import RefusedError
from faultsift.model.actor import Actor


def has_scope(sender: Actor, query: Mapping[str, str]) -> bool:
    return bool(sender.services or sender.tenants or "service" in query or "tenant" in query)


def hold_to_scope(drafts: Drafts, sender: Actor, query: Mapping[str, str]) -> None:
    """Fills in what the faults lack, from the address or the token, and rejects foreign ones."""
    for field, allowed in ("service", sender.services), ("tenant", sender.tenants):
        default = query.get(field) or (allowed[0] if allowed and len(allowed) == 1 else None)
        if not (default or allowed):
            continue
        table = drafts.table()
        sent = table[field].replace("", None) if field in table else pl.lit(None, pl.String)
        table = table.with_columns(pl.coalesce(sent, pl.lit(default, pl.String)).alias(field))
        if allowed:
            reason = f"this token may only send faults of the {field} {' or '.join(allowed)}"
            own = table[field].is_in(allowed).fill_null(False)
            if table.height and not own.any():
                raise RefusedError(403, f"Refused: {reason}.")
            for line in table["line"].filter(~own):
                drafts.reject(line, reason, raw="")
            table = table.filter(own)
        drafts.rows, drafts.tables = [], [table]
