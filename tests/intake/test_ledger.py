"""What was read before is stored once, and nothing else is left out."""

import json

import pytest

from faultsift.agent.preparing import prepare
from faultsift.agent.sifter import Sifter
from faultsift.intake.files import read_file
from faultsift.intake.options import ReadOptions
from faultsift.model.errors import FaultsiftError


def log(numbers):
    return "".join(
        f"2025-03-03 09:{n // 60:02}:{n % 60:02} ERROR step {n} failed\n" for n in numbers
    )


def undated(*messages):
    return "".join(json.dumps({"message": message}) + "\n" for message in messages)


@pytest.fixture
def ingest(bench):
    def ingest(text, service="shop", pieces=1):
        """Returns the messages that this reading added."""
        before, sifter, data = bench.stored().height, Sifter(bench.home), text.encode()
        size = len(data) // pieces + 1
        chunks = [part for at in range(0, len(data), size) for part in (data[at : at + size], b"")]
        for batch, _ in read_file(
            chunks, "app.log", ReadOptions(service), bench.home.store, live=False
        ):
            sifter.commit_in_turn(prepare(bench.home, batch))
        return bench.column("message")[before:]

    return ingest


def steps(numbers):
    return [f"step {n} failed" for n in numbers]


@pytest.mark.parametrize(
    ("second", "added"),
    [
        pytest.param(range(40), [], id="again"),
        pytest.param(range(50), range(40, 50), id="grown"),
        pytest.param(range(15), [], id="its head"),
        pytest.param(range(25, 40), [], id="its tail"),
        pytest.param(range(25, 60), range(40, 60), id="overlapping"),
        pytest.param(range(40, 60), range(40, 60), id="rotated"),
        pytest.param(range(39, 60), range(39, 60), id="rotated between two equal lines"),
        pytest.param(
            [0, *range(70, 90)], [0, *range(70, 90)], id="another with the same first line"
        ),
    ],
)
def test_a_second_file(ingest, second, added):
    ingest(log(range(40)), pieces=3)
    assert ingest(log(second)) == steps(added)
    assert ingest(log(second)) == []


def test_equal_lines_are_separate_faults(ingest):
    assert ingest(log([1, 1, 1]), pieces=3) == steps([1, 1, 1])
    assert ingest(log([1, 1, 1, 1])) == steps([1])


def test_undated_records_are_known_by_all_that_came_before(ingest):
    assert ingest(undated(*"aab")) == list("aab")
    assert ingest(undated(*"aaba"), pieces=2) == list("a")
    assert ingest(undated(*"abaa")) == list("abaa")


def test_another_service_s_equal_log_is_its_own(ingest):
    ingest(log(range(3)))
    assert ingest(log(range(3)), service="other") == steps(range(3))


@pytest.mark.parametrize("text", [log(range(3)), undated(*"abc")], ids=["text", "json"])
@pytest.mark.parametrize("lines", [1, 2])
@pytest.mark.parametrize("short_by", [1, 5, 15])
def test_a_file_caught_in_the_middle_of_a_line(ingest, text, lines, short_by):
    start = "".join(text.splitlines(keepends=True)[:lines])[:-short_by]
    try:
        first = ingest(start)
    except FaultsiftError:  # too little to recognise
        first = []
    assert len(first + ingest(text)) == 3


def test_a_trace_that_grew_is_not_a_second_fault(ingest):
    ingest(log([1, 2]) + "java.io.IOException: closed\n")
    assert ingest(
        log([1, 2]) + "java.io.IOException: closed\n\tat a.B.c(B.java:1)\n" + log([3])
    ) == steps([3])


def test_a_mended_line_is_added_alone(ingest):
    broken = log(range(5)).replace("2025-03-03 09:00:02", "2025-13-33 09:00:02")
    assert ingest(broken) == steps([0, 1, 3, 4])
    assert ingest(log(range(5))) == steps([2])


def test_of_two_readings_at_once_only_one_commits(bench):
    def first_batch():
        batches = read_file(
            [log(range(3)).encode()], "a", ReadOptions("shop"), bench.home.store, live=False
        )
        return next(batches)[0]

    sifter, one, other = Sifter(bench.home), first_batch(), first_batch()
    sifter.commit_in_turn(prepare(bench.home, one))
    with pytest.raises(FaultsiftError, match="Another `ingest`"):
        sifter.commit_in_turn(prepare(bench.home, other))
    assert bench.stored().height == one.faults.height
