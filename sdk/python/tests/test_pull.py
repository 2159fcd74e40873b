import asyncio
import hmac
import json
import time

import httpx
import pytest
from stand_in import StandIn, ok, problem

from hookferry import AsyncPullConsumer, AuthenticationError, PullConsumer, Verifier, WebhookEvent

URL = "http://api.test/v1/pull/ep_1"
VERIFIER = Verifier("secret")


def item(event_id: str, secret: bytes = b"secret") -> dict[str, object]:
    body, now = json.dumps({"id": event_id, "type": "order.paid", "data": {}}), int(time.time())
    signature = hmac.digest(secret, f"{now}.{body}".encode(), "sha256").hex()
    return {"receipt": event_id, "body": body, "headers": {"X-Localoy-Signature": f"t={now},v1={signature}"}}


@pytest.mark.parametrize("asynchronous", [False, True])
def test_the_loop_outlives_failures_acknowledges_what_was_handled_and_finishes_before_it_stops(asynchronous: bool) -> None:
    items = [item("forged", b"other"), item("fails"), item("stops"), item("last")]
    api = StandIn(problem(503), ok({"items": []}), ok({"items": items}), ok({"acknowledged": 1}))
    consumer = PullConsumer(url=URL, token="token", verifier=VERIFIER, http_client=httpx.Client(transport=api))
    async_consumer = AsyncPullConsumer(url=URL, token="token", verifier=VERIFIER, http_client=httpx.AsyncClient(transport=api))
    errors: list[Exception] = []

    def handle(event: WebhookEvent) -> None:
        if event.id == "fails":
            raise KeyError
        (async_consumer if asynchronous else consumer).stop()

    async def handle_async(event: WebhookEvent) -> None:
        handle(event)

    if asynchronous:
        asyncio.run(async_consumer.run(handle_async, on_error=errors.append))
    else:
        consumer.run(handle, on_error=errors.append)
    assert [type(error).__name__ for error in errors] == ["ServerError", "VerificationError", "KeyError"]
    assert [request.content for request in api.requests[3:]] == [b'{"receipts":["stops"]}', b'{"receipts":["last"]}']


def test_items_whose_lease_has_ended_are_left_and_a_refused_token_ends_the_loop() -> None:
    api = StandIn(ok({"items": [item("late")]}), problem(401))
    handled: list[WebhookEvent] = []
    with pytest.raises(AuthenticationError):
        PullConsumer(url=URL, token="token", verifier=VERIFIER, http_client=httpx.Client(transport=api)).run(handled.append, lease=-1)
    assert handled == []


def test_an_event_is_not_acknowledged_for_a_handler_that_nothing_awaits() -> None:
    api = StandIn(ok({"items": [item("one")]}), problem(401))
    consumer = PullConsumer(url=URL, token="token", verifier=VERIFIER, http_client=httpx.Client(transport=api))
    errors: list[Exception] = []
    with pytest.raises(AuthenticationError):
        consumer.run(lambda _: asyncio.sleep(0), on_error=errors.append)
    assert [str(error) for error in errors] == ["an async handler needs AsyncPullConsumer"]
    assert [request.url.path for request in api.requests] == ["/v1/pull/ep_1/receive"] * 2


def test_a_stop_ends_an_async_poll_that_is_waiting() -> None:
    polls: list[httpx.Request] = []

    async def hang(request: httpx.Request) -> httpx.Response:
        polls.append(request)
        consumer.stop()
        return await asyncio.Future[httpx.Response]()

    async def handle(event: WebhookEvent) -> None:
        pytest.fail(event.id)

    consumer = AsyncPullConsumer(url=URL, token="t", verifier=VERIFIER, http_client=httpx.AsyncClient(transport=httpx.MockTransport(hang)))
    asyncio.run(consumer.run(handle))
    assert len(polls) == 1
