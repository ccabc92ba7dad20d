"""The first half of a batch's way, which needs no state: conceal and describe."""

from dataclasses import dataclass, replace
from functools import lru_cache

import polars as pl

from faultsift.agent.concealing import conceal_batch
from faultsift.model.batch import Batch
from faultsift.sift.describe import describe
from faultsift.sift.incidents import incident_keys
from faultsift.sift.labels import Labeller
from faultsift.store.home import Home
from faultsift.store.policies import PolicyVersion, parse_policy, policy_of


@dataclass(frozen=True)
class Prepared:
    batch: Batch
    policy: PolicyVersion


def prepare(home: Home, batch: Batch) -> Prepared:
    """It may run while an earlier batch is committed."""
    current = policy_of(home)
    if not batch.is_concealed:
        batch = conceal_batch(home, batch, current)
    faults = batch.faults
    if faults.height:
        faults = describe(faults, _labeller(current.version, current.text)).with_columns(
            live=batch.live, policy_version=pl.lit(current.version, pl.Int32)
        )
        faults = faults.with_columns(incident_keys(faults, current.policy))
    return Prepared(replace(batch, faults=faults), current)


@lru_cache(maxsize=2)
def _labeller(version: int, text: str) -> Labeller:
    return Labeller(parse_policy(version, text).policy)
