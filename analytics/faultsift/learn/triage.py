"""What a taxonomy owner can do with suggestions."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from io import StringIO
from typing import Any

from pydantic import BaseModel, ValidationError
from ruamel.yaml import YAML
from sqlalchemy import func, select

from faultsift.lake.selection import EVERYTHING, Selection
from faultsift.lake.views import connect
from faultsift.learn.choices import Choice, change_choice, load_choices
from faultsift.learn.suggestion import Suggestion
from faultsift.model.actor import Actor
from faultsift.model.causes import Cause
from faultsift.model.documents import load_document
from faultsift.model.errors import FaultsiftError, NotFoundError
from faultsift.policy.schema import Policy
from faultsift.store import audit, tables
from faultsift.store.home import Home
from faultsift.store.policies import PolicyVersion, apply_policy, current_policy, policy_of
from faultsift.store.rows import upsert


class _Snapshot(BaseModel):
    policy_version: int
    choices: dict[str, Choice]
    faults: int
    made_at: datetime
    suggestions: list[Suggestion]


def suggestions(
    home: Home, now: datetime, selection: Selection = EVERYTHING, max_age: timedelta = timedelta()
) -> list[Suggestion]:
    """Those of the whole lake are kept, and serve until faults arrive and `max_age` passes."""
    with home.store.read() as connection:
        version, _, policy = current_policy(connection)
        choices = load_choices(connection)
        faults = int(connection.scalar(select(func.sum(tables.lake_files.c.faults))) or 0)
        stored = connection.scalar(select(tables.suggestions.c.snapshot))
    if stored and selection == EVERYTHING:
        with suppress(ValidationError):  # another release's
            kept = _Snapshot.model_validate_json(stored)
            is_fresh = kept.faults == faults or now - kept.made_at < max_age
            if is_fresh and (kept.policy_version, kept.choices) == (version, choices):
                return kept.suggestions

    from faultsift.learn.suggestions import suggest  # scikit-learn is slow to import

    with connect(home, selection, ["summary"]) as database:
        made = suggest(database, policy, choices)
    if selection == EVERYTHING:
        snapshot = _Snapshot(
            policy_version=version,
            choices=choices,
            faults=faults,
            made_at=now,
            suggestions=made,
        )
        with home.store.write() as connection:
            upsert(
                connection, tables.suggestions, [{"id": 1, "snapshot": snapshot.model_dump_json()}]
            )
    return made


def find(home: Home, suggestion_id: str, now: datetime) -> Suggestion:
    for suggestion in suggestions(home, now):
        if suggestion.id == suggestion_id:
            return suggestion
    with home.store.read() as connection:
        choice = load_choices(connection).get(suggestion_id, Choice())
    if choice.rejected or choice.merged_into:
        fate = "rejected" if choice.rejected else f"merged into {choice.merged_into}"
        raise NotFoundError(
            f"{suggestion_id} was {fate}. To undo that: faultsift suggest restore {suggestion_id}"
        )
    raise NotFoundError(f"There is no suggestion {suggestion_id!r}. See `faultsift suggest`.")


def rule_for(
    suggestion: Suggestion, policy: Policy, class_id: str | None, cause: Cause | None
) -> dict[str, Any]:
    """The suggestion's rule under the name and the cause that a person chose."""
    rule = suggestion.rule | {"id": class_id or suggestion.rule["id"]}
    if existing := policy.classes_by_id.get(rule["id"]):
        if cause in (None, existing.cause):
            return rule | {"cause": existing.cause.value}
        raise FaultsiftError(
            f"{existing.id} has the cause {existing.cause}. For another, give a new --class."
        )
    if not (chosen := cause or suggestion.cause):
        raise FaultsiftError(f"Its cause is not clear. Give one with --cause: {', '.join(Cause)}.")
    return rule | {"cause": str(chosen)}


def with_rule(current: PolicyVersion, rule: dict[str, Any]) -> str:
    """The policy's text with the rule added, or its class extended. Comments are kept."""
    yaml = YAML()
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.preserve_quotes, yaml.width = True, 10_000
    tree = yaml.load(current.text) or {}
    classes = tree["classes"] = tree.get("classes") or []
    if own := next((entry for entry in classes if str(entry["id"]) == rule["id"]), None):
        own["match"] = _as_list(own["match"]) + _as_list(rule["match"])
    elif (
        builtin := current.policy.classes_by_id.get(rule["id"])
    ) and builtin.transient is not None:
        classes.append(rule | {"transient": builtin.transient})
    else:
        classes.append(rule)
    text = StringIO()
    yaml.dump(tree, text)
    return text.getvalue()


def proposed_policy(current: PolicyVersion, rule: dict[str, Any]) -> Policy:
    return load_document(Policy, with_rule(current, rule), "the policy with this rule")


def accept(
    home: Home,
    actor: Actor,
    suggestion_id: str,
    rule: dict[str, Any],
    reason: str | None,
    now: datetime,
) -> int:
    """Returns the new policy version, which a running agent takes up with its next batch."""
    current = policy_of(home)
    why = f"accepted suggestion {suggestion_id} as {rule['id']}" + (f": {reason}" if reason else "")
    text = with_rule(current, rule)
    name = "the policy with this rule"
    return apply_policy(
        home.store, actor, text, name, why, now, base=current.version, origin="suggestion"
    )[0]


def reject(home: Home, actor: Actor, suggestion_id: str, reason: str | None, now: datetime) -> None:
    """It stays away as it grows. Its faults stay unclassified."""
    find(home, suggestion_id, now)
    _choose(home, actor, "suggestion.reject", {suggestion_id: {"rejected": True}}, reason, now)


def restore(home: Home, actor: Actor, suggestion_id: str, now: datetime) -> None:
    """Undoes a rejection, a merge and any edit."""
    with home.store.read() as connection:
        if suggestion_id not in load_choices(connection):
            raise NotFoundError(f"{suggestion_id!r} was not rejected, merged or edited.")
    _choose(home, actor, "suggestion.restore", {suggestion_id: vars(Choice())}, None, now)


def merge(home: Home, actor: Actor, into: str, others: list[str], now: datetime) -> None:
    for name in into, *others:
        find(home, name, now)
    with home.store.read() as connection:
        followers = [
            name
            for name, choice in load_choices(connection).items()
            if choice.merged_into in others
        ]
    changes = {name: {"merged_into": into} for name in (*others, *followers) if name != into}
    _choose(home, actor, "suggestion.merge", changes, f"into {into}", now)


def edit(
    home: Home,
    actor: Actor,
    suggestion_id: str,
    class_id: str | None,
    cause: Cause | None,
    pattern: str | None,
    now: datetime,
) -> None:
    suggestion = find(home, suggestion_id, now)
    if pattern:
        proposed_policy(policy_of(home), suggestion.rule | {"match": {"template": pattern}})
    given = {"class_id": class_id, "cause": cause and cause.value, "pattern": pattern}
    changes = {name: value for name, value in given.items() if value}
    _choose(
        home, actor, "suggestion.edit", {suggestion_id: changes}, ", ".join(changes.values()), now
    )


def _choose(
    home: Home,
    actor: Actor,
    action: str,
    changes: Mapping[str, Mapping[str, Any]],
    reason: str | None,
    now: datetime,
) -> None:
    actor.must("edit_policy")
    with home.store.write() as connection:
        for name, change in changes.items():
            change_choice(connection, name, **change)
            audit.record(connection, actor, action, f"suggestion {name}", reason, now)


def _as_list(match: Any) -> list[Any]:
    return list(match) if isinstance(match, list) else [match]
