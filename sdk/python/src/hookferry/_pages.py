"""Lists that are fetched as they are read. A page of a search may be empty, so only a missing cursor ends a list."""

from collections.abc import AsyncIterator, Iterator, Sequence
from typing import Any, Generic, Protocol, TypeVar

from ._call import Call
from ._transport import AsyncTransport, Transport


class _Page(Protocol):
    @property
    def items(self) -> Sequence[Any] | None: ...
    @property
    def next_cursor(self) -> str | None: ...


Item = TypeVar("Item")
Page = TypeVar("Page", bound=_Page)


class Pages(Generic[Item, Page]):
    """Iterate over it for every item. The call's limit is the size of a page, not of the list."""

    def __init__(self, transport: Transport, call: Call, page: type[Page]) -> None:
        self._transport, self._call, self._page = transport, call, page

    def first_page(self) -> Page:
        """Makes one request. Pass the page's next_cursor as cursor to go on later."""
        return self._transport.send(self._call, self._page)

    def pages(self) -> Iterator[Page]:
        yield (page := self.first_page())
        while page.next_cursor:
            yield (page := self._transport.send(self._call.with_cursor(page.next_cursor), self._page))

    def __iter__(self) -> Iterator[Item]:
        for page in self.pages():
            yield from page.items or ()


class AsyncPages(Generic[Item, Page]):
    """Like Pages, for async for."""

    def __init__(self, transport: AsyncTransport, call: Call, page: type[Page]) -> None:
        self._transport, self._call, self._page = transport, call, page

    async def first_page(self) -> Page:
        return await self._transport.send(self._call, self._page)

    async def pages(self) -> AsyncIterator[Page]:
        yield (page := await self.first_page())
        while page.next_cursor:
            yield (page := await self._transport.send(self._call.with_cursor(page.next_cursor), self._page))

    async def __aiter__(self) -> AsyncIterator[Item]:
        async for page in self.pages():
            for item in page.items or ():
                yield item
