"""Lets faults that arrive together share one commit, since a commit costs the same for many."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from faultsift.intake.drafts import Drafts
from faultsift.intake.submissions import Outcome, Submission, combine, count_records
from faultsift.model.batch import Batch, Receipt
from faultsift.model.clock import utc_now

RECORDS_WORTH_A_COMMIT = 4_000
LINGER_SECONDS = 0.003
MAX_LINGERINGS = 10

HandIn = Callable[[Batch], Awaitable[asyncio.Future[Receipt]]]

_Waiting = list[tuple[Submission, asyncio.Future[Outcome]]]


class Gatherer:
    def __init__(self, hand_in: HandIn) -> None:
        self._hand_in = hand_in
        self._waiting: _Waiting = []
        self._records = 0
        self._has_any = asyncio.Event()

    async def submit(self, content: Drafts | bytes, source: str) -> Outcome:
        """Returns once the faults and the rejects are durable, or raises `UnavailableError`."""
        outcome: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()
        submission = Submission(content, count_records(content), source, utc_now())
        self._waiting.append((submission, outcome))
        self._records += submission.records
        self._has_any.set()
        return await asyncio.shield(outcome)

    async def run(self) -> None:
        committing: list[asyncio.Future[Receipt]] = []
        while True:
            waiting = await self._gather(committing)
            try:
                batch, outcomes = await asyncio.to_thread(combine, [at for at, _ in waiting])
                receipt = await self._hand_in(batch)
            except Exception as error:
                _fail(waiting, error)
                continue
            receipt.add_done_callback(partial(_answer, waiting, outcomes))
            if committing:
                await asyncio.wait(committing)
            committing = [receipt]

    async def _gather(self, committing: list[asyncio.Future[Receipt]]) -> _Waiting:
        """A large batch is prepared during the commit before it.

        A small one waits for that commit, and then for as long as its senders keep coming back.
        """
        await self._has_any.wait()
        patience = MAX_LINGERINGS
        while patience and self._records < RECORDS_WORTH_A_COMMIT:
            is_idle, before = all(receipt.done() for receipt in committing), len(self._waiting)
            await asyncio.sleep(LINGER_SECONDS)
            if is_idle:
                patience = patience - 1 if len(self._waiting) > before else 0
        waiting, self._waiting, self._records = self._waiting, [], 0
        self._has_any.clear()
        return waiting


def _answer(waiting: _Waiting, outcomes: list[Outcome], receipt: asyncio.Future[Receipt]) -> None:
    if error := receipt.exception():
        _fail(waiting, error)
    else:
        for (_, answer), outcome in zip(waiting, outcomes, strict=True):
            answer.set_result(outcome)


def _fail(waiting: _Waiting, error: BaseException) -> None:
    for _, answer in waiting:
        answer.set_exception(error)
