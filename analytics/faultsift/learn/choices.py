"""What owners have said of suggestions: edits, merges and rejections."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from sqlalchemy import Connection, select

from faultsift.store.rows import upsert
from faultsift.store.tables import suggestion_choices


@dataclass(frozen=True)
class Choice:
    rejected: bool = False
    merged_into: str | None = None
    class_id: str | None = None
    cause: str | None = None
    pattern: str | None = None


def load_choices(connection: Connection) -> dict[str, Choice]:
    columns = suggestion_choices.c["suggestion_id", *Choice.__dataclass_fields__]
    return {name: Choice(*rest) for name, *rest in connection.execute(select(*columns))}


def change_choice(connection: Connection, suggestion_id: str, **changes: Any) -> None:
    changed = replace(load_choices(connection).get(suggestion_id, Choice()), **changes)
    upsert(connection, suggestion_choices, [{"suggestion_id": suggestion_id, **asdict(changed)}])
