"""What must be done before a fault is written anywhere: date, mask and shorten it."""

from datetime import timedelta

import polars as pl

from faultsift.model.columns import with_attribute
from faultsift.sift.long_traces import shorten_trace
from faultsift.sift.mask import Masker

MAX_CLOCK_LEAD = timedelta(minutes=5)
MAX_TEXT_CHARACTERS = {"message": 32_000, "stack_trace": 128_000}


def conceal(arrivals: pl.DataFrame, masker: Masker) -> pl.DataFrame:
    return _shorten(masker.faults(_settle_time(arrivals)))


def _settle_time(faults: pl.DataFrame) -> pl.DataFrame:
    time, received_at = pl.col("time"), pl.col("received_at")
    ahead = time > received_at + MAX_CLOCK_LEAD
    if faults.select(ahead.any()).item():
        sent = pl.when(ahead).then(time.dt.to_string("%Y-%m-%dT%H:%M:%S%.fZ"))
        faults = faults.with_columns(with_attribute("sent_time", sent))
    return faults.with_columns(time=pl.when(~ahead).then(time).otherwise(received_at))


def _shorten(faults: pl.DataFrame) -> pl.DataFrame:
    """Runs after masking, so that a cut cannot leave half a secret unrecognised."""
    for name, limit in MAX_TEXT_CHARACTERS.items():
        texts = faults[name]
        if len(long := (texts.str.len_bytes() > limit).arg_true()):
            shortened = [shorten_trace(text, limit) for text in texts.gather(long)]
            faults = faults.with_columns(texts.clone().scatter(long, shortened))
    return faults
