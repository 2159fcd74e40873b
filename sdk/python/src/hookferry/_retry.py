"""When a request is sent again, and after how long."""

import random
import time
from email.utils import parsedate_to_datetime

from ._errors import ApiError, HookferryError, NetworkError

MAX_RETRY_AFTER = 60
"""A caller who is asked to wait for more seconds than this gets the error instead."""


def is_transient(error: HookferryError) -> bool:
    return isinstance(error, NetworkError) or (isinstance(error, ApiError) and error.status in (408, 429, 500, 502, 503, 504))


def retry_delay(error: HookferryError, earlier_retries: int) -> float:
    """Doubles from half a second to 8 seconds, less up to half at random, unless the response named a delay."""
    if isinstance(error, ApiError) and error.retry_after is not None:
        return error.retry_after
    return 0.5 * 2.0 ** min(earlier_retries, 4) * random.uniform(0.5, 1)


def parse_retry_after(header: str) -> float | None:
    """Reads seconds or a date."""
    try:
        return float(header) if header.replace(".", "", 1).isdigit() else max(parsedate_to_datetime(header).timestamp() - time.time(), 0)
    except ValueError:
        return None
