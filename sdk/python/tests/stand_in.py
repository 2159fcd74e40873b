"""A stand-in for the API."""

import httpx

Reply = httpx.Response | httpx.RequestError


def ok(body: object, status: int = 200) -> httpx.Response:
    return httpx.Response(status, json=body)


def problem(status: int, retry_after: str = "0") -> httpx.Response:
    return httpx.Response(status, json={"detail": "it failed"}, headers={"Retry-After": retry_after})


class StandIn(httpx.MockTransport):
    """Gives the replies in turn, and then the last one again."""

    def __init__(self, *replies: Reply) -> None:
        self.requests: list[httpx.Request] = []

        def reply(request: httpx.Request) -> httpx.Response:
            self.requests.append(request)
            found = replies[min(len(self.requests), len(replies)) - 1]
            if isinstance(found, httpx.RequestError):
                raise found
            return httpx.Response(found.status_code, headers=found.headers, content=found.content)

        super().__init__(reply)
