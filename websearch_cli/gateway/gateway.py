"""Running an operation. Every outbound request passes through `call`."""

from ..errors import WsearchError
from ..models.http import HttpResponse
from .checks import config_error, require_shareable
from .context import CallContext
from .operation import Operation, Outcome, T


def call(
    operation: Operation[T], context: CallContext, *, has_fallback: bool = False
) -> Outcome[T]:
    """Check, look in the cache, wait for a slot, reserve the cost, send, parse and retry.

    With `has_fallback`, it gives up rather than wait out a long pause.
    """
    # A search that is answered by `cached` alone never needs these.
    from .sending import send_with_retries
    from .waiting import wait_for_identical_request

    context.deadline.raise_if_cancelled()
    if operation.provider and (error := config_error(operation.provider)):
        raise error
    if operation.page_url:
        require_shareable(context, operation.page_url, operation.name)
    with context.resources.in_use():
        if not operation.cache_ttl or context.no_cache:
            return send_with_retries(operation, context, has_fallback)
        if found := cached(operation, context):
            return found
        with wait_for_identical_request(operation.cache_key, operation.name, context):
            return cached(operation, context) or send_with_retries(operation, context, has_fallback)


def cached(operation: Operation[T], context: CallContext) -> Outcome[T] | None:
    """Return the cached outcome, if there is one and the call may use it."""
    key, ttl = operation.cache_key, operation.cache_ttl
    if context.no_cache or not ttl or not (entry := context.cache.get(key, ttl)):
        return None
    try:
        parsed = operation.parse(HttpResponse(200, {}, entry.body, entry.stored))
    except WsearchError:
        return None  # A damaged entry is only a miss.
    if entry.expires < entry.stored + ttl:
        context.cache.extend(key, entry.stored + ttl)
    context.log(f"{operation.name}: from the cache")
    if operation.provider:
        context.ledger.count_hit(operation.name)
    return Outcome(parsed.value, entry.body, cached=True)
