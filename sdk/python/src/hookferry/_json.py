"""JSON that rounds no number."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal, InvalidOperation
from typing import Any, NoReturn
from uuid import UUID, uuid4


@dataclass(frozen=True)
class RawJson:
    """JSON that you already have as text. It is sent byte for byte."""

    text: str

    def __post_init__(self) -> None:
        # Anything but one whole value could change the document around it.
        json.loads(self.text, parse_float=str, parse_int=str, parse_constant=_refuse_constant)


def parse_json(text: str | bytes) -> Any:
    """Like json.loads, except that a number with a fraction or an exponent becomes a Decimal."""
    return json.loads(text, parse_float=_parse_decimal, parse_int=_parse_int, parse_constant=_refuse_constant)


def _parse_decimal(text: str) -> Decimal | RawJson:
    try:
        return Decimal(text)
    except InvalidOperation:  # The exponent has about 19 digits or more.
        return RawJson(text)


def _parse_int(text: str) -> int | Decimal:
    try:
        return Decimal(text) if text == "-0" else int(text)
    except ValueError:  # Python limits an int's digits, to 4,300 by default.
        return Decimal(text)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"JSON has no {name}")


def dump_json(value: object) -> str:
    """Like json.dumps, except that a Decimal and a RawJson keep every digit, and that NaN and Infinity raise ValueError.

    A date, a datetime and a UUID become strings.
    """
    # json cannot write a text as it is. So such a text passes as a string that no data can have.
    marker = uuid4().hex
    exact: list[str] = []

    def convert(item: object) -> object:
        match item:
            case Decimal() if not item.is_finite():
                _refuse_constant(str(item))
            case Decimal() | RawJson():
                exact.append(item.text if isinstance(item, RawJson) else _decimal_text(item))
                return marker
            case datetime():
                return rfc3339(item)
            case date() | UUID():
                return str(item)
            case Mapping():
                return dict(item)
            case Sequence() if not isinstance(item, bytes | bytearray | memoryview):
                return list(item)
        raise TypeError(f"{type(item).__name__} cannot be written as JSON")

    pieces = json.dumps(value, default=convert, allow_nan=False, ensure_ascii=False, separators=(",", ":")).split(f'"{marker}"')
    return "".join(piece + text for piece, text in zip(pieces, [*exact, ""], strict=True))


def _decimal_text(number: Decimal) -> str:
    """str would write 0.00000001 as 1E-8. The limit keeps 1e-999999 short."""
    return format(number, "f") if -100 <= int(number.as_tuple().exponent) < 0 else str(number)


def rfc3339(time: datetime) -> str:
    if time.utcoffset() is None:
        raise ValueError(f"{time} has no time zone; use, for example, datetime.now(UTC)")
    return time.isoformat()
