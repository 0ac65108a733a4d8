"""Waiting for a slot: behind other requests to the same service, or behind an identical one."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext

from ..errors import WsearchError
from ..messages import Advice, Message, Option
from ..storage.pacing import Limits, Slot
from .checks import spending_error
from .context import CallContext
from .operation import Operation, T

RETRY_WITH_MORE_TIME = Message("Try again", Advice(", or raise ", Option("timeout")), ".")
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


def wait_for_rest(name: str, context: CallContext, has_fallback: bool) -> None:
    """In a batch, wait while the provider has a short rest. Raise if the line should not wait."""
    while context.breaker and (seconds := context.breaker.rest_left(name)):
        if refusal := context.breaker.refusal(name, can_wait=not has_fallback):
            raise refusal
        with context.deadline.paused():
            context.deadline.sleep(min(seconds, 0.5))


@contextmanager
def wait_for_slot(operation: Operation[T], context: CallContext, longest: float) -> Iterator[Slot]:
    """Wait for the service's rate and concurrency, and for a pause of up to `longest` seconds."""
    name, provider = operation.name, operation.provider
    limits, code, hint = _PAGE_LIMITS, "network", RETRY_WITH_MORE_TIME
    if provider:
        chosen = context.settings.limits(name)
        limits = Limits(chosen.concurrency, provider.default_rate, chosen.rate)
        code, hint = "rate_limit", hint + f" See {name}.rate and .concurrency."
    too_late = WsearchError(
        code, f"The deadline passed while {name} was busy with other requests.", hint
    )

    def on_wait(held: float) -> None:
        _require_allowed(context, name, operation.max_cost, too_late, is_page=not provider)
        if held > longest:
            raise WsearchError(
                "rate_limit",
                f"{name} has asked for a pause, which lasts {held:.0f} s more.",
                provider.limit_hint(held) if provider else "Try again then, or use another source.",
                retry_after=held,
            )

    with ExitStack() as stack:
        with (
            context.deadline.paused()
            if context.waits_outside_deadline and provider
            else nullcontext()
        ):
            queued = context.pacer.slot(operation.queue_key, limits, on_wait, context.started)
            slot = stack.enter_context(queued)
        yield slot


@contextmanager
def wait_for_identical_request(key: str, name: str, context: CallContext) -> Iterator[None]:
    """Let one of several identical requests go first, so the others find its reply cached."""
    too_late = WsearchError(
        "network",
        f"The deadline passed while {name} was busy with the same request, sent earlier.",
        RETRY_WITH_MORE_TIME,
    )

    def on_wait(_held: float) -> None:
        _require_allowed(context, name, 0, too_late)

    with ExitStack() as stack:
        with context.deadline.paused() if context.waits_outside_deadline else nullcontext():
            stack.enter_context(context.pacer.slot(key, Limits(1), on_wait, context.started))
        yield


def _require_allowed(
    context: CallContext, name: str, cost: float, too_late: WsearchError, is_page: bool = False
) -> None:
    context.deadline.raise_if_cancelled()
    if error := spending_error(context, name, cost):
        raise error
    if not context.deadline.left() and (is_page or not context.waits_outside_deadline):
        raise too_late
