"""BMC Remedy and Helix ITSM incidents. The key is their `Vendor Ticket Number`."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, ClassVar, Literal

import httpx
from pydantic import Field, PrivateAttr, SecretStr

from faultsift.model.documents import Duration
from faultsift.outbox.calls import send
from faultsift.outbox.retries import DeliveryError
from faultsift.tickets.ticket import Note, Ticket
from faultsift.tickets.trackers.base import Closure, Reference
from faultsift.tickets.trackers.hosted import ADD_FIELD, Hosted, refusal, unknown
from faultsift.tickets.trackers.text import cut, keyed_summary, with_description

URGENCIES = ("1-Critical", "2-High", "3-Medium", "4-Low")
LEVELS = {
    "critical": {"Impact": "2-Significant/Large", "Urgency": "1-Critical"},
    "error": {"Impact": "3-Moderate/Limited", "Urgency": "3-Medium"},
    "warning": {"Impact": "4-Minor/Localized", "Urgency": "4-Low"},
}
ENDED = ("Resolved", "Closed", "Cancelled")
# The error numbers for a server or database that is unreachable, busy or slow.
PASSING_ERRORS = {90, 91, 92, 93, 94, 550, 552, 590}

_ROUTE = ("Assigned Group", "Assigned Support Organization", "Assigned Support Company")
_TEXT_BYTES = 32_000


class Remedy(Hosted):
    type: Literal["remedy"]
    hints: ClassVar[Mapping[int, str]] = {
        400: ADD_FIELD,
        401: "They are `username` and `password`.",
    }

    username: str
    password: SecretStr
    first_name: str  # of the person who is each incident's customer
    last_name: str
    resolve_fields: dict[str, Any] = Field(default_factory=dict)
    search_lag: Duration = timedelta(minutes=3)  # a call may run on after its client has left

    _token: str | None = PrivateAttr(default=None)

    async def open(self, client: httpx.AsyncClient, ticket: Ticket) -> Reference:
        values = {
            "First_Name": self.first_name,
            "Last_Name": self.last_name,
            "Status": "Assigned",
            "Reported Source": "Direct Input",
            "Service_Type": "User Service Restoration",
            "z1D_Action": "CREATE",
            **LEVELS[ticket.severity],
            **self.fields,
            "Description": keyed_summary(ticket, 100),
            "Detailed_Decription": cut(ticket.description(), _TEXT_BYTES),  # BMC's own spelling
            "Vendor Ticket Number": ticket.key,
        }
        if ticket.group:
            names = [name.strip() for name in ticket.group.split(" > ")]
            values |= zip(_ROUTE, reversed(names), strict=False)
        if ticket.priority:
            values["Urgency"] = _urgency(ticket.priority)
        form = "HPD:IncidentInterface_Create?fields=values(Incident Number)"
        created = await self._call(client, "POST", form, json={"values": values})
        if not created:
            problem = "Remedy did not give the incident's number, so it will be searched for."
            raise DeliveryError(problem, transient=True, unsure=True)
        return Reference(id=created["values"]["Incident Number"])

    async def find(self, client: httpx.AsyncClient, key: str) -> Reference | None:
        incident = await self._lookup(client, "Vendor Ticket Number", key)
        return Reference(id=incident["Incident Number"]) if incident else None

    async def update(
        self, client: httpx.AsyncClient, reference: Reference, ticket: Ticket, note: Note
    ) -> None:
        incident = await self._lookup(client, "Incident Number", reference.id)
        if not incident or incident["Status"] in ("Closed", "Cancelled"):  # these are read-only
            return
        if note.reason == "severity":
            levels = LEVELS[ticket.severity].items()
            if raised := {name: level for name, level in levels if level < incident[name]}:
                await self._modify(client, incident, raised)
        entry = {
            "Incident Number": reference.id,
            "Description": cut(" ".join(note.text.split()), 100) or note.reason,
            "Detailed Description": cut(with_description(ticket, note), _TEXT_BYTES),
            "Work Log Type": "General Information",
            "View Access": "Internal",
            "Secure Work Log": "No",
        }
        await self._call(client, "POST", "HPD:WorkLog", json={"values": entry})

    async def resolve(
        self, client: httpx.AsyncClient, reference: Reference, ticket: Ticket, note: Note
    ) -> None:
        incident = await self._lookup(client, "Incident Number", reference.id)
        if not incident or incident["Status"] in ENDED:
            return
        values = {
            "Status": "Resolved",
            "Status_Reason": "No Further Action Required",
            "Resolution": cut(with_description(ticket, note), _TEXT_BYTES),
            # An incident needs an assignee to get past Assigned.
            "Assignee": incident.get("Assignee") or f"{self.first_name} {self.last_name}",
            **self.resolve_fields,
        }
        await self._modify(client, incident, values)
        if not await self.read_state(client, reference):
            raise refusal(
                f"Remedy left {reference.id} open. "
                "Put what the site needs to resolve an incident under `resolve_fields`."
            )

    async def read_state(self, client: httpx.AsyncClient, reference: Reference) -> Closure | None:
        incident = await self._lookup(client, "Incident Number", reference.id)
        if not incident:
            return Closure()
        if incident["Status"] not in ENDED:
            return None
        # A cancelled incident may keep the date of a resolution that was undone.
        resolved = incident["Status"] != "Cancelled" and incident.get("Last Resolved Date")
        time = resolved or incident.get("Last Modified Date")
        return Closure(time=datetime.fromisoformat(time) if time else None)

    async def _lookup(self, client: httpx.AsyncClient, field: str, value: str) -> Any:
        query = {"q": f"'{field}'=\"{value}\"", "limit": 10}
        found = await self._call(client, "GET", "HPD:IncidentInterface", params=query)
        incidents = (entry["values"] for entry in found["entries"])
        return next((incident for incident in incidents if incident.get(field) == value), None)

    async def _modify(
        self, client: httpx.AsyncClient, incident: Mapping[str, Any], values: Mapping[str, Any]
    ) -> None:
        entry = f"HPD:IncidentInterface/{incident['Request ID'].replace('|', '%7C')}"
        await self._call(client, "PUT", entry, json={"values": values})

    async def _call(self, client: httpx.AsyncClient, method: str, path: str, **options: Any) -> Any:
        async def send_with(token: str) -> httpx.Response:
            url = self._address(f"api/arsys/v1/entry/{path}")
            headers = {"Authorization": f"AR-JWT {token}"}
            return await send(client, method, url, headers=headers, **options)

        if self._token:
            response = await send_with(self._token)
            if response.status_code != 401:  # a token lasts an hour
                return self._read(response)
        self._token = await self._log_in(client)
        return self._read(await send_with(self._token))

    async def _log_in(self, client: httpx.AsyncClient) -> str:
        form = {"username": self.username, "password": self.password.get_secret_value()}
        response = await send(client, "POST", self._address("api/jwt/login"), data=form)
        token = self._check(response).text.strip()
        if not re.fullmatch(r"[\w.+/=-]+", token, re.ASCII):
            problem = "Remedy gave no token. Check that `url` is its REST API, not a sign-in page."
            raise DeliveryError(problem, transient=True)
        return token

    def _check(self, response: httpx.Response) -> httpx.Response:
        """Remedy may answer invalid data with a 500, which no retry would mend."""
        numbers = _error_numbers(response) if response.status_code == 500 else set()
        if numbers and not numbers & PASSING_ERRORS:
            fix = "Check `username` and `password`." if 623 in numbers else ADD_FIELD
            problem = f"Remedy refused it: {self._without_secrets(response)[:400]} {fix}"
            raise DeliveryError(problem, transient=False, unsure=True, status_code=500)
        return super()._check(response)


def _error_numbers(response: httpx.Response) -> set[int]:
    with suppress(ValueError, TypeError, KeyError):  # a proxy's page has none
        return {message["messageNumber"] for message in response.json()}
    return set()


def _urgency(priority: str) -> str:
    """Takes `2-High`, `2` or `High`."""
    for urgency in URGENCIES:
        if priority.lower() in (urgency.lower(), *urgency.lower().split("-")):
            return urgency
    raise unknown("priority", priority, URGENCIES)
