"""What Faultsift knows of each service."""

from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, select

from faultsift.store.rows import upsert
from faultsift.store.tables import services


@dataclass(frozen=True)
class ServiceState:
    stopped: bool = False  # by us; what others stop is none of ours
    is_unsure: bool = False  # a call failed in a way that leaves its true state unknown
    why: str | None = None
    since: datetime | None = None
    comes_back: bool = False  # by itself, once what it depends on is healthy
    awaits_outage_of: str | None = None  # it was stopped for this target, not yet seen down
    held_by: str | None = None
    hold_reason: str | None = None
    cycles: int = 0  # starts that Faultsift has tried by itself
    started_at: datetime | None = None
    is_recovering: bool = False  # started, with its replay or its incidents not yet done


States = defaultdict[str, ServiceState]


def load_states(connection: Connection) -> States:
    states: States = defaultdict(ServiceState)
    for row in connection.execute(select(services)).mappings():
        states[row["service"]] = ServiceState(**{k: v for k, v in row.items() if k != "service"})
    return states


def change_state(connection: Connection, service: str, **changes: Any) -> None:
    changed = replace(load_states(connection)[service], **changes)
    upsert(connection, services, [{"service": service, **asdict(changed)}])
