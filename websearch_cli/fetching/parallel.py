"""Read several URLs at once, inside one deadline."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from math import ceil, inf
from typing import TypeVar

from ..errors import WsearchError, as_failure
from ..gateway.context import CallContext
from ..messages import Advice, Message, Option
from ..net.deadline import Deadline
from ..net.threads import BackgroundTask
from .safe_urls import checked_url

T = TypeVar("T")

# Time past the deadline for a reader to notice it, close its socket and settle its cost.
_GRACE_SECONDS = 0.3
_GLANCE_SECONDS = 0.01


def read_all(
    urls: Sequence[str],
    context: CallContext,
    read: Callable[[str, CallContext], T],
    by_fragment: bool = False,
    *,
    in_search: bool = False,
) -> list[T | WsearchError]:
    """Read the URLs at once, and each page only once, however many of its fragments are named."""
    seconds = min(context.settings.timeout, ceil(context.deadline.left()) or inf)
    wait_deadline = with_grace(context.deadline, _GRACE_SECONDS)
    keys = [url if by_fragment else url.partition("#")[0] for url in urls]
    distinct = dict(zip(keys, urls, strict=True))
    requests_before = len(context.request_costs)
    tasks = {
        key: BackgroundTask(partial(lambda url: read(checked_url(context, url), context), url))
        for key, url in distinct.items()
    }

    # Once the requests have left, load the parser while waiting. A cache hit sends none.
    sent = requests_before
    while context.deadline.left() > 1 and not all(t.wait(_GLANCE_SECONDS) for t in tasks.values()):
        context.deadline.raise_if_cancelled()
        earlier, sent = sent, len(context.request_costs)
        if requests_before < earlier == sent:
            _prepare_to_convert(in_search)
            break

    def outcome(key: str) -> T | WsearchError:
        try:
            return tasks[key].result(wait_deadline)
        except Exception as error:  # One page must not take the others down.
            failure = as_failure(error)
            timed_out = failure.code == "network" and not context.deadline.left()
            if timed_out or isinstance(error, TimeoutError):
                return too_slow(seconds, alone=len(tasks) == 1 and not in_search)
            return failure

    return list(map(outcome, keys))


def _prepare_to_convert(and_rank: bool) -> None:
    """Load the modules and the model that an HTML page needs, and those that rank passages."""
    if not find_spec("turbohtml"):  # Reading a page will say that it is missing.
        return
    from ..extract.html.content.scoring import shipped_model
    from .stand_ins import compile_patterns

    ranking = ("..document.across", ".page_view", "snowballstemmer") if and_rank else ()
    for name in ("..extract.html.page", ".interpret", "..privacy.secrets", *ranking):
        import_module(name, __package__)
    shipped_model()
    compile_patterns()


def with_grace(deadline: Deadline, seconds: float) -> Deadline:
    """Return a deadline that ends this much later, and is cancelled with this one."""
    return Deadline(deadline.left() + seconds, cancel_flags=deadline.cancel_flags)


def too_slow(seconds: float, alone: bool) -> WsearchError:
    longer = Advice(", with a longer ", Option("timeout"))
    hint = Message("Try again" if alone else "Fetch it by itself", longer, ".")
    return WsearchError("network", f"The page was not read within {seconds:.1f} s.", hint)
