"""Takes personal data and secrets out of faults, before anything is written, logged or sent.

Most texts are clean, so one pass in Polars looks for any rule's clue, and only the texts with a
clue reach the rules themselves. The result for a value never depends on the rest of its batch.
"""

import hmac
import json
import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial, reduce
from itertools import islice
from operator import or_

import polars as pl

from faultsift.model.fault import FAULT
from faultsift.policy.masking import Masking
from faultsift.sift.personal_data import CREDENTIALS, LABELS, PERSONAL_DATA, SECRET, Rule
from faultsift.sift.secret_keys import SecretKeys

IDENTIFIERS = frozenset(
    {"event_id", "business_id", "correlation_id", "instance_id", "idempotency_key", "tenant"}
)
PSEUDONYM_DIGITS = 24
MAX_PASSES = 8

_TEXT_COLUMNS = [name for name, dtype in FAULT.items() if dtype == pl.String]
_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}:,]|[^\s"\[\]{}:,]++', re.S)
_NO_DATA = frozenset([*"[]{}:,", "true", "false", "null"])
_SURROGATE = re.compile("[\ud800-\udfff]")


class Masker:
    """Masks by the built-in rules and a policy's. Masking twice changes nothing more."""

    def __init__(self, masking: Masking, pseudonym_key: bytes) -> None:
        self._patterns = masking.patterns
        self._pseudonym_key = pseudonym_key
        keys = SecretKeys(masking.keys, placeholders=[*LABELS, *masking.patterns])
        self._is_secret_key = lru_cache(maxsize=4096)(keys.is_secret)
        self._rules = (*CREDENTIALS, Rule(keys.clue, keys.mask), *PERSONAL_DATA)
        self._any_clue = "|".join(f"(?:{rule.clue})" for rule in self._rules)
        # Most suspects hold only an address, and one search rules out all the rarer clues.
        self._rare_clue = "|".join(f"(?:{rule.clue})" for rule in self._rules if not rule.shortcut)
        labels = "|".join([*LABELS, *masking.patterns])
        self._placeholder = re.compile(f"(<(?:{labels})>)")
        self._pseudonym = re.compile(f"(?:{labels}):[0-9a-f]{{{PSEUDONYM_DIGITS}}}")

    def faults(self, faults: pl.DataFrame) -> pl.DataFrame:
        """Masks the fault's text columns. Any other column passes through."""
        columns = [
            column
            for column in faults
            if column.name in _TEXT_COLUMNS
            and column.dtype == pl.String
            and column.null_count() < faults.height
        ]
        if not columns:
            return faults
        # All in one search, as each search begins by building much of its automaton anew.
        found = self._suspects(pl.concat([column.alias("") for column in columns]))
        masked = []
        for column, (suspects,) in zip(
            columns, found.to_frame().iter_slices(faults.height), strict=True
        ):
            if column.name == "attributes":
                masked.append(
                    _revise(column, suspects | self._may_hide(column), self._mask_attributes)
                )
            elif suspects.any():
                mask = self._mask_identifiers if column.name in IDENTIFIERS else self._mask_suspects
                masked.append(_revise(column, suspects, mask))
        return faults.with_columns(masked)

    def texts(self, texts: pl.Series) -> pl.Series:
        """Masks free text, which may be broken JSON or XML."""
        texts = texts.cast(pl.String)
        return _revise(texts, self._suspects(texts), self._mask_suspects)

    def text(self, text: str) -> str:
        """Masks one of our own log lines or error messages."""
        return str(self.texts(_series([_encodable(text)])).item())

    def pseudonym(self, value: str) -> str:
        """What an identifier column holds for this id: itself, unless it is personal."""
        return str(self._mask_identifiers(_series([_encodable(value)])).item())

    def _suspects(self, texts: pl.Series) -> pl.Series:
        return reduce(or_, map(texts.str.contains, [self._any_clue, *self._patterns.values()]))

    def _may_hide(self, objects: pl.Series) -> pl.Series:
        """An escape can hide a clue, and an anchored pattern matches only the decoded value."""
        is_anchored = any(re.search(r"(?<!\[)\^|\$|\\[Az]", x) for x in self._patterns.values())
        return objects.str.contains("" if is_anchored else "\\", literal=True)

    def _mask_suspects(self, texts: pl.Series, passes: int = MAX_PASSES) -> pl.Series:
        """Repeats on what changed, because a placeholder can free a match beside it."""
        if passes == 0:
            return _series([SECRET] * len(texts))
        masked = self._apply_patterns(self._apply_rules(texts))
        unsettled = self._suspects(masked) & (masked != texts)
        return _revise(masked, unsettled, lambda rest: self._mask_suspects(rest, passes - 1))

    def _apply_rules(self, texts: pl.Series) -> pl.Series:
        rare = texts.set(~texts.str.contains(self._rare_clue), None)
        searches = [(rule, texts if rule.shortcut else rare) for rule in self._rules]
        for rule, searched in searches:
            if searched.null_count() < len(searched):
                texts = _revise(texts, searched.str.contains(rule.clue), partial(_apply_rule, rule))
        return texts

    def _apply_patterns(self, texts: pl.Series) -> pl.Series:
        """The policy's patterns see only the text between placeholders, so never their own."""
        for label, pattern in self._patterns.items():
            rows = texts.str.contains(pattern).arg_true()
            splits = [self._placeholder.split(text) for text in texts.gather(rows)]
            gaps = _series([gap for split in splits for gap in split[::2]])
            masked = iter(gaps.str.replace_all(pattern, f"<{label}>"))
            for split in splits:
                split[::2] = islice(masked, len(split[::2]))
            texts = texts.clone().scatter(rows, _series(["".join(split) for split in splits]))
        return texts

    def _mask_identifiers(self, values: pl.Series) -> pl.Series:
        distinct = values.unique()
        pairs = zip(distinct.to_list(), self._mask_suspects(distinct).to_list(), strict=True)
        stored = {value: self._identifier(value, masked) for value, masked in pairs}
        return _series([stored[value] for value in values.to_list()])

    def _identifier(self, value: str, masked: str) -> str:
        placeholder = self._placeholder.search(masked)
        if masked == value or placeholder is None or self._pseudonym.fullmatch(value):
            return value
        digest = hmac.digest(self._pseudonym_key, value.encode(), "sha256").hex()
        return f"{placeholder[0][1:-1]}:{digest[:PSEUDONYM_DIGITS]}"

    def _mask_attributes(self, objects: pl.Series) -> pl.Series:
        """Masks token by token, so the JSON stays valid and what is kept stays as written."""
        texts = objects.to_list()
        documents = {text: list(self._without_secret_values(text)) for text in set(texts)}
        scalars = list({token for tokens in documents.values() for token in tokens} - _NO_DATA)
        decoded = [_decode(token) for token in scalars]
        replacements = {
            token: json.dumps(masked, ensure_ascii=False)
            for token, plain, masked in zip(
                scalars, decoded, self.texts(_series(decoded)).to_list(), strict=True
            )
            if masked != plain
        }
        joined = {
            text: "".join([replacements.get(token, token) for token in tokens])
            for text, tokens in documents.items()
        }
        return _series([joined[text] for text in texts])

    def _without_secret_values(self, text: str) -> Iterator[str]:
        tokens = _JSON_TOKEN.findall(text)
        position = 0
        while position < len(tokens):
            yield tokens[position]
            position += 1
            if tokens[position - 1] in ":," and self._is_secret_value(tokens, position):
                yield f'"{SECRET}"'
                position = _value_end(tokens, position)

    def _is_secret_value(self, tokens: list[str], value: int) -> bool:
        if not 3 <= value < len(tokens) or tokens[value] in ("true", "false", "null", '""'):
            return False
        before, key, link = tokens[value - 3 : value]
        if link == "," and (before != "[" or tokens[value + 1 : value + 2] != ["]"]):
            return False  # in a list, only a pair has a key: ["X-Api-Key", "x"]
        if key.lower() == '"value"' and before == ",":  # {"name": "password", "value": "x"}
            key = tokens[value - 4]
        return key.startswith('"') and self._is_secret_key(_decode(key)[-100:])


def _apply_rule(rule: Rule, texts: pl.Series) -> pl.Series:
    def exactly(rest: pl.Series) -> pl.Series:
        return _series(list(map(rule.mask, rest.to_list())))

    if not rule.shortcut:
        return exactly(texts)
    texts = texts.str.replace_all(*rule.shortcut)
    return _revise(texts, texts.str.contains(rule.clue), exactly)


def _revise(
    values: pl.Series, chosen: pl.Series, revision: Callable[[pl.Series], pl.Series]
) -> pl.Series:
    if not chosen.any():
        return values
    if chosen.all(ignore_nulls=False):
        return revision(values).alias(values.name)
    rows = chosen.arg_true()
    return values.clone().scatter(rows, revision(values.gather(rows)))


def _series(values: list[str]) -> pl.Series:
    return pl.Series(values, dtype=pl.String)


def _encodable(text: str) -> str:
    return _SURROGATE.sub("\ufffd", text)


def _decode(token: str) -> str:
    if "\\" not in token:
        return token.strip('"')
    try:
        return _encodable(json.loads(token, strict=False))
    except ValueError:
        return token


def _value_end(tokens: list[str], start: int) -> int:
    depth = 0
    for position in range(start, len(tokens)):
        depth += (tokens[position] in "[{") - (tokens[position] in "]}")
        if depth <= 0:
            return position + 1
    return len(tokens)
