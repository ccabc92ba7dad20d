"""Makes up faults that a rule matches, and runs them through the real core."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod
from re import _parser  # type: ignore[attr-defined]
from typing import Any, TypeVar

import polars as pl

from faultsift.model.batch import ARRIVAL
from faultsift.model.clock import EPOCH
from faultsift.policy.classes import Example, Match
from faultsift.policy.schema import Policy
from faultsift.sift.conceal import conceal
from faultsift.sift.describe import describe
from faultsift.sift.labels import Labeller
from faultsift.sift.mask import Masker

MAX_COMBINATIONS = 200
MAX_TEXT_CHARACTERS = 4_000

PLACE = ("service", "operation", "dependency")
CODES = ("exception_type", "error_code", "status_code")

_FILLER = "zq"
_ALPHABET = "q7 Z-_./:xa0e9A\N{LATIN SMALL LETTER E WITH ACUTE}"
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}

Fields = dict[str, Any]
Item = TypeVar("Item")


def describe_examples(policy: Policy, faults: Sequence[Mapping[str, Any]]) -> pl.DataFrame:
    defaults = {"service": "", "severity": "error", "received_at": EPOCH}
    arrivals = pl.DataFrame([{**defaults, **fault} for fault in faults], ARRIVAL)
    return describe(conceal(arrivals, Masker(policy.masking, bytes(32))), Labeller(policy))


def completed(example: Example, match: Match) -> Fields:
    """An example need not repeat where its rule applies, or the codes that narrow a template."""
    implied = (*PLACE, *CODES) if match.template else PLACE
    fields = {key: _values(match, key)[0] for key in implied if getattr(match, key)}
    return fields | example.model_dump(exclude_none=True)


def specimens(match: Match) -> list[Fields]:
    """Values for the match's keys that try each alternative. Empty if a pattern is beyond us."""
    choices = {key: _values(match, key) for key, given in match if given}
    fits = prod(map(len, choices.values())) <= MAX_COMBINATIONS
    rows = product(*choices.values()) if fits else _side_by_side(list(choices.values()))
    return [dict(zip(choices, row, strict=True)) for row in rows]


def _values(match: Match, key: str) -> list[Any]:
    given = getattr(match, key)
    if key in ("message", "template"):
        texts = [_texts_matching(pattern) for pattern in given]
        return [text for some in texts for text in some] if all(texts) else []
    if key in ("exception_type", "error_code"):
        return [name.replace("*", _FILLER) for name in given]
    return list(given)


def _texts_matching(pattern: str) -> list[str]:
    """Python's parser only proposes them. The engine that runs the rules has the last word."""
    try:
        bare = _spell(_parser.parse(pattern.replace(r"\z", "$").replace("(?<", "(?P<")))
    except (re.error, OverflowError, RecursionError):
        return []
    forms = [form for text in bare for form in _forms(text)]
    texts = pl.Series(forms, dtype=pl.String).unique(maintain_order=True)
    return texts.filter(texts.str.contains(pattern)).to_list()


def _forms(text: str) -> Iterator[str]:
    """What tells a loose pattern from an anchored or case-sensitive one."""
    yield from (text, text.swapcase(), f"{_FILLER} {text}", f"{text} {_FILLER}")
    if not re.search(r"\d", text):  # a word may be part of a longer one, but a code is not
        yield from (_FILLER + text, text + _FILLER)


def _spell(sequence: Any) -> list[str]:
    parts = [_spell_one(operation.name, argument) for operation, argument in sequence]
    texts = ["".join(row)[:MAX_TEXT_CHARACTERS] for row in _side_by_side(parts or [[""]])]
    return list(dict.fromkeys(texts))


def _spell_one(operation: str, argument: Any) -> list[str]:
    match operation:
        case "LITERAL":
            return [chr(argument)]
        case "BRANCH":
            return [text for branch in argument[1] for text in _spell(branch)]
        case "SUBPATTERN":
            return _spell(argument[-1])
        case "MAX_REPEAT" | "MIN_REPEAT":
            least, most, body = argument
            counts = dict.fromkeys([max(least, 1), least, min(most, least + 3)])
            texts = _spell(body)
            return [text * min(count, MAX_TEXT_CHARACTERS) for count in counts for text in texts]
        case "IN" if argument[0][0].name == "NEGATE":
            excluded = "".join(_spell_one("IN", argument[1:]))
            return [character for character in _ALPHABET if character not in excluded]
        case "IN":
            return [text for name, value in argument for text in _spell_one(name.name, value)]
        case "RANGE":
            return [chr(end) for end in argument]
        case "CATEGORY":
            escape = _CATEGORIES[argument.name.rpartition("_")[2]]
            return re.findall(escape.upper() if "NOT" in argument.name else escape, _ALPHABET)
        case "ANY" | "NOT_LITERAL":
            return [character for character in " q7" if ord(character) != argument]
        case _:
            return [""]


def _side_by_side(columns: list[list[Item]]) -> Iterator[tuple[Item, ...]]:
    """Uses each item of each column at least once, in as few rows as that takes."""
    for row in range(max(map(len, columns)) if all(columns) else 0):
        yield tuple(column[row % len(column)] for column in columns)
