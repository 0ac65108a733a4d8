"""Sending an operation: in its slot, with its cost reserved, and again if that may help."""

import time
from math import inf

from ..errors import TransferError, WsearchError
from ..models.http import HttpResponse
from ..models.responses import Notice
from ..net.deadline import POLL_SECONDS, RETRY_WITH_MORE_TIME, Transfer
from ..net.retry import pause_before_retry
from ..privacy import mask_keys
from ..providers.base import Provider
from ..providers.reader import PageError
from ..storage.ledger import Reservation
from ..storage.pacing import Slot
from ..text import dollars
from ..urls import without_login
from .checks import spending_error
from .context import CallContext
from .operation import Operation, Outcome, T
from .waiting import max_wait, wait_for_breaker, wait_for_slot

# A failure after this long counts as a stall, not as this caller's short timeout.
_STALL_SECONDS = 9.0
# How long a failure makes other calls pass the provider over.
_OUTAGE_SECONDS = {"auth": 300, "quota": 900, "network": 60, "provider": 60}
_LONGEST_HOLD_AFTER_429 = 3600.0
_LONGEST_HOLD_OF_A_HOST = 60.0
_LONGEST_HOLD = 86400.0
_PAGE_ATTEMPTS = 2
_QUIET_SECONDS = 0.25
# A pause this long is announced in a batch, which would otherwise look stuck.
_NOTABLE_PAUSE = 5.0


def send_with_retries(
    operation: Operation[T], context: CallContext, has_fallback: bool
) -> Outcome[T]:
    if refusal := spending_error(context, operation.name, operation.max_cost):
        raise refusal
    if not operation.send:
        url = operation.request.url
        context.resources.connections(url).prepare(url, public_only=_is_guarded(operation, context))
    attempt = 0
    while True:
        attempt += 1
        wait_for_breaker(operation.name, context, has_fallback)
        with (
            wait_for_slot(operation, context, max_wait(context, has_fallback)) as slot,
            context.resources.noting_cancellation(),  # Before the slot passes to the next call.
        ):
            # The call may have been cancelled, or the provider paused, during the wait.
            context.deadline.raise_if_cancelled()
            if operation.provider:
                _wait_out_cancellations(context)
            if refusal := spending_error(context, operation.name, 0):
                raise refusal
            started = time.monotonic()
            try:
                return _send_once(operation, context, slot)
            except WsearchError as error:
                pause = _pause_before_retry(operation, context, error, attempt, has_fallback)
                _record_failure(operation, context, error, started, is_final=pause is None)
                if pause is None:
                    raise
                context.log(f"{error.message} Trying again in {pause:.1f} s.")
                if error.code == "rate_limit":
                    pause = 0  # The hold on the queue does the waiting.
        context.deadline.sleep(pause)


def _wait_out_cancellations(context: CallContext) -> None:
    """Calls that are cancelled together learn of it one by one, and this one may be the next."""
    while context.deadline.left() and context.resources.since_cancellation() < _QUIET_SECONDS:
        context.deadline.sleep(POLL_SECONDS)


def _pause_before_retry(
    operation: Operation[T],
    context: CallContext,
    error: WsearchError,
    attempt: int,
    has_fallback: bool,
) -> float | None:
    """Return how long to wait before trying again, or None to give up. A 429 holds the queue."""
    pause = pause_before_retry(error, attempt)
    limited = error.code == "rate_limit"
    if limited:
        longest = _LONGEST_HOLD_AFTER_429 if operation.provider else _LONGEST_HOLD_OF_A_HOST
        context.pacer.hold(operation.queue_key, min(pause or error.retry_after or 1, longest))
    if context.breaker and operation.provider and (error.retry_after or 0) >= _NOTABLE_PAUSE:
        context.breaker.announce(
            f"{operation.name} asked for a pause of {error.retry_after:.0f} s."
        )
    if pause is None or (not operation.provider and attempt >= _PAGE_ATTEMPTS):
        return None
    is_outside_deadline = limited and operation.provider
    if pause >= min(
        max_wait(context, has_fallback), inf if is_outside_deadline else context.deadline.left()
    ):
        return None
    return pause


