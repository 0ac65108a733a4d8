"""Running a request in a call's context, with secrets removed from its errors and warnings."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from .errors import WsearchError
from .gateway.context import CallContext
from .models.requests import FetchRequest, QuestionsRequest, Request
from .models.responses import FetchResponse, Notice, Response, SearchResponse
from .privacy import redact

# Warnings that quote what was looked for in a page. Changing a word would make them false.
QUOTING = ("not_found", "terms_absent")


def execute(context: CallContext, request: Request) -> Response:
    """Return the whole response, before any limit on its size."""
    own_keys = context.settings.secrets()
    with redacting_errors(own_keys):
        return redact_response(_dispatch(context, request), own_keys)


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


def redact_response(response: Response, own_keys: Sequence[str]) -> Response:
    """Remove secrets from a response's warnings and nested errors, in place."""
    response.warnings[:] = [
        Notice(code, redact(text, "off" if code in QUOTING else "secrets", own_keys=own_keys).text)
        for code, text in response.warnings
    ]
    for error in errors_in(response):
        redact_error(error, own_keys)
    return response


def errors_in(response: Response) -> list[WsearchError]:
    """Return the response's own error and those of its pages."""
    errors = [getattr(response, "error", None)]
    if isinstance(response, FetchResponse):
        errors += [page.error for page in response.pages]
    elif isinstance(response, SearchResponse):
        errors += [result.content_error for result in response.results]
    return [error for error in errors if error]


def redact_error(error: WsearchError, own_keys: Sequence[str]) -> WsearchError:
    """Remove secrets from an error, in place. Errors quote what was typed or received."""
    error.message = redact(error.message, own_keys=own_keys).text
    error.args = (error.message,)
    for cause in error.causes:
        redact_error(cause, own_keys)
    return error


@contextmanager
def redacting_errors(own_keys: Sequence[str]) -> Iterator[None]:
    try:
        yield
    except WsearchError as error:
        redact_error(error, own_keys)
        raise
