"""Running a request in a call's context, with secrets removed from its errors and warnings."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from .errors import WsearchError
from .gateway.context import CallContext
from .messages import Caller, render
from .models.requests import TOOL_OPTIONS, FetchRequest, QuestionsRequest, Request
from .models.responses import FetchResponse, Notice, Plan, Response, SearchResponse
from .privacy import redact

# Warnings that quote what was looked for in a page. Changing a word would make them false.
QUOTING = ("not_found", "terms_absent")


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
    from .searching.search import plan_search, search

    return (plan_search if request.dry_run else search)(context, request)


def redact_response(
    response: Response, own_keys: Sequence[str], caller: Caller = "shell"
) -> Response:
    """Word a response's warnings and errors for the caller, without secrets, in place."""
    response.warnings[:] = [
        Notice(code, _worded(text, own_keys, caller, "off" if code in QUOTING else "secrets"))
        for code, text in response.warnings
    ]
    if isinstance(response, FetchResponse):
        for page in response.pages:
            page.error = page.error and redact_error(page.error, own_keys, caller)
    if isinstance(response, SearchResponse):
        for result in response.results:
            error = result.content_error
            result.content_error = error and redact_error(error, own_keys, caller)
    elif not isinstance(response, Plan):
        response.error = response.error and redact_error(response.error, own_keys, caller)
    return response


def errors_in(response: Response) -> list[WsearchError]:
    """Return the response's own error and those of its pages."""
    errors = [getattr(response, "error", None)]
    if isinstance(response, FetchResponse):
        errors += [page.error for page in response.pages]
    elif isinstance(response, SearchResponse):
        errors += [result.content_error for result in response.results]
    return [error for error in errors if error]


def redact_error(
    error: WsearchError, own_keys: Sequence[str], caller: Caller = "shell"
) -> WsearchError:
    """Return the error worded for the caller, without secrets. Errors quote what was typed."""
    return error.replace(
        message=_worded(error.message, own_keys, caller, "secrets"),
        hint=_worded(error.hint, own_keys, caller, "off"),
        causes=[redact_error(cause, own_keys, caller) for cause in error.causes],
    )


@contextmanager
def redacting_errors(own_keys: Sequence[str], caller: Caller = "python") -> Iterator[None]:
    try:
        yield
    except WsearchError as error:
        raise redact_error(error, own_keys, caller) from None


def _worded(message: str, own_keys: Sequence[str], caller: Caller, level: str) -> str:
    def clean(text: str, is_quote: bool) -> str:
        return redact(text, "off" if is_quote else level, own_keys=own_keys).text

    return render(message, caller, TOOL_OPTIONS if caller in ("tool", "mcp") else None, clean)
