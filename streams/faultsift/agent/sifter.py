"""The second half of a batch's way: judge it against what came before, and store it."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

import polars as pl

from faultsift.agent.preparing import Prepared
from faultsift.agent.recall import Recall
from faultsift.model.batch import Batch, Receipt
from faultsift.model.clock import utc_now
from faultsift.model.fault import MADE_UP_ID_PREFIX
from faultsift.sift.core import State, sift
from faultsift.sift.redelivery import drop_redelivered
from faultsift.store.alerts import part_alert_news
from faultsift.store.commit import Commit, StaleError, store_batch
from faultsift.store.home import Home
from faultsift.store.incidents import joinable_incidents, joinable_storms
from faultsift.store.policies import PolicyVersion
from faultsift.store.positions import Claim, FencedError, Position, claim, claimed_position


class Sifter:
    """One partition's writer."""

    def __init__(
        self, home: Home, clock: Callable[[], datetime] = utc_now, partition: int = 0
    ) -> None:
        self._home = home
        self._clock = clock
        self._started_at = clock()
        self._claim = Claim(partition, epoch=-1)  # fenced, until it has claimed
        self._has_left_files = False
        self._recall = Recall(home.lake)

    def claim(self) -> Position:
        """Fences the partition's earlier writers, and clears up after them."""
        self._claim = claim(self._home.store, self._claim.partition)
        self._home.lake.recover(self._home.store, self._claim)
        with self._home.store.read() as connection:
            return claimed_position(connection, self._claim)

    def commit(self, prepared: Prepared) -> Receipt:
        """Returns once the batch is durable, or raises `UnavailableError`."""
        while True:
            with suppress(StaleError):
                return self._sift_and_store(prepared.batch, prepared.policy)

    def commit_in_turn(self, prepared: Prepared) -> Receipt:
        """For processes that share a partition: each takes it back when its turn comes."""
        with self._home.writing_turn():
            with suppress(FencedError):
                return self.commit(prepared)
            self.claim()
            return self.commit(prepared)

    def _sift_and_store(self, batch: Batch, current: PolicyVersion) -> Receipt:
        sifted = None
        with self._home.store.read() as connection:
            before = claimed_position(connection, self._claim)
            after = self._run_clock(before)
            faults, news = part_alert_news(connection, batch.faults)
            known = self._recall.deliveries(connection, before, after.hour)
            faults, deliveries = drop_redelivered(known, faults, after.hour)
            forgotten = deliveries.dropped_early - known.dropped_early
            if faults.height:
                faults = _number(faults, before)
                state = State(
                    self._recall.windows(connection, before, batch.live, current),
                    joinable_storms(connection, faults),
                    joinable_incidents(connection, faults),
                )
                sifted = sift(faults, state, current.policy)
                forgotten += sifted.windows.dropped_early - state.windows.dropped_early

        after = replace(
            after,
            next_sequence=before.next_sequence + faults.height,
            offsets=batch.offsets or before.offsets,
        )
        commit = Commit(before, after, sifted, news, batch.rejects, batch.progress)
        self._store(commit)

        # Only now may memory move on: a batch that failed must not count as seen.
        self._recall.keep_deliveries(deliveries, after)
        if sifted:
            self._recall.keep_windows(sifted.windows, after, batch.live, current)
        return _receipt(batch, commit, forgotten)

    def _store(self, commit: Commit) -> None:
        if self._has_left_files:
            self._home.lake.recover(self._home.store, self._claim)
        self._has_left_files = True
        store_batch(self._home, commit)
        self._has_left_files = False

    def _run_clock(self, position: Position) -> Position:
        """Time counts as running only while a writer is up, so an outage forgets no delivery."""
        now = self._clock()
        ran = (now - max(position.committed_at, self._started_at)).total_seconds()
        return replace(
            position, running_seconds=position.running_seconds + max(ran, 0), committed_at=now
        )


def _number(faults: pl.DataFrame, position: Position) -> pl.DataFrame:
    sequence = pl.int_range(pl.len(), dtype=pl.Int64) + position.next_sequence
    return faults.with_columns(
        pl.col("event_id").fill_null(MADE_UP_ID_PREFIX + sequence.cast(pl.String)),
        partition=pl.lit(position.partition, pl.Int32),
        sequence=sequence,
    )


def _receipt(batch: Batch, commit: Commit, forgotten: Counter[str]) -> Receipt:
    first, resolved = commit.before.next_sequence, len(commit.alert_news.resolved)
    stored = commit.after.next_sequence - first
    receipt = Receipt({f"forgotten_{table}": count for table, count in forgotten.items()})
    receipt.update(
        rejected=batch.rejects.height,
        resolved_alerts=resolved,
        redelivered=batch.faults.height - stored - resolved,
    )
    if sifted := commit.sifted:
        duplicates = int((sifted.faults["verdict"] == "duplicate").sum())
        receipt.update(
            new=stored - duplicates,
            duplicate=duplicates,
            unclassified=sifted.faults["class_id"].null_count(),
            storms=sum(storm.sequence >= first for storm in sifted.storms),
            incidents=sifted.opened.height,
        )
    return +receipt