def _record_failure(
    operation: Operation[T],
    context: CallContext,
    error: WsearchError,
    started: float,
    is_final: bool,
) -> None:
    """Tell the batch's circuit breaker, and other processes, that the provider is in trouble."""
    if not operation.provider:
        return
    # A page that a provider cannot read is no sign of trouble with the provider.
    has_failed = is_final and error.code in ("network", "provider") and not operation.page_url
    needs_user = error.code in ("auth", "quota")
    # A malformed reply or a short timeout does not mean that it is down for other callers.
    is_down = has_failed and (error.temporary or time.monotonic() - started >= _STALL_SECONDS)
    if is_down or needs_user:
        context.pacer.mark_outage(operation.queue_key, error.code, _OUTAGE_SECONDS[error.code])
    if context.breaker and (has_failed or needs_user or error.code == "rate_limit"):
        context.breaker.failed(operation.name, error, started)


def _is_guarded(operation: Operation[T], context: CallContext) -> bool:
    """A provider's address comes from the user's settings; a page's may come from anyone."""
    return not operation.provider and not context.settings.allow_private


def _send_once(operation: Operation[T], context: CallContext, slot: Slot) -> Outcome[T]:
    name, provider = operation.name, operation.provider
    if not context.deadline.left():
        message = f"No time was left to ask {name}."
        raise WsearchError("network", message, RETRY_WITH_MORE_TIME)
    transfer = Transfer(context.deadline, context.settings.allow_ranges or ())
    cost = operation.max_cost
    reservation = _reserve(name, cost, context) if provider else None
    context.request_costs[attempt := object()] = cost
    try:
        response = _transfer(operation, context, transfer)
        if not 200 <= response.status < 300:
            cost = 0.0
        if provider:
            slot.sent_at, slot.rate = response.sent_at, provider.rate(response.headers)
            response = _without_key(response, provider, context)
            if seconds := provider.pause(response):
                context.pacer.hold(operation.queue_key, min(seconds, _LONGEST_HOLD))
        parsed = operation.parse(response)
        slot.succeeded = True
        if parsed.cost is not None:
            cost = parsed.cost
    except PageError as error:  # A page that a provider failed to read may be free.
        cost = cost if error.cost is None else error.cost
        raise
    finally:
        cost = 0.0 if transfer.unsent else cost
        context.charges.append(cost)
        context.request_costs[attempt] = cost
        if reservation:
            context.ledger.settle(reservation, cost, counted=not transfer.unsent)
    if context.breaker and provider:
        context.breaker.succeeded(name)
    if response.status == 200:
        kind = "search" if provider and not operation.page_url else "page"
        context.store(operation.cache_key, kind, response.body, operation.cache_ttl)
    return Outcome(parsed.value, response.body, cached=False)


def _transfer(operation: Operation[T], context: CallContext, transfer: Transfer) -> HttpResponse:
    request, started = operation.request, time.monotonic()
    # A search provider has no need to tie the user's name to the queries.
    is_site = not operation.provider or "source" in operation.provider.roles
    context.log(
        f"{operation.name}: {'POST' if request.body else 'GET'} {without_login(request.url)}"
    )
    try:
        response = (
            operation.send()
            if operation.send
            else context.resources.connections(request.url).send(
                request,
                transfer,
                max_bytes=operation.max_bytes,
                contact=context.settings.contact if is_site else None,
                public_only=_is_guarded(operation, context),
            )
        )
    except TransferError as error:
        if not operation.provider:
            raise
        code = "provider" if error.code == "unreadable" else error.code
        raise error.replace(code=code, message=f"{operation.name}: " + error.message) from None
    seconds, size = time.monotonic() - started, len(response.body)
    context.log(f"{operation.name}: HTTP {response.status} in {seconds:.3f} s, {size} bytes")
    return response


def _without_key(response: HttpResponse, provider: Provider, context: CallContext) -> HttpResponse:
    """Mask the key in a reply that echoes it, before anything parses, prints or stores it."""
    key = provider.account.key
    if key and key in context.settings.secrets():
        masked = mask_keys(response.body.decode(errors="surrogateescape"), [key])
        return response._replace(body=masked.encode(errors="surrogateescape"))
    return response


def _reserve(name: str, cost: float, context: CallContext) -> Reservation | None:
    """Charge the ledger in advance. Without a budget, an unusable ledger is only a warning."""
    try:
        return context.ledger.reserve(name, cost, context.budget)
    except WsearchError as error:
        if error.code == "budget":
            raise
        if cost:
            unrecorded = f"{dollars(cost)} was not recorded. {error.message} {error.hint}"
            context.notices.append(Notice("ledger", unrecorded))
        return None
