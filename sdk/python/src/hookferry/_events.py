"""Reads the events of a verified body."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from ._errors import VerificationError

_FIELD_TYPES = dict.fromkeys(["id", "event_id", "type", "event_type", "occurredAt", "timestamp", "version"], str) | {"headers": dict}
_NO_ENVELOPE = 'the body is not an envelope; for a raw or transformed body, set envelope="raw"'


@dataclass(frozen=True, kw_only=True)
class WebhookEvent:
    """One event, in the same shape for every profile, whether it came alone or in a batch."""

    id: str
    """An event can come more than once, always with this id."""
    type: str
    occurred_at: datetime | None
    """A raw body has no time."""
    data: Any
    """A number with a fraction or an exponent is a Decimal."""
    version: str | None
    """The payload version that data is in, if there are versions."""
    test: bool
    """It was sent by Test, and reports nothing that happened."""
    headers: Mapping[str, str] = field(repr=False)
    """The request's headers, and for an event in a batch those that were forwarded with it. The names are in lower case."""


def read_events(body: Any, headers: Mapping[str, str], header_prefix: str, raw: bool) -> list[WebhookEvent]:
    def header(suffix: str) -> str | None:
        return headers.get(f"{header_prefix.lower()}-{suffix}")

    def read(envelope: Any) -> WebhookEvent:
        if not _is_envelope(envelope):
            raise VerificationError("malformed_body", _NO_ENVELOPE)
        event_id = envelope.get("event_id") or envelope.get("id") or headers.get("webhook-id") or header("event-id")
        event_type = envelope.get("event_type") or envelope.get("type") or header("event-type")
        if not event_id or not event_type:
            raise VerificationError("missing_header", f"no header that starts with {header_prefix} has the event's id and type")
        return WebhookEvent(
            id=event_id,
            type=event_type,
            occurred_at=_time(envelope.get("occurredAt") or envelope.get("timestamp")),
            data=envelope["data"],
            version=envelope.get("version") or header("event-version"),
            test=envelope.get("test") is True,
            headers={name.lower(): value for name, value in envelope.get("headers", {}).items()} | dict(headers),
        )

    # Only a raw body can be an array without being a batch.
    if isinstance(body, list) and (not raw or header("batch-size")):
        return [read(element) for element in body]
    return [read({"data": body, "test": header("delivery-test") == "true"} if raw else body)]


def _is_envelope(body: object) -> bool:
    """A raw or transformed body may have a field named data too."""
    if not isinstance(body, dict) or "data" not in body:
        return False
    return all(isinstance(value, _FIELD_TYPES.get(name, object)) for name, value in body.items())


def _time(text: str | None) -> datetime | None:
    try:
        return datetime.fromisoformat(text) if text else None
    except ValueError:
        raise VerificationError("malformed_body", _NO_ENVELOPE) from None
