"""Makes a batch safe to write or to send on: masked, and with its payloads encrypted."""

from dataclasses import replace

import polars as pl

from faultsift.model.batch import Batch
from faultsift.sift.describe import conceal, stable_hashes
from faultsift.store.dead_letters import seal_payloads
from faultsift.store.home import Home
from faultsift.store.policies import PolicyVersion, masker_of

MAX_REJECT_CHARACTERS = {"reason": 500, "record": 2_000}


def conceal_batch(home: Home, batch: Batch, current: PolicyVersion) -> Batch:
    masker, faults, rejects = masker_of(home, current), batch.faults, batch.rejects
    if faults.height:
        faults = seal_payloads(conceal(faults, masker), home.keys)
    if rejects.height:
        rejects = rejects.with_columns(
            masker.texts(rejects[name]).str.head(limit)
            for name, limit in MAX_REJECT_CHARACTERS.items()
        )
        # A file that is read again lists its rejects once. Each request lists its own.
        identity = rejects.drop("received_at") if batch.is_rereadable else rejects
        rejects = rejects.with_columns(digest=stable_hashes(identity.cast(pl.String)))
    return replace(batch, faults=faults, rejects=rejects, is_concealed=True)
