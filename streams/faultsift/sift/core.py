"""The stateful half of sifting, in one place."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from faultsift.model.incidents import Storm
from faultsift.policy.schema import Policy
from faultsift.sift.decide import decide
from faultsift.sift.incidents import assign_incidents
from faultsift.sift.storms import find_storms
from faultsift.sift.tally import describe_opened, tally
from faultsift.sift.windows import Windows, advance


@dataclass(frozen=True)
class State:
    """What came before a batch. Live faults and backfills each have their own."""

    windows: Windows
    storms: Sequence[Storm]  # at least those whose time overlaps the batch's
    incidents: pl.DataFrame  # the TALLY of at least those that the batch could join


@dataclass(frozen=True)
class Sifted:
    faults: pl.DataFrame
    windows: Windows
    storms: Sequence[Storm]  # those that began or grew
    opened: pl.DataFrame
    tallies: pl.DataFrame
    tallies_before: pl.DataFrame


def sift(faults: pl.DataFrame, state: State, policy: Policy) -> Sifted:
    """Judges described, numbered and keyed faults, in their order.

    The outcome does not depend on where the stream is cut into batches.
    """
    judged, windows = advance(state.windows, faults, policy)
    faults = faults.with_columns(judged)
    storm_ids, storms = find_storms(faults, state.storms, policy)
    faults = faults.with_columns(storm_ids)
    faults = faults.with_columns(decide(faults, policy))
    incident_ids, closures = assign_incidents(faults, state.incidents)
    faults = faults.with_columns(incident_ids)
    return Sifted(
        faults,
        windows,
        storms,
        opened=describe_opened(faults, state.incidents),
        tallies=tally(faults, state.incidents, closures),
        tallies_before=state.incidents,
    )
