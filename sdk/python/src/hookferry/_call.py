"""A request, as a generated method describes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Self
from urllib.parse import quote
from uuid import uuid4

from ._json import rfc3339


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    query: Mapping[str, object] = field(default_factory=dict)
    body: object = field(default=None, repr=False)
    repeatable: bool = False
    """Sending it twice does no harm."""
    idempotency_key: str | None = None

    def with_idempotency_key(self, key: str | None) -> Self:
        if key and not (key.isascii() and key.isprintable() and key == key.strip()):
            raise ValueError("idempotency_key must be printable ASCII, with no space at either end")
        return replace(self, idempotency_key=key or str(uuid4()), repeatable=True)

    def with_cursor(self, cursor: str) -> Self:
        return replace(self, query={**self.query, "cursor": cursor})

    def parameters(self) -> dict[str, str]:
        return {name: _parameter(value) for name, value in self.query.items() if value is not None}


def _parameter(value: object) -> str:
    match value:
        case datetime():
            return rfc3339(value)
        case bool():
            return str(value).lower()
        case list() | tuple() | set():
            return ",".join(map(_parameter, value))
    return str(value)


def route(template: str, *values: str) -> str:
    for value in values:
        # Once a proxy has cleaned the path, these would name another route, such as the tenant's erasure.
        if not isinstance(value, str) or not value.strip(".") or "/" in value:
            raise ValueError(f"{value!r} is not a tenant or an id")
    return template.format(*(quote(value, safe="") for value in values))
