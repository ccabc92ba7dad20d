"""Reads the files of one `ingest` call, and tells the person how it goes."""

import asyncio
import os
import sys
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

import polars as pl
from rich.console import Console
from rich.progress import Progress, TextColumn

from faultsift.agent.embedded import Agent
from faultsift.agent.ingestion import feed
from faultsift.commands.output import plain
from faultsift.commands.process import on_stop_signal, start_logging
from faultsift.commands.tuning import favour_commits
from faultsift.intake.chunks import follow_chunks, read_chunks
from faultsift.intake.files import read_file
from faultsift.intake.options import ReadOptions
from faultsift.model.errors import FaultsiftError, UnavailableError
from faultsift.store.home import Home
from faultsift.store.positions import BACKFILLS

SHOWN_REJECTS = 10
STANDARD_INPUT = Path("-")


def _progress_bars() -> Progress:
    console = Console(stderr=True)
    name = TextColumn("{task.description}", markup=False)
    columns = name, *Progress.get_default_columns()[1:]
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


@dataclass
class Job:
    home: Home
    options: ReadOptions
    live: bool
    counts: Counter[str] = field(default_factory=Counter)
    failed: bool = False
    _stop: Event = field(default_factory=Event)
    _bars: Progress = field(default_factory=_progress_bars)

    async def run(self, paths: Sequence[Path], *, follow: bool) -> None:
        favour_commits()
        on_stop_signal(self._stop.set)
        # A followed file keeps a thread waiting.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(len(paths) + 16))
        try:
            async with AsyncExitStack() as stack:
                if self.live:
                    await stack.enter_async_context(self._delivering())
                agent = await stack.enter_async_context(
                    Agent(self.home, partition=self._partition()).running()
                )
                stack.enter_context(self._bars)
                await (self._follow_all if follow else self._read_all)(agent, paths)
        except UnavailableError as error:
            self._fail(f"{error} The same command goes on where this one stopped.")
        finally:
            self._stop.set()

    def _partition(self) -> int:
        """Beside Kafka's workers, files have a partition of their own."""
        if not self.home.places.store:
            return 0
        from faultsift.agent.settings import load_settings

        if not load_settings(self.home).kafka:
            return 0
        if self.live:
            raise FaultsiftError(
                "With Kafka, only workers sift live faults. Post them to one, or leave out --live."
            )
        return BACKFILLS

    def _delivering(self) -> AbstractAsyncContextManager[object]:
        """Where no `run` is up, this process sends the tickets. A backfill skips the import."""
        from faultsift.agent.duty import on_duty
        from faultsift.agent.settings import load_settings

        start_logging(self.home)
        return on_duty(self.home, load_settings(self.home))

    async def _read_all(self, agent: Agent, paths: Sequence[Path]) -> None:
        for path in paths:
            if problem := await self._read(agent, path, follow=False):
                self._fail(problem)
            if self._stop.is_set():
                self._fail("Stopped. The same command goes on from here.")
                return

    async def _follow_all(self, agent: Agent, paths: Sequence[Path]) -> None:
        await asyncio.gather(*(self._follow(agent, path) for path in paths))

    async def _follow(self, agent: Agent, path: Path) -> None:
        """Reads one file after another under this name. What is wrong now may pass as it grows."""
        told = None
        while not self._stop.is_set():
            if problem := await self._read(agent, path, follow=True):
                if problem != told:
                    print(plain(f"{problem} Still watching it."), file=sys.stderr)
                await asyncio.sleep(1)
            told = problem
        self.failed |= told is not None

    async def _read(self, agent: Agent, path: Path, *, follow: bool) -> str | None:
        """Returns what is wrong with the file as a whole, if anything."""
        bar = self._bars.add_task(plain(path.name), total=None)
        try:
            with os.fdopen(0, "rb") if path == STANDARD_INPUT else path.open("rb") as file:
                size = os.fstat(file.fileno()).st_size if file.seekable() and not follow else 0
                chunks = (
                    follow_chunks(file, path, self._stop)
                    if follow
                    else read_chunks(file, self._stop)
                )
                batches = read_file(
                    chunks, str(path), self.options, self.home.store, live=self.live
                )
                async for batch, counts in feed(agent, batches):
                    self._show_rejects(path, batch.rejects)
                    self.counts += counts
                    if size:
                        self._bars.update(
                            bar, total=size, completed=os.lseek(file.fileno(), 0, os.SEEK_CUR)
                        )
                        if self._stop.is_set():
                            break
        except UnavailableError:
            raise
        except FaultsiftError as error:
            return f"{path}: {error}"
        except OSError as error:
            return f"{path}: {error.strerror}."
        finally:
            self._bars.remove_task(bar)
        return None

    def _show_rejects(self, path: Path, rejects: pl.DataFrame) -> None:
        shown = rejects.head(max(SHOWN_REJECTS - self.counts["rejected"], 0))
        for line, reason in shown.select("line", "reason").iter_rows():
            print(plain(f"{path}:{line}: {reason}"), file=sys.stderr)

    def _fail(self, message: str) -> None:
        print(plain(message), file=sys.stderr)
        self.failed = True
