"""When to try again, and what a reply's headers say about the allowed pace."""

import re
import time
from collections.abc import Mapping

from ..errors import TransferError, WsearchError

_UNIX_TIME_FLOOR = 1e9


def pause_before_retry(error: WsearchError, attempt: int) -> float | None:
    """Seconds to wait after failed attempt number `attempt`, or None to give up."""
    if error.code == "rate_limit":
        allowed, backoff = 4, float(attempt)
    else:
        # A broken transfer may have been billed, so it gets only one more try.
        allowed = 2 if isinstance(error, TransferError) and error.sent else 3
        backoff = 0.25 * 2 ** (attempt - 1)
    if not error.temporary or attempt >= allowed:
        return None
    return backoff if error.retry_after is None else error.retry_after


def retry_after(status: int, headers: Mapping[str, str]) -> float | None:
    """Return the seconds that a refusal's headers ask the client to wait."""
    if "retry-after" in headers:
        return _seconds_until(headers["retry-after"])
    # Of several windows, such as a second's and a month's, only the first is worth waiting for.
    remaining = headers.get("x-ratelimit-remaining", "0").split(",")[0].strip()
    if status == 429 and remaining == "0" and "x-ratelimit-reset" in headers:
        return _seconds_until(headers["x-ratelimit-reset"].split(",")[0])
    return None


def _seconds_until(value: str) -> float | None:
    """Seconds from now, given as seconds, Unix time, an ISO time or an HTTP date."""
    from datetime import UTC, datetime
    from email.utils import parsedate_to_datetime

    value = value.strip()
    if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", value):
        number = float(value)
        return number if number < _UNIX_TIME_FLOOR else max(0.0, number - time.time())
    try:
        when = (datetime.fromisoformat if value[:1].isdigit() else parsedate_to_datetime)(value)
        return max(0.0, when.replace(tzinfo=when.tzinfo or UTC).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None


def advertised_rate(headers: Mapping[str, str]) -> float | None:
    """Requests a second, from a policy header with a one-second window (`50;w=1`)."""
    policy = headers.get("x-ratelimit-policy") or headers.get("ratelimit-policy") or ""
    match = policy and re.search(r"\b([1-9][0-9]{0,5}); ?w=1\b", policy)
    return float(match[1]) if match else None
