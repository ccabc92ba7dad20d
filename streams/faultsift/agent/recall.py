"""The writer's memory of recent faults. The lake is its only durable copy."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from sqlalchemy import Connection, func, select

from faultsift.model.clock import EPOCH
from faultsift.policy.schema import Policy
from faultsift.sift.redelivery import HAS_OWN_ID, REDELIVERY_INPUTS, Deliveries, drop_redelivered
from faultsift.sift.windows import WINDOW_INPUTS, Windows, advance, generation_length
from faultsift.store.lake import Lake
from faultsift.store.positions import HOUR_SECONDS, Position
from faultsift.store.tables import lake_files

State = TypeVar("State")


@dataclass(frozen=True)
class AsOf(Generic[State]):
    """State that has seen every fault before `next_sequence`."""

    state: State
    next_sequence: int = 0


def recall_windows(
    lake: Lake,
    connection: Connection,
    position: Position,
    known: AsOf[Windows],
    live: bool,
    policy: Policy,
) -> Windows:
    """Brings windows up to date by replaying what was stored since, by whichever process."""
    if known.next_sequence == position.next_sequence:
        return known.state
    unseen = (
        (lake_files.c.last_sequence >= known.next_sequence)
        & (lake_files.c.live == live)
        & (lake_files.c.partition == position.partition)
    )
    newest = connection.scalar(select(func.max(lake_files.c.last_received_at)).where(unseen))
    windows = known.state
    if newest:
        length = generation_length(policy)
        remembered = lake_files.c.last_received_at >= newest - (newest - EPOCH) % length - length
        for faults in lake.in_order(connection, unseen, remembered, start=known.next_sequence):
            if (stored := faults.select(WINDOW_INPUTS).collect()).height:
                _, windows = advance(windows, stored, policy)
    return windows


def recall_deliveries(
    lake: Lake, connection: Connection, position: Position, known: AsOf[Deliveries], hour: int
) -> Deliveries:
    deliveries = known.state
    if known.next_sequence == position.next_sequence:
        return deliveries
    for past in range(max(hour - 1, deliveries.hour), hour + 1):
        running = lake_files.c.running_seconds
        in_hour = (
            (lake_files.c.partition == position.partition)
            & (running >= past * HOUR_SECONDS)
            & (running < (past + 1) * HOUR_SECONDS)
        )
        for faults in lake.in_order(connection, in_hour, start=known.next_sequence):
            identified = faults.filter(HAS_OWN_ID).select(REDELIVERY_INPUTS).collect()
            _, deliveries = drop_redelivered(deliveries, identified, past)
    return deliveries
