"""Waiting for a slot: behind other requests to the same service, or behind an identical one."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext

from ..errors import WsearchError
from ..net.deadline import RETRY_WITH_MORE_TIME
from ..storage.pacing import Limits, Slot
from .checks import spending_error
from .context import CallContext
from .operation import Operation, T

# As many as a browser opens to one host.
_PAGE_LIMITS = Limits(concurrency=6)
# With another provider to turn to, a longer wait is not worth it.
_MAX_WAIT_WITH_FALLBACK = 5.0
# Outside the deadline, a pause of a minute is waited out.
_MAX_FREE_WAIT = 65.0


def max_wait(context: CallContext, has_fallback: bool) -> float:
    """Return the longest pause that is worth waiting out."""
    left = max(context.deadline.left(), _MAX_FREE_WAIT if context.waits_outside_deadline else 0)
    return min(left, _MAX_WAIT_WITH_FALLBACK) if has_fallback else left


def wait_for_breaker(name: str, context: CallContext, has_fallback: bool) -> None:
    """In a batch, wait while the provider has a short pause. Raise if the line should not wait."""
    while context.breaker and (seconds := context.breaker.pause_left(name)):
        if refusal := context.breaker.refusal(name, can_wait=not has_fallback):
            raise refusal
        with context.deadline.paused():
            context.deadline.sleep(min(seconds, 0.5))


def wait_for_slot(
    operation: Operation[T], context: CallContext, longest: float
) -> AbstractContextManager[Slot]:
    """Wait for the service's rate and concurrency, and for a pause of up to `longest` seconds."""
    name, provider = operation.name, operation.provider
    limits, code, hint = _PAGE_LIMITS, "network", RETRY_WITH_MORE_TIME
    if provider:
        chosen = context.settings.limits(name)
        limits = Limits(chosen.concurrency, provider.default_rate, chosen.rate)
        code, hint = "rate_limit", hint + f" See {name}.rate and .concurrency."
    is_timed = not (provider and context.waits_outside_deadline)

    def on_wait(held: float) -> None:
        _require_allowed(context, name, operation.max_cost)
        if is_timed and not context.deadline.left():
            message = f"The deadline passed while {name} was busy with other requests."
            raise WsearchError(code, message, hint)
        if held > longest:
            raise WsearchError(
                "rate_limit",
                f"{name} has asked for a pause, which lasts {held:.0f} s more.",
                provider.limit_hint(held) if provider else "Try again then, or use another source.",
                retry_after=held,
            )

    return _queue(context, operation.queue_key, limits, on_wait, is_timed)


def wait_for_identical_request(
    key: str, name: str, context: CallContext
) -> AbstractContextManager[Slot]:
    """Let one of several identical requests go first, so the others find its reply cached."""
    is_timed = not context.waits_outside_deadline

    def on_wait(_held: float) -> None:
        _require_allowed(context, name, 0)
        if is_timed and not context.deadline.left():
            busy = f"The deadline passed while {name} was busy with the same request, sent earlier."
            raise WsearchError("network", busy, RETRY_WITH_MORE_TIME)

    return _queue(context, key, Limits(1), on_wait, is_timed)


@contextmanager
def _queue(
    context: CallContext, key: str, limits: Limits, on_wait: Callable[[float], None], is_timed: bool
) -> Iterator[Slot]:
    """Hold a slot. Unless `is_timed`, the wait for it does not use up the deadline."""
    with ExitStack() as stack:
        with nullcontext() if is_timed else context.deadline.paused():
            slot = stack.enter_context(context.pacer.slot(key, limits, on_wait, context.started))
        yield slot


def _require_allowed(context: CallContext, name: str, cost: float) -> None:
    context.deadline.raise_if_cancelled()
    if error := spending_error(context, name, cost):
        raise error
