"""Compares HTTP intake with Debian's prometheus-alertmanager, which stores nothing.

Both get the same faults from the same clients, which share the machine's cores with the server.
"""

import argparse
import asyncio
import shutil
import sys
import time
from itertools import cycle

from benchmarks.serving import RUN, client, in_bodies, resendable_faults, serving

LOADS = [(16, 500), (64, 1)]  # clients, and faults a request
ALERTMANAGER = (
    "prometheus-alertmanager",
    *("--config.file={folder}/alertmanager.yml", "--storage.path={folder}"),
    *("--web.listen-address=127.0.0.1:{port}", "--cluster.listen-address="),
)
ITS_FILES = {"alertmanager.yml": "route: {receiver: nobody}\nreceivers: [{name: nobody}]\n"}


def as_alert(fault: dict) -> dict:
    labels = {"alertname": fault["operation"], "service": fault["service"]}
    notes = {name: fault[name] for name in ("message", "stack_trace") if name in fault}
    return {"labels": {**labels, "order": fault["business_id"]}, "annotations": notes}


async def answered_per_second(
    port: int, path: str, bodies: list[bytes], clients: int, seconds: float
) -> float:
    upcoming, answered, started = cycle(bodies), 0, time.monotonic()

    async def keep_posting() -> None:
        nonlocal answered
        async with client(port, path) as post:
            while time.monotonic() < started + seconds:
                await post(next(upcoming))
                answered += 1

    await asyncio.gather(*(keep_posting() for _ in range(clients)))
    return answered / (time.monotonic() - started)


def rates(port: int, path: str, items: list[dict], seconds: float) -> list[float]:
    """The first load twice, as a new server first meets every problem. Then the second."""
    return [
        size * asyncio.run(answered_per_second(port, path, in_bodies(items, size), many, seconds))
        for many, size in (LOADS[0], *LOADS)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=20)
    seconds = parser.parse_args().seconds
    if not shutil.which(ALERTMANAGER[0]):
        sys.exit("This needs: apt-get install prometheus-alertmanager")

    faults = resendable_faults()
    with serving(*ALERTMANAGER, files=ITS_FILES) as server:
        theirs = rates(server.port, "/api/v2/alerts", list(map(as_alert, faults)), seconds)
    with serving(*RUN) as server:
        ours = rates(server.port, "/v1/faults", faults, seconds)
    loads = ["from a cold start", *(f"{many} clients, {size} a request" for many, size in LOADS)]
    for load, reference, rate in zip(loads, theirs, ours, strict=True):
        print(
            f"{load:28}Alertmanager {reference:7,.0f}/s   Faultsift {rate:7,.0f}/s, "
            f"{rate / reference:.2f} of its rate"
        )


if __name__ == "__main__":
    main()
