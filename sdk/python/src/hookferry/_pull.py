"""The consumer of a pull endpoint."""

import inspect
import logging
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from queue import Empty, SimpleQueue
from typing import Self, Unpack

import httpx

from ._errors import HookferryError
from ._events import WebhookEvent
from ._operations import PullOperations
from ._retry import MAX_RETRY_AFTER, is_transient, retry_delay
from ._transport import Transport
from ._verifier import Verifier
from .models import PulledItem, ReceiveRequest


def log_error(error: Exception) -> None:
    logging.getLogger("hookferry").error("the pull consumer goes on after an error", exc_info=error)


def split_url(pull_url: str) -> tuple[str, str]:
    match = re.fullmatch(r"(.+)/v1/pull/([\w-]+)/?", pull_url)
    if not match:
        raise ValueError("url must be the endpoint's pull_url, which ends in /v1/pull/ and its id")
    return match[1], match[2]


def while_leased(items: list[PulledItem], lease: float) -> Iterator[tuple[PulledItem, datetime]]:
    """Gives each item with the time of its arrival. Once the lease has ended, another consumer may have the rest."""
    arrived, lease_end = datetime.now(UTC), time.monotonic() + lease
    return ((item, arrived) for item in items if time.monotonic() <= lease_end)


def outlive(error: HookferryError, earlier_failures: int, on_error: Callable[[Exception], object]) -> float:
    """Returns how long to wait after a failed poll, or raises the error if waiting cannot help."""
    if not is_transient(error):
        raise error
    on_error(error)
    return min(max(retry_delay(error, earlier_failures), 0.1), MAX_RETRY_AFTER)  # Retry-After may be 0.


def _require_done(result: object) -> None:
    """Otherwise the event of an async handler would be acknowledged without being handled."""
    if inspect.iscoroutine(result):
        result.close()
        raise TypeError("an async handler needs AsyncPullConsumer")


class PullConsumer:
    """Fetches the events of a pull endpoint. url and token are its pull_url and pull_token.

    The other arguments are those of Hookferry, except that the timeout must outlast a poll.
    """

    def __init__(self, *, url: str, token: str, verifier: Verifier, timeout: float = 90, http_client: httpx.Client | None = None) -> None:
        base, self._id = split_url(url)
        self._transport = Transport(base, token, timeout, 3, http_client or httpx.Client(), not http_client)
        self._operations, self._verifier = PullOperations(self._transport), verifier
        # run retries a poll itself, so that it can report each failure and stop in between.
        self._polls = PullOperations(replace(self._transport, max_retries=0))
        # Unlike an Event, this is safe to use from a signal handler.
        self._stops: SimpleQueue[None] = SimpleQueue()

    def receive(self, **request: Unpack[ReceiveRequest]) -> list[PulledItem]:
        """Leases items, which are not verified yet. Most programs need only run."""
        return self._operations.receive_pulled(self._id, **request).items

    def acknowledge(self, receipts: list[str]) -> int:
        """Returns how many deliveries this made delivered."""
        return self._operations.acknowledge_pulled(self._id, receipts=receipts).acknowledged

    def run(
        self,
        handle: Callable[[WebhookEvent], object],
        *,
        max: int = 10,
        lease: float = 30,
        on_error: Callable[[Exception], object] = log_error,
        values: Mapping[str, str] | None = None,
    ) -> None:
        """Verifies, handles and acknowledges one event after another, until stop is called.

        An event that fails either of the first two comes again when its lease ends. The loop outlives an outage, and raises if the
        token or a setting is refused.

        Args:
            handle: Has handled the event when it returns.
            max: The most events to receive at a time.
            lease: The seconds that handle has for all of those events.
            on_error: Gets each failure that the loop outlives. The default logs it. If it raises, the loop ends with that error.
            values: As for Verifier.verify.
        """
        failures, delay = 0, 0.0
        while not self._stopped_within(delay):
            try:
                # A blocking poll cannot be cut short, so it is brief.
                items, failures, delay = self._polls.receive_pulled(self._id, max=max, lease=lease, wait=5).items, 0, 0
            except HookferryError as error:
                items, failures, delay = [], failures + 1, outlive(error, failures, on_error)
            for item, arrived in while_leased(items, lease):
                try:
                    for event in self._verifier.events(item.body, item.headers, now=arrived, values=values):
                        _require_done(handle(event))
                    self.acknowledge([item.receipt])
                except Exception as error:
                    on_error(error)

    def stop(self) -> None:
        """Makes run return, once the events that it has received are acknowledged. Any thread or signal handler may call it."""
        self._stops.put(None)

    def _stopped_within(self, seconds: float) -> bool:
        with suppress(Empty):
            self._stops.get(timeout=seconds)
            return True
        return False

    def close(self) -> None:
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
