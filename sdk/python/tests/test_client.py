import asyncio
import pickle
import time
import traceback
from collections.abc import Callable
from datetime import UTC, datetime

import httpx
import pytest
from stand_in import Reply, StandIn, ok, problem

from hookferry import (
    ApiError,
    AsyncHookferry,
    Hookferry,
    HookferryError,
    NetworkError,
    RateLimitError,
    RequestTimeoutError,
    ServerError,
    parse_json,
)
from hookferry.models import Event

KEY = "a-key-that-must-stay-secret"
EVENT = Event(tenant="acme", type="order.paid", data={})


@pytest.fixture(autouse=True)
def delays(monkeypatch: pytest.MonkeyPatch) -> list[float]:
    slept: list[float] = []
    monkeypatch.setattr(time, "sleep", slept.append)
    return slept


def client_of(api: StandIn) -> Hookferry:
    return Hookferry(url="http://api.test/prefix/", api_key=KEY, http_client=httpx.Client(transport=api, follow_redirects=True))


def test_a_publish_keeps_one_idempotency_key_over_its_retries(delays: list[float]) -> None:
    client = client_of(api := StandIn(problem(503, "7"), httpx.ReadError("reset"), ok({"id": "evt", "items": []}, 202)))
    assert client.publish_event(**EVENT).id == "evt"
    client.publish_event(**EVENT)
    client.publish_events([EVENT], idempotency_key="mine")
    keys = [request.headers["Idempotency-Key"] for request in api.requests]
    assert keys == [keys[0], keys[0], keys[0], keys[3], "mine"] and keys[0] != keys[3]
    assert delays[0] == 7 and 0.5 <= delays[1] <= 1


def test_a_publish_that_fails_for_good_names_its_key() -> None:
    with pytest.raises(ServerError) as raised:
        client_of(api := StandIn(problem(503))).publish_event(**EVENT)
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (str(copy), copy.idempotency_key) == ("it failed (503)", api.requests[0].headers["Idempotency-Key"])


def test_a_publish_that_another_server_answers_is_an_error() -> None:
    with pytest.raises(ApiError, match="not the API's"):
        client_of(StandIn(ok({"id": "evt", "status": "ok"}))).publish_event(**EVENT)


def read(client: Hookferry) -> object:
    return client.get_status()


def write(client: Hookferry) -> object:
    return client.replay_delivery("acme", "dlv_1")


@pytest.mark.parametrize(
    ("call", "reply", "sent", "kind"),
    [
        (read, httpx.ReadTimeout(""), 4, RequestTimeoutError),
        (read, problem(502, "Thu, 01 Jan 1970 00:00:00 GMT"), 4, ServerError),
        (read, problem(503, "soon"), 4, ServerError),
        (read, problem(404), 1, ApiError),
        (read, problem(429, "3600"), 1, RateLimitError),
        (write, httpx.ReadError("reset"), 1, NetworkError),
        (write, problem(503), 1, ServerError),
        (write, problem(429), 4, RateLimitError),
        (write, httpx.ConnectError("refused"), 4, NetworkError),
    ],
)
def test_only_what_is_safe_is_sent_again(call: Callable[[Hookferry], object], reply: Reply, sent: int, kind: type[Exception]) -> None:
    with pytest.raises(kind):
        call(client_of(api := StandIn(reply)))
    assert len(api.requests) == sent
    assert api.requests[0].extensions["timeout"]["read"] == 60


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (httpx.Response(307, headers={"Location": "http://other.test"}), "redirect"),
        (httpx.Response(400, json={"detail": f"bad header: Bearer {KEY}"}), "bad header"),
        (httpx.RemoteProtocolError(f"illegal status line: {KEY}"), "no response"),
        (httpx.Response(200, text=f"<html>{KEY}"), "not the API's"),
        (httpx.Response(502, text=f"<html>{KEY}"), "proxy"),
    ],
)
def test_the_key_follows_no_redirect_and_is_in_no_error(reply: Reply, message: str) -> None:
    with pytest.raises(HookferryError, match=message) as raised:
        client_of(api := StandIn(reply)).get_status()
    assert {request.url.host for request in api.requests} == {"api.test"}
    assert KEY not in "".join(traceback.format_exception(raised.value)) and raised.value.__context__ is None


def test_bad_arguments_are_refused_before_any_request() -> None:
    client = client_of(api := StandIn(ok({})))
    for endpoint_id in "", "..", "a/b":
        with pytest.raises(ValueError, match="not a tenant or an id"):
            client.delete_endpoint("acme", endpoint_id)
    with pytest.raises(ValueError, match=r"^the API key or pull token is missing"):
        Hookferry(api_key="two\nlines")
    with pytest.raises(ValueError, match="no login"):
        Hookferry(api_key=KEY, url="http://user:password@api.test")
    client.get_endpoint("a?b", "%2e%2e")
    assert [request.url.raw_path for request in api.requests] == [b"/prefix/v1/tenants/a%3Fb/endpoints/%252e%252e"]


def test_what_was_read_can_be_published() -> None:
    client_of(api := StandIn(ok({}, 202))).publish_event(tenant="acme", type="a", data=parse_json(r'["\ud800","é",1.10]'))
    assert api.requests[0].content.decode() == r'{"tenant":"acme","type":"a","data":["\ud800","é",1.10]}'


PAGES = [
    ok({"items": [], "next_cursor": "1", "stopped_early": True}),
    ok({"items": [{"id": "a", "status": "failed", "created_at": "2026-03-01T12:00:00.123456789Z"}], "next_cursor": "2"}),
    ok({"items": [{"id": "b", "status": "archived", "colour": "red"}], "next_cursor": None}),
]


def test_paging_passes_empty_pages_keeps_the_filters_and_accepts_what_is_new() -> None:
    since = datetime(2026, 3, 1, 12, 0, 0, 123456, UTC)
    found = client_of(api := StandIn(*PAGES)).list_deliveries("acme", q="a+b c", status=["failed", "skipped"], since=since)
    assert [(delivery.status, delivery.created_at) for delivery in found] == [("failed", since), ("archived", None)]
    assert dict(api.requests[2].url.params) == {"q": "a+b c", "status": "failed,skipped", "since": since.isoformat(), "cursor": "2"}


def test_the_async_client_retries_and_pages() -> None:
    async def ids() -> list[str]:
        client = AsyncHookferry(api_key=KEY, http_client=httpx.AsyncClient(transport=StandIn(problem(503), *PAGES)))
        return [delivery.id async for delivery in client.search_deliveries(q="text")]

    assert asyncio.run(ids()) == ["a", "b"]
