"""Requests that are read together must fare as each would alone."""

import json
import random

from faultsift.intake.formats.messages import as_plain_lines, read_message
from faultsift.intake.submissions import Submission, combine, count_records
from tests.support.sifting import START

TEXTS = ["it broke", 'said "no"', "a},{", '},{"x', "}, {", "{", "line\nbreak", "caf\xe9", " ", ""]
ODD_ITEMS = [{}, 5, None, [], {"level": 30, "msg": "routine"}, {"service": "s", "attempt": "x"}]


def random_body(chance):
    def item():
        if chance.random() < 0.02:
            return chance.choice(ODD_ITEMS)
        odd = chance.random() < 0.03
        fault = {"service": "orders", "message": chance.choice(TEXTS) if odd else "x" * 200}
        if chance.random() < 0.02:
            fault["more"] = chance.choice([[{"a": 1}, {"b": 2}], {"a": {}}, [1, 2]])
        return fault

    items = [item() for _ in range(chance.choice([1, 2, 8, 30]))]
    separators = chance.choice([(",", ":"), (", ", ": ")])
    if chance.random() < 0.5 or not isinstance(items[0], dict):
        return json.dumps(
            [{"service": "a", "message": "b"}, *items], separators=separators
        ).encode()
    return "\n".join(json.dumps(each, separators=separators) for each in items).encode()


def submission(content):
    return Submission(content, count_records(content), "http", START)


def test_reading_together_changes_nothing():
    chance = random.Random(1)
    bodies = [random_body(chance) for _ in range(400)]
    bodies += [b'{"service":"s","message":"x","message":"y"}']
    lines = list(map(as_plain_lines, bodies))
    assert 100 < sum(map(bool, lines)) < 380

    together, outcomes = combine(
        [submission(plain or read_message(body)) for plain, body in zip(lines, bodies, strict=True)]
    )
    apart, expected = combine([submission(read_message(body)) for body in bodies])
    assert outcomes == expected
    assert any(each.rejected for each in outcomes)
    assert any(each.skipped for each in outcomes)
    assert together.faults.equals(apart.faults)
    assert sorted(together.rejects.rows()) == sorted(apart.rejects.rows())
