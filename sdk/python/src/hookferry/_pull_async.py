"""The consumer of a pull endpoint, for asyncio."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from typing import Self, Unpack

import httpx

from ._errors import HookferryError
from ._events import WebhookEvent
from ._operations import AsyncPullOperations
from ._pull import log_error, outlive, split_url, while_leased
from ._transport import AsyncTransport
from ._verifier import Verifier
from .models import PulledItem, ReceiveRequest


class AsyncPullConsumer:
    """Like PullConsumer, for asyncio."""

    def __init__(
        self, *, url: str, token: str, verifier: Verifier, timeout: float = 90, http_client: httpx.AsyncClient | None = None
    ) -> None:
        base, self._id = split_url(url)
        self._transport = AsyncTransport(base, token, timeout, 3, http_client or httpx.AsyncClient(), not http_client)
        self._operations, self._verifier = AsyncPullOperations(self._transport), verifier
        self._polls = AsyncPullOperations(replace(self._transport, max_retries=0))
        self._stopped = asyncio.Event()

    async def receive(self, **request: Unpack[ReceiveRequest]) -> list[PulledItem]:
        return (await self._operations.receive_pulled(self._id, **request)).items

    async def acknowledge(self, receipts: list[str]) -> int:
        return (await self._operations.acknowledge_pulled(self._id, receipts=receipts)).acknowledged

    async def run(
        self,
        handle: Callable[[WebhookEvent], Awaitable[object]],
        *,
        max: int = 10,
        lease: float = 30,
        on_error: Callable[[Exception], object] = log_error,
        values: Mapping[str, str] | None = None,
    ) -> None:
        while items := await self._until_stopped(self._poll({"max": max, "lease": lease, "wait": 20}, on_error)):
            for item, arrived in while_leased(items, lease):
                try:
                    for event in self._verifier.events(item.body, item.headers, now=arrived, values=values):
                        await handle(event)
                    await self.acknowledge([item.receipt])
                except Exception as error:
                    on_error(error)

    def stop(self) -> None:
        """Makes run return, once the events that it has received are acknowledged. Call it from the event loop."""
        self._stopped.set()

    async def _poll(self, request: ReceiveRequest, on_error: Callable[[Exception], object]) -> list[PulledItem]:
        failures = 0
        items: list[PulledItem] = []
        while not items and not self._stopped.is_set():
            try:
                items, failures = (await self._polls.receive_pulled(self._id, **request)).items, 0
            except HookferryError as error:
                await asyncio.sleep(outlive(error, failures, on_error))
                failures += 1
        return items

    async def _until_stopped(self, poll: Awaitable[list[PulledItem]]) -> list[PulledItem]:
        polling, stopping = asyncio.ensure_future(poll), asyncio.ensure_future(self._stopped.wait())
        try:
            await asyncio.wait([polling, stopping], return_when=asyncio.FIRST_COMPLETED)
            return polling.result() if polling.done() else []
        finally:
            polling.cancel()
            stopping.cancel()
            await asyncio.wait([polling, stopping])

    async def close(self) -> None:
        await self._transport.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
