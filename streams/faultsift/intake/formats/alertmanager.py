"""Alertmanager's notifications. An alert is known by its labels and its start."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, ValidationError
from xxhash import xxh3_64_hexdigest

from faultsift.intake.drafts import Drafts, to_json
from faultsift.intake.formats.base import Format
from faultsift.intake.formats.json_documents import after_last_object, numbered_items
from faultsift.intake.formats.json_values import load_json
from faultsift.intake.options import ReadOptions
from faultsift.intake.stream import Stream, to_text
from faultsift.intake.validate import LEVELS
from faultsift.model.fault import ALERT_ID_PREFIX

_SERVICE_LABELS = ("service", "app", "application", "app_kubernetes_io_name", "job", "namespace")
_SEVERITIES = {**LEVELS, "page": "critical", "none": "routine"}  # `none` marks a watchdog
_NOTIFICATION = re.compile(r'[\s\[]*\{(?=.*?"alerts"\s*:\s*\[)(?=.*?"startsAt")', re.DOTALL)
_OWN_KEYS = re.compile(r'"(?:receiver|groupKey|status|alerts|version)"')


class _Alert(BaseModel):
    status: str = "firing"
    labels: dict[str, str]
    annotations: dict[str, str] | None = None
    startsAt: str
    endsAt: str | None = None
    generatorURL: str | None = None


def _recognises(head: str, options: ReadOptions) -> bool:
    """The first object has a list of alerts, and is no fault that merely mentions one."""
    if '"alerts"' not in head or not _NOTIFICATION.match(head):
        return False
    try:
        first = load_json(next(numbered_items(head, 1))[1])
    except ValueError:  # longer than the head
        return bool(_OWN_KEYS.match(head.lstrip("[{ \t\r\n")))
    return isinstance(first.get("alerts"), list) and "message" not in first


def read_notifications(body: bytes) -> Drafts:
    drafts = Drafts()
    for line, text in numbered_items(to_text(body), 1):
        _add_notification(drafts, line, text, None)
    return drafts


def _read(stream: Stream, options: ReadOptions) -> Iterator[Drafts]:
    def parse(data: bytes, first_line: int) -> Drafts:
        drafts = Drafts()
        for line, text in numbered_items(to_text(data), first_line):
            _add_notification(drafts, line, text, options.service)
        return drafts

    for drafts in stream.parse(after_last_object, parse):
        yield from _cut_after_resolutions(drafts)


def _cut_after_resolutions(drafts: Drafts) -> Iterator[Drafts]:
    """Incidents resolve as a batch ends, so what a later notification fires needs another."""
    rows, start, resolved_on = drafts.rows, 0, None
    for index, row in enumerate(rows):
        if row["attributes"].startswith('{"alert_status":"resolved"'):
            resolved_on = row["line"]
        elif resolved_on not in (None, row["line"]):
            earlier = Drafts()
            earlier.rows, start, resolved_on = rows[start:index], index, None
            yield earlier
    drafts.rows = rows[start:]
    yield drafts


def _add_notification(drafts: Drafts, line: int, text: str, service: str | None) -> None:
    try:
        notification = load_json(text)
        alerts = notification.get("alerts") if isinstance(notification, dict) else None
        if not isinstance(alerts, list):
            raise ValueError("an Alertmanager notification has a list of `alerts`")
    except ValueError as error:
        drafts.reject(line, str(error), text)
        return
    for alert in alerts:
        try:
            drafts.add(line, to_json(alert), _as_fault(_Alert.model_validate(alert), service))
        except ValidationError:
            drafts.reject(line, "an alert needs `labels` of text, and `startsAt`", to_json(alert))


def _as_fault(alert: _Alert, service: str | None) -> dict[str, Any]:
    labels, notes = alert.labels, alert.annotations or {}
    identity = to_json([sorted(labels.items()), alert.startsAt]).encode(errors="replace")
    is_resolved = alert.status.lower() == "resolved"
    severity = _SEVERITIES.get(labels.get("severity", "").lower(), "error")
    named = (labels[name] for name in _SERVICE_LABELS if labels.get(name))
    described = (notes[name] for name in ("summary", "message", "description") if notes.get(name))
    return {
        "id": ALERT_ID_PREFIX + xxh3_64_hexdigest(identity),
        "time": alert.endsAt if is_resolved else alert.startsAt,
        "service": next(named, service or "alertmanager"),
        "tenant": labels.get("tenant"),
        "instance_id": labels.get("instance") or labels.get("pod"),
        "severity": "info" if severity == "routine" else severity,
        "error_code": labels.get("alertname"),
        "message": next(described, labels.get("alertname", "An alert with no name")),
        "alert_status": "resolved" if is_resolved else "firing",
        "annotations": notes,
        "generator_url": alert.generatorURL,
        "labels": labels,
    }


ALERTMANAGER = Format("alertmanager", _recognises, _read)
