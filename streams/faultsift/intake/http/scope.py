"""Holds a request's faults to the services and tenants that its token is tied to."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import polars as pl

from faultsift.intake.drafts import Drafts
from faultsift.intake.http.replies import RefusedError
from faultsift.model.actor import Actor


class Limit(NamedTuple):
    field: str
    default: str | None
    allowed: Sequence[str] | None


def scope_of(sender: Actor, query: Mapping[str, str]) -> list[Limit]:
    """Empty where neither the token nor the address says anything of the faults."""
    limits = []
    for field, allowed in ("service", sender.services), ("tenant", sender.tenants):
        default = query.get(field) or (allowed[0] if allowed and len(allowed) == 1 else None)
        if default or allowed:
            limits.append(Limit(field, default, allowed))
    return limits


def hold_to_scope(drafts: Drafts, scope: list[Limit]) -> None:
    """Fills in what the faults lack, from the address or the token, and rejects foreign ones."""
    for field, default, allowed in scope:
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
