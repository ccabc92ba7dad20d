"""What one service can fail with: its classes under today's policy, and how often each was seen."""

from dataclasses import dataclass

from faultsift.lake.selection import Selection
from faultsift.lake.views import connect, fetch
from faultsift.model.documents import did_you_mean
from faultsift.model.errors import NotFoundError
from faultsift.policy.classes import FaultClass
from faultsift.policy.schema import Policy
from faultsift.reports.policy_check import flaws, gaps
from faultsift.store.home import Home
from faultsift.store.policies import policy_of


@dataclass(frozen=True)
class ErrorTree:
    service: str
    policy: Policy
    policy_version: int
    classes: list[FaultClass]
    observed: dict[str | None, int]  # by class; None counts the unclassified


def error_tree(home: Home, service: str) -> ErrorTree:
    """It has the policy's classes that apply to the service, and the built-in ones seen there."""
    version, _, policy = policy_of(home)
    with connect(home, Selection(services=[service]), ["summary"]) as database:
        counts = fetch(
            database,
            "SELECT class_id, sum(faults)::BIGINT FROM summary GROUP BY ALL ORDER BY 2 DESC, 1",
        )
    observed: dict[str | None, int] = dict(counts.iter_rows())
    named = {name for entry in policy.classes for match in entry.match for name in match.service}
    if not observed and service not in (known := sorted({*policy.services, *named})):
        raise NotFoundError(
            f"The service {service!r} has no faults and is not in the policy. "
            f"{did_you_mean(service, known)}"
        )
    own = [
        entry.id
        for entry in policy.classes
        if any(not match.service or service in match.service for match in entry.match)
    ]
    names = dict.fromkeys([*own, *observed])
    classes = [policy.classes_by_id[name] for name in names if name in policy.classes_by_id]
    return ErrorTree(service, policy, version, classes, observed)


def incomplete(tree: ErrorTree) -> list[str]:
    """What `policy check --strict` would say of these classes, and what the service leaves out."""
    entry, classes = tree.policy.service(tree.service), tree.policy.classes
    missing = [
        f"The service has no `{key}`. Add it under `services`."
        for key in ("owner", "scope", "philosophy", "callers_expect")
        if not getattr(entry, key)
    ]
    shown = {each.id for each in tree.classes}
    missing += [
        flaw.problem
        for flaw in flaws(tree.policy, strict=False)
        if classes[int(flaw.location[1])].id in shown
    ]
    missing += [gap.problem for each in tree.classes for gap in gaps(each)]
    if unknown := tree.observed.get(None):
        missing.append(f"Unclassified faults: {unknown:,}. See `faultsift suggest`.")
    return missing
