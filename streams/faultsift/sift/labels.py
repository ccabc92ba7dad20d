"""Gives faults their class and cause under one policy: its own classes, then the built-in ones."""

import polars as pl

from faultsift.policy.builtin import builtin_classes
from faultsift.policy.schema import Policy
from faultsift.sift.classify import Classifier


class Labeller:
    """It reads stored columns only, so it suits the lake as well as the stream."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._own = Classifier(policy.classes)
        self._builtin = Classifier(builtin_classes() if policy.builtin_classes else ())
        self.reads = sorted({*self._own.reads, *self._builtin.reads})

    def __call__(self, faults: pl.DataFrame) -> pl.DataFrame:
        """Sets `class_id` and `cause`."""
        class_ids = self._own(faults).fill_null(self._builtin(faults)).alias("class_id")
        return faults.with_columns(class_ids, cause=causes_of(class_ids, self._policy))


def causes_of(class_ids: pl.Series, policy: Policy) -> pl.Series:
    classes = policy.classes_by_id
    causes = {name: classes[name].cause.value for name in class_ids.drop_nulls().unique()}
    return class_ids.replace_strict(causes, default=None, return_dtype=pl.String)
