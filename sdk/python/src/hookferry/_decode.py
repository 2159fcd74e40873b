"""Makes the dataclasses of models from parsed JSON."""

from dataclasses import is_dataclass
from datetime import datetime
from decimal import Decimal
from functools import cache
from types import UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints


def decode(kind: Any, value: Any) -> Any:
    """Leaves room for a server of another release: an unknown field is ignored, and a missing one is None."""
    choices = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    for choice in choices:
        if isinstance(value, dict) and isinstance(choice, type) and is_dataclass(choice):
            # A field that is named like a keyword ends in an underscore.
            return choice(**{name: decode(hint, value.get(name.removesuffix("_"))) for name, hint in _fields(choice)})
        if isinstance(value, dict) and get_origin(choice) is dict:
            return {key: decode(get_args(choice)[1], item) for key, item in value.items()}
        if isinstance(value, list) and get_origin(choice) is list:
            return [decode(get_args(choice)[0], item) for item in value]
        if isinstance(value, str) and choice is datetime:
            return datetime.fromisoformat(value)
        if isinstance(value, int | Decimal) and choice is float:
            return float(value)
    return value


@cache
def _fields(model: type) -> list[tuple[str, Any]]:
    return list(get_type_hints(model).items())
