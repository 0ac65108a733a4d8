"""Run a request, and word its warnings and errors for the caller, without secrets."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from .errors import WsearchError
from .gateway.context import CallContext
from .messages import Caller, Message, Option, render
from .models.requests import TOOL_OPTIONS, FetchRequest, QuestionsRequest, Request
from .models.responses import FetchResponse, Notice, QuestionsResponse, Response, SearchResponse
from .privacy import redact


def execute(context: CallContext, request: Request) -> Response:
    """Return the whole response, before any limit on its size."""
    own_keys = context.settings.secrets()
    with redacting_errors(own_keys, context.caller):
        return redact_response(_dispatch(context, request), own_keys, context.caller)


def _dispatch(context: CallContext, request: Request) -> Response:
    # Each branch imports only what it needs, for a quick start.
    if isinstance(request, FetchRequest):
        from .fetching.fetch import fetch

        return fetch(context, request)
    if isinstance(request, QuestionsRequest):
        from .searching.questions import ask_questions, plan_questions

        return (plan_questions if request.dry_run else ask_questions)(context, request)
    if request.after:
        from .searching.last_search import following

        return following(context, request, request.after)
    if request.within:
        from .searching.within import plan_within, search_within

        return (plan_within if request.dry_run else search_within)(context, request)
    if request.max_requests:
        message = Message(Option("max_requests"), " needs ", Option("within"), ".")
        raise WsearchError("usage", message, "A web search is one request; leave it out.")
    from .searching.search import plan_search, search

    return (plan_search if request.dry_run else search)(context, request)


def redact_response(
    response: Response, own_keys: Sequence[str], caller: Caller = "shell"
) -> Response:
    """Word a response's warnings and errors for the caller, without secrets, in place."""
    response.warnings[:] = [
        Notice(code, worded(text, caller, own_keys, "credentials"))
        for code, text in response.warnings
    ]
    if isinstance(response, FetchResponse):
        for page in response.pages:
            page.error = page.error and redact_error(page.error, own_keys, caller)
    if isinstance(response, SearchResponse):
        for result in response.results:
            error = result.content_error
            result.content_error = error and redact_error(error, own_keys, caller)
    if isinstance(response, FetchResponse | QuestionsResponse):
        response.error = response.error and redact_error(response.error, own_keys, caller)
    return response


def redact_error(
    error: WsearchError, own_keys: Sequence[str], caller: Caller = "shell"
) -> WsearchError:
    """Return the error worded for the caller, without secrets. Errors quote what was typed."""
    return error.replace(
        message=worded(error.message, caller, own_keys, "credentials"),
        hint=worded(error.hint, caller, own_keys),
        causes=[redact_error(cause, own_keys, caller) for cause in error.causes],
    )


@contextmanager
def redacting_errors(own_keys: Sequence[str], caller: Caller = "python") -> Iterator[None]:
    try:
        yield
    except WsearchError as error:
        raise redact_error(error, own_keys, caller) from None


def worded(message: str, caller: Caller, own_keys: Sequence[str] = (), level: str = "off") -> str:
    """Return the message as the caller reads it. Quotes lose only `own_keys`."""

    def clean(text: str, is_quote: bool) -> str:
        return redact(text, "off" if is_quote else level, own_keys=own_keys).text

    return render(message, caller, TOOL_OPTIONS if caller in ("tool", "mcp") else None, clean)
