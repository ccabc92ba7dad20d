"""ServiceNow incidents, through the Table API. The key is their `correlation_id`."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any, ClassVar, Literal

import httpx
from pydantic import Field, SecretStr

from faultsift.model.documents import Duration
from faultsift.outbox.calls import send
from faultsift.tickets.ticket import Note, Ticket
from faultsift.tickets.trackers.base import Closure, Reference
from faultsift.tickets.trackers.hosted import ADD_FIELD, Hosted, refusal, unknown
from faultsift.tickets.trackers.text import cut, defuse, with_description

RESOLVED, CLOSED, CANCELLED = "6", "7", "8"
# A priority cannot be written: it follows from impact and urgency.
IMPACT_AND_URGENCY = {
    "1": ("1", "1"),
    "2": ("2", "1"),
    "3": ("2", "2"),
    "4": ("3", "2"),
    "5": ("3", "3"),
}
PRIORITIES = {"critical": "1", "error": "3", "warning": "4"}

_COLUMNS = "sys_id,number,state,impact,urgency,resolved_at,closed_at,sys_updated_on"
_MARKUP = re.compile(r"\[(?=/?code\])|javascript(?=:)", re.IGNORECASE)


class ServiceNow(Hosted):
    type: Literal["servicenow"]
    hints: ClassVar[Mapping[int, str]] = {
        401: "They are `username` and `password`.",
        403: f"It needs the role `itil`. A data policy refuses in the same way. {ADD_FIELD}",
    }

    username: str
    password: SecretStr
    close_code: str = "Solution provided"
    resolve_fields: dict[str, Any] = Field(default_factory=dict)
    search_lag: Duration = timedelta(seconds=90)  # a Table API call is cancelled after 60 s

    async def open(self, client: httpx.AsyncClient, ticket: Ticket) -> Reference:
        values = {
            **self.fields,
            **_levels(ticket.priority or PRIORITIES[ticket.severity]),
            "short_description": _plain(ticket.summary, 160),
            "description": _plain(ticket.description(), 4000),
            "correlation_id": ticket.key,
            "correlation_display": "Faultsift",
        }
        if ticket.group:
            values["assignment_group"] = await self._group_id(client, ticket.group)
        return self._reference(await self._call(client, "POST", "incident", json=values))

    async def find(self, client: httpx.AsyncClient, key: str) -> Reference | None:
        incident = await self._lookup(client, "incident", "correlation_id", key)
        return self._reference(incident) if incident else None

    async def update(
        self, client: httpx.AsyncClient, reference: Reference, ticket: Ticket, note: Note
    ) -> None:
        incident = await self._incident(client, reference)
        if not incident or incident["state"] in (CLOSED, CANCELLED):  # these are read-only
            return
        values = {"work_notes": _plain(with_description(ticket, note), 4000)}
        if note.reason == "severity":
            for name, level in _levels(PRIORITIES[ticket.severity]).items():
                values[name] = min(level, incident[name] or level)
        await self._call(client, "PATCH", f"incident/{reference.handle}", json=values)

    async def resolve(
        self, client: httpx.AsyncClient, reference: Reference, ticket: Ticket, note: Note
    ) -> None:
        if await self.read_state(client, reference):
            return
        values = {
            "state": RESOLVED,
            "close_code": self.close_code,
            "close_notes": _plain(with_description(ticket, note), 4000),
            **self.resolve_fields,
        }
        await self._call(client, "PATCH", f"incident/{reference.handle}", json=values)
        if not await self.read_state(client, reference):
            raise refusal(
                f"ServiceNow left {reference.id} open. Let the account write `state`, "
                "and check `close_code` and `resolve_fields`."
            )

    async def read_state(self, client: httpx.AsyncClient, reference: Reference) -> Closure | None:
        incident = await self._incident(client, reference)
        if not incident:
            return Closure()
        if incident["state"] not in (RESOLVED, CLOSED, CANCELLED):
            return None
        time = incident["resolved_at"] or incident["closed_at"] or incident["sys_updated_on"]
        return Closure(time=datetime.fromisoformat(time).replace(tzinfo=UTC))

    async def _group_id(self, client: httpx.AsyncClient, group: str) -> str:
        if re.fullmatch("[0-9a-f]{32}", group):
            return group
        if found := await self._lookup(client, "sys_user_group", "name", group):
            return str(found["sys_id"])
        raise refusal(f"ServiceNow shows no group {group!r}. Give its name or sys_id as `group`.")

    async def _incident(self, client: httpx.AsyncClient, reference: Reference) -> Any:
        """By a query, since a 404 could also come from a wrong address."""
        return await self._lookup(client, "incident", "sys_id", str(reference.handle))

    async def _lookup(self, client: httpx.AsyncClient, table: str, column: str, value: str) -> Any:
        query = {
            "sysparm_query": f"{column}={defuse(_MARKUP, value).replace('^', '^^')}",
            "sysparm_fields": f"{_COLUMNS},{column}",
            "sysparm_limit": 10,
        }
        rows = await self._call(client, "GET", table, params=query)
        # A condition that the instance rejects is dropped, and then every row matches.
        return next((row for row in rows if row.get(column, "").lower() == value.lower()), None)

    async def _call(self, client: httpx.AsyncClient, method: str, path: str, **options: Any) -> Any:
        response = await send(
            client,
            method,
            self._address(f"api/now/table/{path}"),
            auth=(self.username, self.password.get_secret_value()),
            headers={"Accept": "application/json"},
            **options,
        )
        return self._read(response)["result"]

    def _reference(self, incident: Mapping[str, str]) -> Reference:
        url = self._address(f"incident.do?sys_id={incident['sys_id']}")
        return Reference(id=incident["number"], url=url, handle=incident["sys_id"])


def _levels(priority: str) -> dict[str, str]:
    """Takes `2`, `P2` or `2 - High`."""
    number = priority.upper().removeprefix("P").partition("-")[0].strip()
    if number not in IMPACT_AND_URGENCY:
        raise unknown("priority", priority, IMPACT_AND_URGENCY)
    impact, urgency = IMPACT_AND_URGENCY[number]
    return {"impact": impact, "urgency": urgency}


def _plain(text: str, limit: int) -> str:
    """The first cut drops control characters, which could hide markup."""
    return cut(defuse(_MARKUP, cut(text, limit)), limit)
