"""Call Hookferry's API, verify its webhooks, and pull events."""

from . import models
from ._client import AsyncHookferry, Hookferry
from ._errors import (
    ApiError,
    AuthenticationError,
    ConflictError,
    ForbiddenError,
    HookferryError,
    InvalidRequestError,
    NetworkError,
    NotFoundError,
    RateLimitError,
    RequestTimeoutError,
    ServerError,
    VerificationError,
)
from ._events import WebhookEvent
from ._json import RawJson, dump_json, parse_json
from ._legacy_signature import LegacySignature
from ._pages import AsyncPages, Pages
from ._pull import PullConsumer
from ._pull_async import AsyncPullConsumer
from ._verifier import Verifier

__all__ = [
    "ApiError",
    "AsyncHookferry",
    "AsyncPages",
    "AsyncPullConsumer",
    "AuthenticationError",
    "ConflictError",
    "ForbiddenError",
    "Hookferry",
    "HookferryError",
    "InvalidRequestError",
    "LegacySignature",
    "NetworkError",
    "NotFoundError",
    "Pages",
    "PullConsumer",
    "RateLimitError",
    "RawJson",
    "RequestTimeoutError",
    "ServerError",
    "VerificationError",
    "Verifier",
    "WebhookEvent",
    "dump_json",
    "models",
    "parse_json",
]
