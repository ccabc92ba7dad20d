"""Scores "retry everything N times" against the causes that the faults really had."""

from collections import Counter
from math import prod
from typing import Any, Literal

from faultsift.lake.selection import Selection
from faultsift.lake.views import connect, fetch
from faultsift.model.causes import REMEDIES, Cause
from faultsift.store.home import Home

Effect = Literal["helped", "worsened", "unchanged"]

_EFFECTS: dict[Cause, Effect] = {
    Cause.NETWORK: "helped",
    Cause.TIMEOUT: "helped",
    Cause.UPSTREAM_UNAVAILABLE: "helped",
    Cause.INVALID_INPUT: "worsened",
    Cause.RATE_LIMITED: "worsened",
    Cause.RESOURCE_EXHAUSTED: "worsened",
}

_CAUSES = "SELECT cause, sum(faults)::BIGINT FROM summary GROUP BY 1 ORDER BY 2 DESC, 1"

_WRAPPERS = """
SELECT exception_type, sum(faults)::BIGINT AS faults,
    coalesce(sum(faults) FILTER (cause IS NULL), 0)::BIGINT AS unclassified,
    list({'cause': cause, 'faults': faults} ORDER BY faults DESC, cause)
        FILTER (cause IS NOT NULL) AS causes
FROM (SELECT exception_type, cause, sum(faults)::BIGINT AS faults FROM summary GROUP BY ALL)
WHERE exception_type IS NOT NULL
GROUP BY 1 HAVING count(cause) > 1 ORDER BY 2 DESC, 1
"""

# A layer is a service: retries toward two of its dependencies add up, and do not multiply.
_STACKS = """
WITH retried AS NOT MATERIALIZED (
    FROM faults WHERE correlation_id != '' AND attempt > 1
), repeated AS (
    SELECT hash(correlation_id) FROM retried GROUP BY 1 HAVING count(*) > 1
), layers AS (
    SELECT tenant, correlation_id, service, max(attempt) AS attempts
    FROM retried WHERE hash(correlation_id) IN (FROM repeated) GROUP BY ALL
), requests AS (
    SELECT correlation_id,
        list({'service': service, 'attempts': attempts} ORDER BY service) AS layers
    FROM layers GROUP BY tenant, correlation_id
    HAVING count(*) > 1 AND ($service IS NULL OR bool_or(service = $service))
)
SELECT layers, count(*) AS requests, min(correlation_id) AS correlation_id
FROM requests GROUP BY 1 ORDER BY 2 DESC, 3, 1
"""


def audit_retries(home: Home, selection: Selection, attempts: int) -> dict[str, Any]:
    """`attempts` includes the first call."""
    with connect(home, selection, ["summary"]) as database:
        faults = dict(fetch(database, _CAUSES).iter_rows())
        wrappers = fetch(database, _WRAPPERS).to_dicts()
    unclassified = faults.pop(None, 0)
    causes = [_score(Cause(cause), count) for cause, count in faults.items()]
    totals = Counter[Effect]()
    for cause in causes:
        totals[cause["effect"]] += cause["faults"]
    return {
        "attempts": attempts,
        "faults": totals.total() + unclassified,
        "helped": totals["helped"],
        "worsened": totals["worsened"],
        "unchanged": totals["unchanged"],
        "unclassified": unclassified,
        "wasted_calls": (totals["worsened"] + totals["unchanged"]) * (attempts - 1),
        "calls_on_refusing": totals["worsened"] * attempts,
        "responses_needed": len({cause["response"] for cause in causes}),
        "causes": causes,
        "wrappers": wrappers,
    }


def _score(cause: Cause, faults: int) -> dict[str, Any]:
    effect = _EFFECTS.get(cause, "unchanged")
    response = "Retry." if effect == "helped" else REMEDIES[cause]
    return {"cause": cause, "faults": faults, "effect": effect, "response": response}


def stacked_retries(
    home: Home, selection: Selection, service: str | None = None
) -> list[dict[str, Any]]:
    """Name a service here, not in the selection: its stacked retries involve other services."""
    with connect(home, selection, ["faults"]) as database:
        found = fetch(database, _STACKS, service=service).to_dicts()
    stacks = [
        {"multiplier": prod(layer["attempts"] for layer in stack["layers"]), **stack}
        for stack in found
    ]
    return sorted(stacks, key=lambda stack: stack["multiplier"], reverse=True)
