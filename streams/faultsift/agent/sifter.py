"""A batch's way from intake to the commit. The Faust agent only calls this."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache

import polars as pl

from faultsift.agent.concealing import conceal_batch
from faultsift.agent.recall import AsOf, recall_deliveries, recall_windows
from faultsift.model.batch import Batch, Receipt
from faultsift.model.clock import utc_now
from faultsift.model.fault import MADE_UP_ID_PREFIX
from faultsift.sift.core import Sifted, State, sift
from faultsift.sift.describe import describe
from faultsift.sift.incidents import incident_keys
from faultsift.sift.labels import Labeller
from faultsift.sift.redelivery import Deliveries, drop_redelivered
from faultsift.sift.windows import Windows
from faultsift.store.alerts import part_alert_news
from faultsift.store.commit import Commit, StaleError, store_batch
from faultsift.store.home import Home
from faultsift.store.incidents import joinable_incidents, joinable_storms
from faultsift.store.policies import PolicyVersion, parse_policy, policy_of
from faultsift.store.positions import (
    Claim,
    FencedError,
    Position,
    claim,
    claimed_position,
    hour_of_running,
)


@dataclass(frozen=True)
class Prepared:
    """A batch that is masked and described, and needs no more work outside the writing turn."""

    batch: Batch
    policy: PolicyVersion


class Sifter:
    """One partition's writer. `prepare` and `commit` may run on two threads at once."""

    def __init__(
        self, home: Home, clock: Callable[[], datetime] = utc_now, partition: int = 0
    ) -> None:
        self._home = home
        self._clock = clock
        self._started_at = clock()
        self._claim = Claim(partition, epoch=-1)
        self._has_left_files = False
        self._deliveries = AsOf(Deliveries())
        self._windows: dict[bool, tuple[int, AsOf[Windows]]] = {}  # by `live`, with policy version

    def prepare(self, batch: Batch) -> Prepared:
        current = policy_of(self._home)
        if not batch.is_concealed:
            batch = conceal_batch(self._home, batch, current)
        faults = batch.faults
        if faults.height:
            faults = describe(faults, _labeller(current.version, current.text)).with_columns(
                live=batch.live, policy_version=pl.lit(current.version, pl.Int32)
            )
            faults = faults.with_columns(incident_keys(faults, current.policy))
        return Prepared(replace(batch, faults=faults), current)

    def claim(self) -> Position:
        """Fences the partition's earlier writers, and clears up after them."""
        self._claim = claim(self._home.store, self._claim.partition)
        self._home.lake.recover(self._home.store, self._claim)
        with self._home.store.read() as connection:
            return claimed_position(connection, self._claim)

    def commit(self, prepared: Prepared) -> Receipt:
        """Returns once the batch is durable, or raises `UnavailableError`."""
        if prepared.batch.offsets:  # when Kafka's partition has another writer, the batch is theirs
            return self._commit(prepared)
        with self._home.writing_turn():
            with suppress(FencedError):
                return self._commit(prepared)
            self.claim()
            return self._commit(prepared)

    def _commit(self, prepared: Prepared) -> Receipt:
        while True:
            with suppress(StaleError):
                return self._sift_and_store(prepared.batch, prepared.policy)

    def _sift_and_store(self, batch: Batch, current: PolicyVersion) -> Receipt:
        lake, sifted = self._home.lake, None
        if self._has_left_files:
            lake.recover(self._home.store, self._claim)
        with self._home.store.read() as connection:
            before = claimed_position(connection, self._claim)
            after = self._run_clock(before)
            hour = hour_of_running(after.running_seconds)
            recalled = recall_deliveries(lake, connection, before, self._deliveries, hour)
            faults, news = part_alert_news(connection, batch.faults)
            faults, deliveries = drop_redelivered(recalled, faults, hour)
            forgotten = Counter(
                deliveries=deliveries.contents.dropped_early - recalled.contents.dropped_early
            )
            if faults.height:
                faults = _number(faults, before)
                known = self._known_windows(batch.live, current.version)
                state = State(
                    recall_windows(lake, connection, before, known, batch.live, current.policy),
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
        self._has_left_files = True
        store_batch(self._home, Commit(before, after, sifted, news, batch.rejects, batch.progress))
        self._has_left_files = False

        # Only now may memory move on: a batch that failed must not count as seen.
        self._deliveries = AsOf(deliveries, after.next_sequence)
        if sifted:
            self._windows[batch.live] = current.version, AsOf(sifted.windows, after.next_sequence)
        receipt = _count(sifted) + Receipt(
            rejected=batch.rejects.height,
            resolved_alerts=len(news.resolved),
            redelivered=batch.faults.height - faults.height - len(news.resolved),
        )
        return receipt + Receipt({f"forgotten_{name}": count for name, count in forgotten.items()})

    def _known_windows(self, live: bool, policy_version: int) -> AsOf[Windows]:
        """Another policy may have other keys, so its windows are replayed afresh."""
        version, windows = self._windows.get(live, (None, AsOf(Windows())))
        return windows if version == policy_version else AsOf(Windows())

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


@lru_cache(maxsize=2)
def _labeller(version: int, text: str) -> Labeller:
    return Labeller(parse_policy(version, text).policy)


def _count(sifted: Sifted | None) -> Receipt:
    receipt = Receipt()
    if sifted:
        faults = sifted.faults
        duplicates, first = int((faults["verdict"] == "duplicate").sum()), faults["sequence"][0]
        receipt.update(
            new=faults.height - duplicates,
            duplicate=duplicates,
            unclassified=faults["class_id"].null_count(),
            storms=sum(storm.sequence >= first for storm in sifted.storms),
            incidents=sifted.opened.height,
        )
    return receipt
