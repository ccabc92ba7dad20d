"""The one structured log line of an escalation."""

import json
import logging
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from pydantic.alias_generators import to_camel

from faultsift.outbox.effects import Effect
from faultsift.outbox.retries import DeliveryError, Destination

FIELDS = (
    *("correlation_id", "dependency", "operation", "attempt", "max_attempts", "delay_ms"),
    *("timeout_ms", "elapsed_ms", "total_budget_ms", "status_code", "exception_type", "decision"),
    *("reason", "retry_after_seconds", "next_action"),
)

log = logging.getLogger(__name__)


def escalation(facts: Mapping[str, Any]) -> dict[str, Any]:
    """Every field, in camelCase, and null where it is not known."""
    return {to_camel(name): _tidy(facts.get(name)) for name in FIELDS}


def log_escalation(fields: Mapping[str, Any], **about: Any) -> None:
    log.warning("%s", json.dumps({"event": "escalation", **about, **fields}))


def log_parking(
    effect: Effect, rule: Destination, error: DeliveryError, why: str, now: datetime
) -> None:
    facts = {
        "correlation_id": effect.key,
        "dependency": effect.destination,
        "operation": effect.kind,
        "attempt": effect.attempts,
        "timeout_ms": rule.timeout.total_seconds() * 1000,
        "elapsed_ms": round((now - effect.budget_from).total_seconds() * 1000),
        "total_budget_ms": rule.budget.total_seconds() * 1000,
        "status_code": error.status_code,
        "decision": "escalate",
        "reason": why,
        "retry_after_seconds": error.retry_after and error.retry_after.total_seconds(),
        "next_action": f"Mend the cause, then run: faultsift outbox resend {effect.id}",
    }
    log_escalation(escalation(facts), service=effect.service)


def _tidy(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value
