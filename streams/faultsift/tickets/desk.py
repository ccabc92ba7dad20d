"""Turns changes of incidents into outbox effects.

The commit only marks an incident for review. The desk does the rest in a transaction of its own,
so a crash in between loses nothing, and intake never waits for it.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row, bindparam, select

from faultsift.model.incidents import ALERT_RELAPSE, URGENCY
from faultsift.outbox.effects import enqueue, has_undelivered, new_key
from faultsift.outbox.escalations import log_escalation
from faultsift.policy.schema import Policy
from faultsift.store.database import Store
from faultsift.store.incidents import close_incidents
from faultsift.store.policies import current_policy
from faultsift.store.rows import add_rows, change_row, find_row, get_row
from faultsift.store.tables import incidents, tickets
from faultsift.tickets.closing import close_ticket
from faultsift.tickets.life import Standing, Told, next_word
from faultsift.tickets.members import has_open_members, members_of, standing_of
from faultsift.tickets.notices import notify
from faultsift.tickets.placement import Place, failing_at, place
from faultsift.tickets.silences import Silence, load_silences, silenced_until
from faultsift.tickets.ticket import Ticket
from faultsift.tickets.wording import compose, escalation_of, note_text

REVIEWS_PER_ROUND = 10  # a round holds the store's lock
REST = timedelta(seconds=20)
REST_WITH_A_TICKET = timedelta(minutes=1)
BACKLOG_RECHECK = timedelta(seconds=5)


OpenDesk = Callable[[Connection, datetime], "Desk"]

_DUE_INCIDENTS, _DUE_TICKETS = (
    select(*table.primary_key)
    .where(table.c.review_at <= bindparam("time"))
    .order_by(table.c.review_at)
    .limit(REVIEWS_PER_ROUND)
    for table in (incidents, tickets)
)
_ANY_DUE = select(_DUE_INCIDENTS.exists() | _DUE_TICKETS.exists())
_LAST_TICKET_OF_PROBLEM = (
    select(tickets.c.key)
    .join(incidents, incidents.c.incident_id == tickets.c.incident_id)
    .where(incidents.c.incident_key == bindparam("problem"), ~tickets.c.is_rollup)
    .order_by(tickets.c.opened_at.desc())
    .limit(1)
)


def review(store: Store, open_desk: OpenDesk, now: datetime, *, only_urgent: bool = False) -> bool:
    """Does one round of what is due. Returns whether there was any."""
    due_by = {"time": now - URGENCY if only_urgent else now}
    with store.read() as connection:
        if not connection.scalar(_ANY_DUE, due_by):
            return False
    with store.write() as connection:
        desk = open_desk(connection, now)
        for due, visit in (
            (_DUE_INCIDENTS, desk.review_incident),
            (_DUE_TICKETS, desk.review_ticket),
        ):
            for name in connection.scalars(due, due_by).all():
                visit(name)
    return True


@dataclass(frozen=True)
class Desk:
    connection: Connection
    policy: Policy
    silences: Sequence[Silence]
    dashboard_url: str
    now: datetime

    @classmethod
    def at(cls, dashboard_url: str, connection: Connection, now: datetime) -> "Desk":
        policy = current_policy(connection).policy
        return cls(connection, policy, load_silences(connection, now), dashboard_url, now)

    def review_incident(self, incident_id: str) -> None:
        incident = get_row(self.connection, incidents, incident_id)
        if incident.quiet_until <= self.now:
            this = incidents.c.incident_id == incident_id
            close_incidents(self.connection, this, incident.quiet_until)
            incident = get_row(self.connection, incidents, incident_id)
        if incident.escalation and not incident.escalation_logged:
            log_escalation(
                escalation_of(incident) or {}, incidentId=incident_id, service=incident.service
            )

        moved = place(self.connection, incident, self.policy, self.silences, self.now)
        changes = self._move(incident, moved) if moved else {}
        covered_until = changes.get("covered_until", incident.covered_until)
        deadlines = [at for at in (covered_until, incident.quiet_until) if at and at > self.now]
        changes["review_at"] = None if incident.closed_at else min(deadlines)
        rest = REST_WITH_A_TICKET if changes.get("placement", incident.placement) == "own" else REST
        changes["rests_until"] = self.now + min(rest, self.policy.tickets.update_every)
        changes["escalation_logged"] = bool(incident.escalation)
        change_row(self.connection, incidents, incident_id, **changes)
        # A ticket that has yet to be opened goes ahead of those that only have news.
        since = incident.opened_at - URGENCY if changes.get("ticket_due_at") else self.now
        for key in {incident.ticket_key, changes.get("ticket_key")} - {None}:
            change_row(self.connection, tickets, key, review_at=since)

    def _move(self, incident: Row[Any], moved: Place) -> dict[str, Any]:
        key = moved.ticket_key
        if moved.kind in ("own", "rolled_up") and not key:
            key = self._add_ticket(incident, is_rollup=moved.kind == "rolled_up")
        changes = {"placement": moved.kind, "ticket_key": key, "covered_until": moved.covered_until}
        if key != incident.ticket_key:
            changes["placed_at"] = self.now
        if moved.kind in ("own", "rolled_up") and not incident.ticket_due_at:
            # Time under a silence, or on a dependency's ticket, is no delay of ours.
            changes["ticket_due_at"] = self.now if incident.placement else incident.opened_at
        return changes

    def _add_ticket(self, incident: Row[Any], *, is_rollup: bool) -> str:
        route = self.policy.route(incident.service, None if is_rollup else incident.class_id)
        previous = self.connection.scalar(
            _LAST_TICKET_OF_PROBLEM, {"problem": incident.incident_key}
        )
        key = new_key()
        ticket = {
            "key": key,
            "incident_id": incident.incident_id,
            "is_rollup": is_rollup,
            "service": incident.service,
            "tenant": incident.tenant,
            "tracker": route.owner.tracker,
            "previous_key": None if is_rollup else previous,
            "opened_at": self.now,
        }
        add_rows(self.connection, tickets, ticket)
        return key

    def review_ticket(self, key: str) -> None:
        row = get_row(self.connection, tickets, key)
        review_at = None if row.closed_at else self._tend(row)
        self._change(row, review_at=review_at)

    def _tend(self, row: Row[Any]) -> datetime | None:
        """Says what is due, and returns when to look again."""
        members = members_of(self.connection, row)
        if not members:  # a roll-up whose only incident moved to a ticket of its own
            self._change(row, closed_at=self.now)
            return None
        lead = members[0]
        if not row.told:
            self.say(row, "open", "opened", wakes_owner=True)
            return self.now if row.is_rollup or lead.closed_at else None
        is_over = (
            not has_open_members(self.connection, row)
            if row.is_rollup
            else lead.closed_at is not None
        )
        if is_over:
            return self._resolve(row, lead)
        if until := silenced_until(self.silences, row if row.is_rollup else lead, self.now):
            return until

        told = Told(Standing(**json.loads(row.told)), row.opened_at, row.told_at, row.reminded_at)
        last_failure = max(map(failing_at, members))
        word = next_word(
            told, standing_of(self.connection, row, lead), last_failure, self.policy.tickets
        )
        if not word or word.due_at > self.now:
            return word and word.due_at
        if word.reason in ("counts", "incidents") and has_undelivered(self.connection, row.key):
            return self.now + BACKLOG_RECHECK  # counts would only pile up before a dead tracker
        self.say(row, "update", word.reason, wakes_owner=word.wakes_owner)
        return None

    def _resolve(self, row: Row[Any], lead: Row[Any]) -> datetime | None:
        # An alert that has come back once keeps its ticket until it has stayed away.
        calm_at: datetime = lead.closed_at + ALERT_RELAPSE
        if lead.closed_by == "alertmanager" and lead.relapses and self.now < calm_at:
            return calm_at
        self.say(row, "resolve", "resolved", wakes_owner=True)
        close_ticket(self.connection, row.key, lead.closed_at, lead.closed_by, self.now)
        return None

    def say(
        self, row: Row[Any], action: str, reason: str, *, wakes_owner: bool, text: str | None = None
    ) -> None:
        members = members_of(self.connection, row)
        lead = members[0]
        standing = standing_of(self.connection, row, lead)
        previous = row.previous_key and find_row(self.connection, tickets, row.previous_key)
        previous_id = previous and (previous.ticket_id or previous.incident_id)
        ticket = compose(row, members, standing, self.policy, self.dashboard_url, previous_id)
        if action != "open":
            ticket = ticket.model_copy(update={"stack_trace": None})
        text = text or note_text(reason, ticket, lead)
        enqueue(
            self.connection,
            f"ticket.{action}",
            row.tracker,
            lane=row.key,
            body={"ticket": ticket, "reason": reason, "text": text},
            service=row.service,
            tenant=row.tenant,
            now=self.now,
        )
        reminder = {"reminded_at": self.now} if wakes_owner else {}
        self._change(row, told=json.dumps(vars(standing)), told_at=self.now, **reminder)
        if wakes_owner:
            self._wake_owner(ticket, reason, text)

    def _wake_owner(self, ticket: Ticket, reason: str, text: str) -> None:
        heading = "back again" if reason == "opened" and ticket.previous_ticket else reason
        notify(
            self.connection,
            self.policy.route(ticket.service, ticket.class_id).owner,
            ticket,
            f"{heading.capitalize()}: {ticket.summary}",
            f"{text}\n\n{ticket.description(trace=False)}",
            self.now,
        )

    def _change(self, row: Row[Any], **values: Any) -> None:
        change_row(self.connection, tickets, row.key, **values)
