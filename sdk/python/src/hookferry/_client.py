"""The clients of the API."""

import os
from typing import Self

import httpx

from ._operations import AsyncOperations, Operations
from ._transport import AsyncTransport, Transport


def _address(url: str | None) -> str:
    return (os.environ.get("HOOKFERRY_URL") or "http://127.0.0.1:8080") if url is None else url


def _key(api_key: str | None) -> str:
    return os.environ.get("HOOKFERRY_API_KEY", "") if api_key is None else api_key


class Hookferry(Operations):
    """A client with a method for each route, named by the route's operationId. Threads can share it.

    Args:
        url: The API's address. The default is HOOKFERRY_URL, or else http://127.0.0.1:8080.
        api_key: The default is HOOKFERRY_API_KEY.
        timeout: The most seconds to wait for a connection, or for the next bytes of a response.
        max_retries: How often a request is sent again, where that is safe.
        http_client: Your own, for example with a proxy or a private CA. You close it yourself.
    """

    def __init__(
        self,
        *,
        url: str | None = None,
        api_key: str | None = None,
        timeout: float = 60,
        max_retries: int = 3,
        http_client: httpx.Client | None = None,
    ) -> None:
        super().__init__(Transport(_address(url), _key(api_key), timeout, max_retries, http_client or httpx.Client(), not http_client))

    def close(self) -> None:
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncHookferry(AsyncOperations):
    """Like Hookferry, for asyncio."""

    def __init__(
        self,
        *,
        url: str | None = None,
        api_key: str | None = None,
        timeout: float = 60,
        max_retries: int = 3,
        http_client: httpx.AsyncClient | None = None,
    ) -> None:
        http = http_client or httpx.AsyncClient()
        super().__init__(AsyncTransport(_address(url), _key(api_key), timeout, max_retries, http, not http_client))

    async def close(self) -> None:
        await self._transport.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
