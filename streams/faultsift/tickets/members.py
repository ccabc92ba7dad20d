"""The incidents that a ticket stands for."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, bindparam, case, exists, func, select

from faultsift.model.fault import SEVERITIES
from faultsift.model.incidents import FLAPPING_RELAPSES
from faultsift.store.tables import incidents
from faultsift.tickets.life import Standing
from faultsift.tickets.wording import MAX_LISTED_INCIDENTS

_IS_MEMBER = incidents.c.ticket_key == bindparam("ticket")
_LEAD_FIRST = (
    select(incidents)
    .where(_IS_MEMBER)
    .order_by(incidents.c.incident_id != bindparam("lead"), incidents.c.opened_at)
    .limit(MAX_LISTED_INCIDENTS)
)
_ANY_OPEN = select(exists().where(_IS_MEMBER, incidents.c.closed_at.is_(None)))
_RANK = case({name: at for at, name in enumerate(SEVERITIES)}, value=incidents.c.severity)
_SUMS = select(func.sum(incidents.c.faults), func.count(), func.max(_RANK)).where(_IS_MEMBER)


def members_of(connection: Connection, ticket: Row[Any]) -> Sequence[Row[Any]]:
    """As many as a ticket lists. The one that it was opened for comes first."""
    return connection.execute(_LEAD_FIRST, {"ticket": ticket.key, "lead": ticket.incident_id}).all()


def has_open_members(connection: Connection, ticket: Row[Any]) -> bool:
    return bool(connection.scalar(_ANY_OPEN, {"ticket": ticket.key}))


def standing_of(connection: Connection, ticket: Row[Any], lead: Row[Any]) -> Standing:
    faults, count, severity = connection.execute(_SUMS, {"ticket": ticket.key}).one()
    return Standing(
        int(faults),
        count,
        SEVERITIES[severity],
        flapping=not ticket.is_rollup and lead.relapses >= FLAPPING_RELAPSES,
        escalated=not ticket.is_rollup and bool(lead.escalation),
        acknowledged=bool(lead.acknowledged_by),
    )
