"""Writes that survive a power cut, and a lock that ends with its process."""

import fcntl
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from faultsift.model.errors import UnavailableError


def write_synced(path: Path, content: bytes | memoryview, mode: int = 0o666) -> None:
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def replace_synced(path: Path, content: bytes | memoryview) -> None:
    """A reader finds the old file or the new one, and never a part."""
    draft = path.with_name(secrets.token_hex(8))
    write_synced(draft, content)
    draft.replace(path)


def drop_unused(folder: Path, seconds: float) -> None:
    """For a folder of files that can be made again, and are touched on each use."""
    for path in folder.iterdir():
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - seconds:
                path.unlink()


def sync_folder(path: Path) -> None:
    """Makes the names in a folder durable."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def locked(path: Path, wait_seconds: float, busy: str) -> Iterator[None]:
    """Holds an exclusive lock, or raises `UnavailableError(busy)` after the wait."""
    deadline = time.monotonic() + wait_seconds
    with path.open("a") as file:
        while True:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    raise UnavailableError(busy) from None
                time.sleep(0.002)
        yield
