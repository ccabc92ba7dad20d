"""The part of the settings that says where a home's data is. Every command reads it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import Field, SecretStr, field_validator

from faultsift.model.documents import Document, Mistake, Section, decode_document, load_document


class S3(Section):
    """Without keys, they are found as the AWS tools find them."""

    url: Annotated[str, Field(pattern=r"^s3://[^/]+")]
    endpoint: str | None = None
    region: str | None = None
    access_key: str | None = None
    secret_key: SecretStr | None = None


class Places(Document):
    store: SecretStr | None = None  # a PostgreSQL address
    lake: S3 | None = None
    secret_key: Annotated[SecretStr, Field(min_length=32)] | None = None

    @field_validator("lake", mode="before")
    @classmethod
    def _from_bare_url(cls, value: object) -> object:
        return {"url": value} if isinstance(value, str) else value

    def mistakes(self) -> Iterator[Mistake]:
        if self.store and not self.store.get_secret_value().startswith(
            ("postgresql://", "postgres://")
        ):
            yield Mistake(("store",), "write it like postgresql://user:${PASSWORD}@host/faultsift.")
        if self.store and not self.secret_key:
            problem = (
                "hosts that share a store must share its key. Add `secret_key: ${FAULTSIFT_KEY}`."
            )
            yield Mistake(("store",), problem)


Model = TypeVar("Model", bound=Document)


def read_settings(
    model: type[Model], home: Path, *, only_its_keys: bool = False, with_secrets: bool = True
) -> Model:
    """With `only_its_keys`, a command does not need the secrets of parts that it never uses."""
    path = home / "settings.yaml"
    text = decode_document(path.read_bytes(), str(path)) if path.exists() else ""
    return load_document(
        model,
        text,
        str(path),
        expand=_with_environment if with_secrets else str,
        only_its_keys=only_its_keys,
    )


def _with_environment(value: str) -> str:
    """Secrets come in as `${NAME}`."""

    def look_up(reference: re.Match[str]) -> str:
        if reference[1] not in os.environ:
            raise ValueError(f"the environment variable {reference[1]} is not set. Set it.")
        return os.environ[reference[1]]

    return re.sub(r"\$\{(\w+)\}", look_up, value)
