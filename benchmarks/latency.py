"""Times tickets and stops during a storm, from sending the fault to the webhook's call."""

import argparse
import asyncio
import json
import time
from collections import defaultdict
from itertools import count, cycle
from statistics import median, quantiles

from aiohttp import web

from benchmarks.measure import FAULTSIFT, measure
from benchmarks.serving import RUN, Server, client, in_bodies, resendable_faults, serving

FAULTS_PER_REQUEST = 500
STORM_CLIENTS = 32
LEAD_SECONDS = 30  # in which the storm opens its own 500 tickets
NEW_INCIDENTS = [(f"quiet-{number % 100}", f"step-{number}") for number in range(200)]
INCIDENTS_PER_SECOND = 10
STOPPABLE = [f"fragile-{number}" for number in range(20)]
STORM_THRESHOLD = 100


class Webhooks:
    """The tracker and the controls."""

    def __init__(self) -> None:
        self._called = defaultdict(asyncio.get_running_loop().create_future)

    async def take(self, request: web.Request) -> web.Response:
        body = await request.json()
        call = self._called[body["action"], body["service"], body.get("operation")]
        if not call.done():
            call.set_result(time.monotonic())
        return web.json_response({})

    async def seconds_until(self, action: str, port: int, fault: dict) -> float:
        async with client(port) as post:
            sent = time.monotonic()
            await post(json.dumps(fault).encode())
        call = self._called[action, fault["service"], fault.get("operation")]
        return await asyncio.wait_for(call, 120) - sent


class Storm:
    """Keeps to its schedule for as long as the server keeps up."""

    def __init__(self, port: int, rate: int) -> None:
        self._port, self._gap = port, FAULTS_PER_REQUEST / rate
        self._bodies = cycle(in_bodies(resendable_faults(), FAULTS_PER_REQUEST))
        self._due = time.monotonic()
        self.accepted = 0

    async def rage(self) -> None:
        await asyncio.gather(*(self._keep_posting() for _ in range(STORM_CLIENTS)))

    async def _keep_posting(self) -> None:
        async with client(self._port) as post:
            while True:
                self._due = max(self._due + self._gap, time.monotonic() - 1)
                await asyncio.sleep(self._due - time.monotonic())
                await post(next(self._bodies))
                self.accepted += FAULTS_PER_REQUEST


async def time_tickets(server: Server, webhooks: Webhooks) -> list[float]:
    async def one(delay: float, service: str, operation: str) -> float:
        await asyncio.sleep(delay)
        fault = {"service": service, "operation": operation, "status_code": 422}
        return await webhooks.seconds_until("open", server.port, fault)

    delays = count(step=1 / INCIDENTS_PER_SECOND)
    return await asyncio.gather(*(one(next(delays), *names) for names in NEW_INCIDENTS))


async def time_stop(server: Server, webhooks: Webhooks, service: str) -> float:
    fault = {"service": service, "status_code": 503}
    async with client(server.port) as post:
        await post(json.dumps([fault] * (STORM_THRESHOLD - 1)).encode())
    return await webhooks.seconds_until("stop", server.port, fault)


async def report(rate: int) -> None:
    webhooks, app = Webhooks(), web.Application()
    app.add_routes([web.post("/", webhooks.take)])
    await (runner := web.AppRunner(app, access_log=None)).setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    hook = {"type": "webhook", "url": f"http://127.0.0.1:{runner.addresses[0][1]}/"}
    settings = {"trackers": {"default": hook}, "controls": dict.fromkeys(STOPPABLE, hook)}
    policy = {
        "healing": {"max_down": len(STOPPABLE), "backoff": "1h"},
        "services": {name: {"on_storm": "stop"} for name in STOPPABLE},
    }
    files = {"settings.yaml": json.dumps(settings), "policy.yaml": json.dumps(policy)}
    with serving(*RUN, files=files) as server:
        measure(
            FAULTSIFT, "policy", "apply", server.folder / "policy.yaml", "--home", server.folder
        )
        storm = Storm(server.port, rate)
        raging = asyncio.create_task(storm.rage())
        await asyncio.sleep(LEAD_SECONDS)
        started, before = time.monotonic(), storm.accepted
        tickets = await time_tickets(server, webhooks)
        stops = [await time_stop(server, webhooks, service) for service in STOPPABLE]
        reached = (storm.accepted - before) / (time.monotonic() - started)
        assert not raging.done(), raging.exception()
        raging.cancel()
    await runner.cleanup()

    print(f"A storm of {reached:,.0f} faults a second")
    for name, seconds in ("Error to ticket", tickets), ("Threshold to stop call", stops):
        p95 = quantiles(seconds, n=20, method="inclusive")[-1]
        print(f"{name:24}p95 {p95:.2f} s, median {median(seconds):.2f} s, of {len(seconds)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rate", type=int, default=20_000)
    asyncio.run(report(parser.parse_args().rate))
