"""All that can be said of a fault by itself: masked text, root cause, fingerprint and class."""

import json
from datetime import timedelta
from functools import lru_cache

import polars as pl
from xxhash import xxh3_64_hexdigest

from faultsift.model.columns import per_distinct, with_attribute
from faultsift.sift.chains import root_causes
from faultsift.sift.labels import Labeller
from faultsift.sift.long_traces import shorten_trace
from faultsift.sift.mask import Masker
from faultsift.sift.template import templates

MAX_CLOCK_LEAD = timedelta(minutes=5)
MAX_TEXT_CHARACTERS = {"message": 32_000, "stack_trace": 128_000}

_FINGERPRINTED = [
    "operation",
    "dependency",
    "chain",
    "root_type",
    "app_frame",
    "error_code",
    "status_code",
    "template",
]


def conceal(arrivals: pl.DataFrame, masker: Masker) -> pl.DataFrame:
    """What must be done before a fault is written anywhere."""
    return _shorten(masker.faults(_settle_time(arrivals)))


def describe(concealed: pl.DataFrame, label: Labeller) -> pl.DataFrame:
    faults = concealed.with_columns(root_causes(concealed))
    faults = faults.with_columns(template=templates(faults["root_message"]))
    faults = faults.with_columns(per_distinct(faults[_FINGERPRINTED], _fingerprints))
    return label(faults.drop("chain", "app_frame"))


def stable_hashes(rows: pl.DataFrame) -> pl.Series:
    """One hash a row, the same on every machine and with every library version."""
    return pl.Series(list(map(_stable_hash, rows.iter_rows())), dtype=pl.String)


@lru_cache(maxsize=16_384)
def _stable_hash(row: tuple[object, ...]) -> str:
    return xxh3_64_hexdigest(json.dumps(row).encode())


def _fingerprints(problems: pl.DataFrame) -> pl.DataFrame:
    return stable_hashes(problems).to_frame("fingerprint")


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
