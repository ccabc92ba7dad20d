from collections import Counter

import numpy as np

from faultsift.intake import metrics
from faultsift.sift import memory, windows
from faultsift.sift.memory import Memory, Run
from tests.support.sifting import fault


def test_at_its_ceiling_it_forgets_the_oldest_and_counts_them():
    table = Memory(ceiling=1000)
    for start in range(0, 5000, 10):
        table = table.plus(Run(np.arange(start, start + 10))).aged(start == 300)
        assert sum(len(run.keys) for run in table.runs) <= 1000
    held = table.holds(np.arange(5000))
    assert held[-600:].all()
    assert held.sum() + table.dropped_early == 5000


def test_a_full_table_is_counted_and_drops_no_fault(bench, monkeypatch):
    monkeypatch.setattr(memory, "MAX_REMEMBERED", 40)
    monkeypatch.setattr(windows, "MAX_IN_FLIGHT_REPORTS", 40)
    bench.apply("services: {orders: {on_storm: rehearse}}")
    bench.restart()
    receipts = Counter()
    for first in range(0, 100, 10):
        names = map(str, range(first, first + 10))
        news = (dict.fromkeys(["event_id", "business_id", "dependency"], name) for name in names)
        receipts += bench.send(*(fault(status_code=503, in_flight=1, **new) for new in news))
    assert bench.stored().height == 100
    forgotten = {name: count for name, count in receipts.items() if name.startswith("forgotten")}
    assert len(forgotten) == 6
    assert forgotten.keys() <= metrics._BY_RECEIPT.keys()
    assert set(forgotten.values()) == {60}
