"""The failures of calls and verifications. A wrong argument raises TypeError or ValueError instead."""

import json
from collections.abc import Sequence
from typing import Literal

from ._decode import decode
from .models import FieldProblem, Problem


class HookferryError(Exception):
    """The base of the others."""

    idempotency_key: str | None = None
    """Set if a publish failed. Repeat it with this key, and no event is doubled."""


class NetworkError(HookferryError):
    """No complete response came. The request may have taken effect."""


class RequestTimeoutError(NetworkError):
    """The server was silent for longer than the timeout."""


class ApiError(HookferryError):
    """The API, or a proxy in front of it, refused the request."""

    def __init__(
        self, status: int, detail: str, code: str | None = None, errors: Sequence[FieldProblem] = (), retry_after: float | None = None
    ) -> None:
        super().__init__(status, detail)  # Task queues rebuild an error from these.
        self.status = status
        self.detail = detail
        """The cause, for people. Its wording may change."""
        self.code = code
        """Names the cause where the status is not enough, such as payload_removed."""
        self.errors = list(errors)
        """What is wrong with each invalid field."""
        self.retry_after = retry_after
        """The seconds that the response's Retry-After header asked for."""

    def __str__(self) -> str:
        return f"{self.detail} ({self.status})"


class InvalidRequestError(ApiError):
    """400, 413 or 422."""


class AuthenticationError(ApiError):
    """401."""


class ForbiddenError(ApiError):
    """403: the key lacks the scope, or belongs to another tenant."""


class NotFoundError(ApiError):
    """404."""


class ConflictError(ApiError):
    """409."""


class RateLimitError(ApiError):
    """429."""


class ServerError(ApiError):
    """Any 5xx. The request may have taken effect."""


_BY_STATUS: dict[int, type[ApiError]] = {
    400: InvalidRequestError,
    401: AuthenticationError,
    403: ForbiddenError,
    404: NotFoundError,
    409: ConflictError,
    413: InvalidRequestError,
    422: InvalidRequestError,
    429: RateLimitError,
}


def api_error(status: int, body: str, retry_after: float | None) -> ApiError:
    kind = _BY_STATUS.get(status, ServerError if status >= 500 else ApiError)
    try:
        problem = decode(Problem, json.loads(body))
    except ValueError:
        problem = None
    if isinstance(problem, Problem) and isinstance(problem.detail, str):
        return kind(status, problem.detail, problem.code, problem.errors or (), retry_after)
    if status < 400:
        return kind(status, "the response is a redirect, which is never followed; set url to the API's own address")
    return kind(status, "the response is not the API's; it may come from a proxy", retry_after=retry_after)


class VerificationError(HookferryError):
    """The request must not be trusted, or cannot be read."""

    def __init__(
        self, reason: Literal["missing_header", "malformed_header", "mismatch", "outside_tolerance", "malformed_body"], message: str
    ) -> None:
        super().__init__(reason, message)
        self.reason = reason

    def __str__(self) -> str:
        return str(self.args[1])
