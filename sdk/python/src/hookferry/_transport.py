"""Sends requests, and sends them again where that is safe."""

import asyncio
import re
import time
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Generic, TypeVar, overload

import httpx

from ._call import Call
from ._decode import decode
from ._errors import ApiError, HookferryError, NetworkError, RateLimitError, RequestTimeoutError, api_error
from ._json import dump_json, parse_json
from ._retry import MAX_RETRY_AFTER, is_transient, parse_retry_after, retry_delay

T = TypeVar("T")
Client = TypeVar("Client", httpx.Client, httpx.AsyncClient)


@dataclass
class _Transport(Generic[Client]):
    url: str
    token: str = field(repr=False)
    timeout: float
    max_retries: int
    http: Client
    owns_http: bool

    def __post_init__(self) -> None:
        self.url, self.token = self.url.rstrip("/"), self.token.strip()
        if not re.fullmatch(r"(?i)https?://[^@?#/\s]+(/[^?#\s]*)?", self.url):
            raise ValueError("url must be an address such as http://localhost:8080, with no login or query")
        # httpx would quote a bad header in its error.
        if not re.fullmatch("[ -~]+", self.token):
            raise ValueError("the API key or pull token is missing, or is not printable ASCII")

    def _request(self, call: Call) -> httpx.Request:
        # Half a surrogate pair, which parse_json can return, goes back to its escape.
        content = None if call.body is None else dump_json(call.body).encode(errors="backslashreplace")
        request = self.http.build_request(
            call.method, self.url + call.path, params=call.parameters(), content=content, timeout=self.timeout
        )
        request.headers.update({"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"})
        if call.idempotency_key:
            request.headers["Idempotency-Key"] = call.idempotency_key
        return request

    def _delay(self, call: Call, outcome: httpx.Response | httpx.RequestError, retries: int) -> float:
        """Returns how long to wait after a failure, or raises it."""
        error = self._error(outcome)
        error.idempotency_key = call.idempotency_key
        had_no_effect = isinstance(error, RateLimitError) or isinstance(
            outcome, httpx.ConnectError | httpx.ConnectTimeout | httpx.PoolTimeout
        )
        delay = retry_delay(error, retries)
        if (is_transient(error) if call.repeatable else had_no_effect) and retries < self.max_retries and delay <= MAX_RETRY_AFTER:
            return delay
        raise error  # Without httpx's error as its cause, because that holds the request.

    def _error(self, outcome: httpx.Response | httpx.RequestError) -> HookferryError:
        if isinstance(outcome, httpx.Response):
            return api_error(outcome.status_code, self._redact(outcome.text), parse_retry_after(outcome.headers.get("Retry-After", "")))
        if isinstance(outcome, httpx.TimeoutException):
            return RequestTimeoutError(f"no response from {self.url} within {self.timeout} s")
        return NetworkError(f"no response from {self.url}: {self._redact(str(outcome)) or type(outcome).__name__}")

    def _redact(self, text: str) -> str:
        """A proxy's error may quote the request. A short key, such as "secret" in development, is also a word of the API's messages."""
        return text.replace(f"Bearer {self.token}" if len(self.token) < 16 else self.token, "********")


def _read(call: Call, response: httpx.Response, result: type[T] | None) -> Any:
    try:
        # Any server may answer 200 with JSON, and the events would be lost without a word.
        if result is not None and (not call.idempotency_key or response.status_code == 202):
            return decode(result, parse_json(response.content))
        if result is None and not response.content:
            return None
    except ValueError:
        pass
    raise ApiError(response.status_code, "the response is not the API's; check the URL")


class Transport(_Transport[httpx.Client]):
    @overload
    def send(self, call: Call, result: type[T]) -> T: ...
    @overload
    def send(self, call: Call, result: None) -> None: ...
    def send(self, call: Call, result: type[T] | None) -> Any:
        request = self._request(call)
        for retries in count():
            outcome = self._exchange(request)
            if isinstance(outcome, httpx.Response) and outcome.is_success:
                return _read(call, outcome, result)
            time.sleep(self._delay(call, outcome, retries))

    def _exchange(self, request: httpx.Request) -> httpx.Response | httpx.RequestError:
        try:
            return self.http.send(request, follow_redirects=False)
        except httpx.RequestError as error:
            return error

    def close(self) -> None:
        if self.owns_http:
            self.http.close()


class AsyncTransport(_Transport[httpx.AsyncClient]):
    @overload
    async def send(self, call: Call, result: type[T]) -> T: ...
    @overload
    async def send(self, call: Call, result: None) -> None: ...
    async def send(self, call: Call, result: type[T] | None) -> Any:
        request = self._request(call)
        for retries in count():
            outcome = await self._exchange(request)
            if isinstance(outcome, httpx.Response) and outcome.is_success:
                return _read(call, outcome, result)
            await asyncio.sleep(self._delay(call, outcome, retries))

    async def _exchange(self, request: httpx.Request) -> httpx.Response | httpx.RequestError:
        try:
            return await self.http.send(request, follow_redirects=False)
        except httpx.RequestError as error:
            return error

    async def close(self) -> None:
        if self.owns_http:
            await self.http.aclose()
