"""These need a running Hookferry, which services/e2e/sdk starts."""

import asyncio
import inspect
import os
import re
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal
from uuid import uuid4

import httpx
import pytest
from stand_in import StandIn, problem

import hookferry
from hookferry import AsyncHookferry, AsyncPullConsumer, Hookferry, PullConsumer, Verifier, WebhookEvent, dump_json, parse_json
from hookferry.models import Event

URL, LOSSY_URL = os.environ["HOOKFERRY_URL"], os.environ["LOSSY_URL"]
DATA = {"id": 12345678901234567890, "rate": Decimal("0.1000000000000000055"), "price": Decimal("1.10"), "text": "Åse ☃ 1.10"}
EXACT = '{"id":12345678901234567890,"rate":0.1000000000000000055,"price":1.10,"text":"Åse ☃ 1.10"}'


@pytest.fixture(scope="module")
def client() -> Iterator[Hookferry]:
    with Hookferry() as client:
        yield client


def fail(error: Exception) -> None:
    raise error


def test_events_are_published_once_through_a_lost_response_pulled_paged_and_read_without_rounding(client: Hookferry) -> None:
    tenant, occurred_at = uuid4().hex, datetime(2026, 3, 1, tzinfo=UTC)
    endpoint = client.create_endpoint(tenant, kind="pull", ordered=True)
    assert endpoint.pull_url and endpoint.pull_token
    assert endpoint.secret not in repr(endpoint) and endpoint.pull_token not in repr(endpoint)
    event = Event(tenant=tenant, type="order.paid", ordering_key="order", occurred_at=occurred_at, data=DATA)
    with Hookferry(url=LOSSY_URL) as lossy:
        ids = [lossy.publish_event(**event).id, *(item.id for item in lossy.publish_events([event, event]).items)]

    pulled: list[WebhookEvent] = []

    def handle(event: WebhookEvent) -> None:
        pulled.append(event)
        if len(pulled) == 3:
            consumer.stop()

    with PullConsumer(url=endpoint.pull_url, token=endpoint.pull_token, verifier=Verifier(endpoint.secret)) as consumer:
        consumer.run(handle, on_error=fail)
    assert [(event.id, event.occurred_at, dump_json(event.data)) for event in pulled] == [(each, occurred_at, EXACT) for each in ids]

    delivered = client.list_deliveries(tenant, status=["delivered"], limit=2)
    while len(list(delivered)) < 3:
        time.sleep(0.025)
    assert [len(page.items) for page in delivered.pages()] == [2, 1]
    delivery = client.get_delivery(tenant, delivered.first_page().items[0].id)
    assert dump_json(parse_json(delivery.payload)) == EXACT
    assert delivery.attempts[0].response and delivery.attempts[0].response.status == 200
    assert dump_json(parse_json(client.preview_payload(tenant, delivery_id=delivery.id, transform="data").body or "")) == EXACT
    assert client.update_endpoint(tenant, endpoint.id, description="one field").ordered
    client.delete_endpoint(tenant, endpoint.id)


def test_the_async_classes_publish_and_pull() -> None:
    async def pull() -> list[tuple[bool, str]]:
        tenant, pulled = uuid4().hex, []
        async with AsyncHookferry() as client, AsyncHookferry(url=LOSSY_URL) as lossy:
            endpoint = await client.create_endpoint(tenant, kind="pull")
            await client.test_endpoint(tenant, endpoint.id, event_type="order.paid")
            await lossy.publish_event(tenant=tenant, type="order.paid", data=hookferry.RawJson(EXACT))

        async def handle(event: WebhookEvent) -> None:
            pulled.append((event.test, dump_json(event.data)))
            if len(pulled) == 2:
                consumer.stop()

        assert endpoint.pull_url and endpoint.pull_token
        async with AsyncPullConsumer(url=endpoint.pull_url, token=endpoint.pull_token, verifier=Verifier(endpoint.secret)) as consumer:
            await consumer.run(handle, on_error=fail)
        return pulled

    assert sorted(asyncio.run(pull())) == [(False, EXACT), (True, EXACT)]


def test_an_event_types_example_and_schema_are_not_rounded(client: Hookferry) -> None:
    found = next(found for found in client.list_event_types() if found.name == "order.paid")
    assert dump_json(parse_json(found.example or "")) == EXACT
    assert found.schema["properties"]["id"]["maximum"] == 12345678901234567891


def test_a_problem_becomes_an_error_of_its_kind(client: Hookferry) -> None:
    with pytest.raises(hookferry.InvalidRequestError) as raised:
        client.create_endpoint("acme", url="nonsense")
    assert (raised.value.status, raised.value.errors[0].field) == (422, "url")
    with pytest.raises(hookferry.NotFoundError):
        client.get_endpoint("acme", "ep_none")
    with pytest.raises(hookferry.AuthenticationError), Hookferry(api_key="wrong") as stranger:
        stranger.get_status()
    with pytest.raises(hookferry.ForbiddenError), Hookferry(api_key=client.create_key(name="reader", scopes=["read"]).key) as reader:
        reader.erase_tenant("nobody")


def test_every_route_has_a_method_that_calls_it() -> None:
    recorder = Hookferry(http_client=httpx.Client(transport=(api := StandIn(problem(418)))))
    for path, operations in httpx.get(f"{URL}/openapi.json").json()["paths"].items():
        for method, operation in () if path.startswith("/v1/pull/") else operations.items():
            call = getattr(recorder, re.sub("([a-z0-9])([A-Z])", r"\1_\2", operation["operationId"]).lower())
            required = [p.name for p in inspect.signature(call).parameters.values() if p.default is p.empty and p.kind != p.VAR_KEYWORD]
            in_path = re.findall(r"\{(\w+)\}", path)
            with pytest.raises(hookferry.ApiError):
                list(call(*in_path, **dict.fromkeys(required[len(in_path) :], "x")))
            assert (api.requests[-1].method, api.requests[-1].url.path) == (method.upper(), re.sub("[{}]", "", path))
