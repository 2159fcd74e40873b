from datetime import UTC, date, datetime
from decimal import Decimal
from types import MappingProxyType

import pytest

from hookferry import RawJson, dump_json, parse_json

ORDINARY = ["12345678901234567890", "0.1000000000000000055", "1.10", "1.0", "0.00000001", "0.00000000"]
EXTREME = ["-0", "-0.0", "1E+400", "1E-400", "1e" + "9" * 30, "9" * 5000]


@pytest.mark.parametrize("number", ORDINARY + EXTREME, ids=lambda number: number[:22])
def test_every_digit_is_kept(number: str) -> None:
    text = f'{{"a":[{number},"{number}"],"b":{number}}}'
    assert dump_json(parse_json(text)) == text


def test_other_values_are_written_exactly() -> None:
    value = [RawJson('{ "a": 1e2 }'), datetime(2026, 3, 1, tzinfo=UTC), date(2026, 3, 1), MappingProxyType({"a": range(2)}), 0.1]
    assert dump_json(value) == '[{ "a": 1e2 },"2026-03-01T00:00:00+00:00","2026-03-01",{"a":[0,1]},0.1]'


@pytest.mark.parametrize("value", [float("nan"), Decimal("Infinity"), datetime(2026, 3, 1), b"bytes", object()], ids=type)
def test_what_json_cannot_hold_is_refused(value: object) -> None:
    with pytest.raises((ValueError, TypeError), match=r"JSON|time zone"):
        dump_json({"a": value})


@pytest.mark.parametrize("text", ['1, "tenant": "other"', "NaN", ""])
def test_raw_json_is_one_value(text: str) -> None:
    with pytest.raises(ValueError):
        RawJson(text)
