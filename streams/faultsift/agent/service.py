"""`faultsift run`: the agent, its network intake and its chores, in one process."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from aiohttp import web

from faultsift.agent import api
from faultsift.agent.duty import on_duty
from faultsift.agent.embedded import Agent
from faultsift.agent.settings import load_settings
from faultsift.healing.healer import Chore
from faultsift.intake.gatherer import Gatherer
from faultsift.intake.http import faults, otlp, sentry
from faultsift.intake.http.door import DOOR, Door
from faultsift.intake.http.guard import guard, is_loopback
from faultsift.intake.http.replies import explain_failures
from faultsift.intake.jms import subscribe
from faultsift.intake.metrics import count_requests, serve_metrics
from faultsift.model.errors import FaultsiftError
from faultsift.store.home import Home


@dataclass(frozen=True)
class Serving:
    port: int
    _tasks: list[asyncio.Task[None]]

    async def until(self, stop: asyncio.Event) -> None:
        """Returns at `stop`. If a part that must keep running has failed, raises its error."""
        stopping = asyncio.create_task(stop.wait())
        ended, _ = await asyncio.wait([stopping, *self._tasks], return_when=asyncio.FIRST_COMPLETED)
        for task in ended:
            task.result()


@asynccontextmanager
async def serving(
    home: Home, host: str, port: int, dashboard_url: str | None = None, chores: Sequence[Chore] = ()
) -> AsyncIterator[Serving]:
    """Yields once faults are taken. On leaving, it answers the requests under way.

    Of all processes on the home, only the one on duty does the `chores`.
    """
    settings = load_settings(home)
    if dashboard_url and "dashboard_url" not in settings.model_fields_set:
        settings = settings.model_copy(update={"dashboard_url": dashboard_url})
    if not (settings.tokens or is_loopback(host)):
        raise FaultsiftError(
            f"Listening on {host} needs bearer tokens. Add `tokens` to {home.path}/settings.yaml."
        )
    async with AsyncExitStack() as stack:
        duty = await stack.enter_async_context(on_duty(home, settings, chores))
        agent = await stack.enter_async_context(
            Agent(home, duty.note_commit).running(recover=not settings.kafka)
        )
        member = None
        if settings.kafka:
            from faultsift.agent.kafka.cluster import joined  # most homes never need it

            member = await stack.enter_async_context(joined(home, agent, settings.kafka))
        gatherer = Gatherer(member.forwarder.hand_in if member else agent.hand_in)
        subscriptions = [subscribe(source, gatherer) for source in settings.jms]
        work = [gatherer.run(), *subscriptions, *([member.work()] if member else [])]
        tasks = [asyncio.create_task(each) for each in work]
        for task in tasks:
            stack.callback(task.cancel)

        app = web.Application(
            middlewares=[count_requests, explain_failures, guard(settings.tokens)]
        )
        app[api.PROBLEM] = member.problem if member else lambda: None
        app[DOOR] = Door(gatherer)
        app[api.HOME], app[api.SETTINGS] = home, settings
        app.add_routes([*faults.routes, *otlp.routes, *sentry.routes, *api.routes])
        app.add_routes([web.get("/metrics", serve_metrics)])
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise FaultsiftError(f"Cannot listen: {error.strerror}. Try another --port.") from None
        yield Serving(runner.addresses[0][1], tasks)
