"""Ingests the usual file and one ten times its size, then backtests all of the larger one."""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import FAULTSIFT, measure
from benchmarks.workload import write_faults

TIMES = 10
PROPOSAL = """
dedup: {window: 20m}
classes: [{id: no_route_card, match: {template: no route card}, cause: configuration}]
"""


def write_copies(usual: Path, large: Path) -> None:
    """Each copy has a month and ids of its own."""
    with large.open("wb") as file:
        for month in range(1, TIMES + 1):
            # In parts, since a child's peak memory counts from its parent's.
            with usual.open("rb") as source:
                while faults := b"".join(source.readlines(2**22)):
                    moved = faults.replace(b'"time": "2025-03', b'"time": "2025-%02d' % month)
                    file.write(moved.replace(b'{"id": "', b'{"id": "%x' % month))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=1_000_000)
    count = parser.parse_args().faults
    with TemporaryDirectory() as name:
        usual, large, proposal = (Path(name, at) for at in ("usual", "large", "policy.yaml"))
        write_faults(usual, count)
        write_copies(usual, large)
        proposal.write_text(PROPOSAL)
        small, big = (
            measure(FAULTSIFT, "ingest", file, "--home", f"{file}-home") for file in (usual, large)
        )
        backtest = measure(
            FAULTSIFT, "policy", "backtest", proposal, "--home", f"{large}-home", "--json"
        )
    assert json.loads(backtest.output)["faults"] == TIMES * count, backtest.output[:200]
    for title, run, remark in [
        (f"ingest of {count:,}", small, ""),
        (f"ingest of {TIMES * count:,}", big, f"{big.seconds / small.seconds:.1f} times as long"),
        ("their backtest", backtest, f"{big.seconds / backtest.seconds:.1f} times as fast"),
    ]:
        print(f"{title:24}{run.seconds:6.1f} s {run.peak_megabytes:6,.0f} MB   {remark}")


if __name__ == "__main__":
    main()
