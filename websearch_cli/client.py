"""The Client. Every way in, the command included, starts here."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from threading import Event
from typing import TYPE_CHECKING, Literal, Self, Unpack, cast, overload

from .dispatch import execute, redact_error, redact_response, redacting_errors
from .display import Display
from .errors import WsearchError, as_failure
from .gateway.context import CallContext
from .gateway.resources import Resources
from .messages import Caller
from .models.arguments import FetchOptions, QuestionsOptions, SearchOptions
from .models.requests import (
    FetchRequest,
    QuestionsRequest,
    R,
    Request,
    SearchRequest,
    parse_request,
    setting_overrides,
)
from .models.responses import (
    FetchResponse,
    Notice,
    Plan,
    QuestionsResponse,
    Response,
    SearchResponse,
)
from .net.deadline import Cancelled
from .output.fit import TokenLimit, check_room, fit, limit_for
from .output.json import to_compact_json
from .settings.loading import Settings

if TYPE_CHECKING:
    from .models.last_search import LastSearch
    from .models.progress import Update

_PYTHON = Display()


class Client:
    """Searches with its own settings and connections. Safe across threads.

    `settings` maps setting names to values, and outranks the environment and the config file,
    which are read once, here. With `isolated`, neither they nor ./.env are read.
    """

    def __init__(
        self, settings: Mapping[str, object] | None = None, *, isolated: bool = False
    ) -> None:
        given_keys = [str(v) for name, v in (settings or {}).items() if v and "key" in str(name)]
        with redacting_errors(given_keys):
            self._settings = Settings(settings, isolated=isolated)
        self._resources = Resources()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Cancel the calls that are running, and close connections and files."""
        self._resources.close()

    @overload
    def search(
        self, query: str, *, dry_run: Literal[False] = False, **options: Unpack[SearchOptions]
    ) -> SearchResponse: ...
    @overload
    def search(
        self, query: str, *, dry_run: Literal[True], **options: Unpack[SearchOptions]
    ) -> Plan: ...
    def search(self, query: str, **options: object) -> Response:
        """Search the web, or raise WsearchError. The options are the command's flags."""
        return self.run(self.parse(SearchRequest, query=query, **options))

    @overload
    def people_also_ask(
        self, query: str, *, dry_run: Literal[False] = False, **options: Unpack[QuestionsOptions]
    ) -> QuestionsResponse: ...
    @overload
    def people_also_ask(
        self, query: str, *, dry_run: Literal[True], **options: Unpack[QuestionsOptions]
    ) -> Plan: ...
    def people_also_ask(self, query: str, **options: object) -> Response:
        """List questions about a topic. A failure after the first request is in `.error`."""
        return self.run(self.parse(QuestionsRequest, query=query, **options))

    def fetch(self, urls: str | Sequence[str], **options: Unpack[FetchOptions]) -> FetchResponse:
        """Read pages as Markdown. Each has its own `.error`; it raises only if all of them fail."""
        return whole_or_raise(self.run(self.parse(FetchRequest, urls=urls, **options)))

    def handle_tool_call(self, name: str, arguments: Mapping[str, object] | str) -> str:
        """Run a model's tool call and return JSON text. It never raises."""
        return to_compact_json(self.run_tool(name, arguments))

    def handle_markers(self, text: str | None, cancel: Event | None = None) -> str | None:
        """Run the markers in a model's text. Return the block to send back, or None if it has none.

        It never raises: the block reports a call that failed.
        """
        from .output import text as plain

        try:
            return self.run_markers(text or "", cancel=cancel)[0] or None
        except WsearchError as error:
            return plain.render(error)

    def parse(self, kind: type[R], /, **given: object) -> R:
        """Validate options into a request for `run`."""
        with redacting_errors(self._current_settings().secrets()):
            return parse_request(kind, **given)

    def run(
        self, request: Request, cancel: Event | None = None, display: Display = _PYTHON
    ) -> Response:
        """Run a request, and cut its response to the token limit. Every way in ends here.

        Setting `cancel` stops it, with a `cancelled` error.
        """
        with self.call_context(request, cancel, display.log, display.caller) as context:
            context.notices.extend(display.notices)
            if context.for_model:
                context.overall = context.deadline
            limit, render = _limit(context, request, display), display.render or str
            if display.on_progress:
                context.on_progress = partial(_report, context, display, limit)
            check_room(request, render, limit)
            whole = execute(context, request)
            response = fit(whole, render, limit)
            if display.session is not None and isinstance(request, SearchRequest):
                return _remembered(context, display.session, request, whole, response)
            return _without_documents(response) if display.caller == "python" else response

    def run_tool(
        self,
        name: object,
        arguments: object,
        cancel: Event | None = None,
        *,
        caller: Caller = "tool",
        notices: Sequence[Notice] = (),
        **user_options: object,
    ) -> Response | WsearchError:
        """Run a tool call, and return its response, cut to size, or its error.

        `notices` are added to the warnings. `user_options` come from the user, not the model.
        """
        from .tools.calls import parse_call, without_repeats

        try:
            settings = self._current_settings()
            with redacting_errors(settings.secrets(), caller):
                request = parse_call(name, arguments, user_options, settings.max_tokens)
            display = Display(caller, to_compact_json, bounded=True, notices=notices)
            return without_repeats(self.run(request, cancel, display))
        except Exception as error:
            return redact_error(as_failure(error), (), caller)

    def run_markers(
        self,
        text: str,
        most: int = 5,
        cancel: Event | None = None,
        max_tokens: object = None,
        timeout: object = None,
    ) -> tuple[str, WsearchError | None]:
        """Run up to `most` markers. Return the block to send back, and the error if any failed."""
        from .tools.markers import find_markers, run_markers

        if not (markers := find_markers(text)):
            return "", None
        options = self.parse(SearchRequest, query="", max_tokens=max_tokens, timeout=timeout)
        with self.call_context(options, cancel, caller="tool") as context:
            limit = limit_for(context.settings.max_tokens, bounded_by_default=True, caller="tool")
            return run_markers(self.run, markers, most, limit, context.deadline, timeout)

    def last_search(self, session: str) -> "LastSearch | None":
        """Return what a terminal remembers of its last search."""
        from .searching.last_search import load

        with self.call_context() as context:
            return load(context, session)

    def redacted(self, error: WsearchError) -> WsearchError:
        """Return an error that arose outside a call, worded for the shell and without secrets."""
        own_keys: Sequence[str] = ()
        with suppress(WsearchError):
            own_keys = self._current_settings().for_call({}).secrets()
        return redact_error(error, own_keys)

    @contextmanager
    def call_context(
        self,
        request: Request | None = None,
        cancel: Event | None = None,
        log: Callable[[str], None] | None = None,
        caller: Caller = "python",
    ) -> Iterator[CallContext]:
        """Open the context of one call. Leaving it cancels whatever the call still has running."""
        if self._resources.closed.is_set():
            raise WsearchError("usage", "The client is closed.", "Make a new one.")
        settings = self._current_settings()
        also_named = [request.via] if isinstance(request, FetchRequest) and request.via else []
        with redacting_errors(settings.secrets(), caller):
            settings = settings.for_call(setting_overrides(request) if request else {}, also_named)
        context = CallContext(
            settings,
            self._resources,
            caller=caller,
            cancel_flags=(cancel,) if cancel else (),
            keep=request.keep if request else (),
            no_cache=request.no_cache if request else False,
            log=log,
        )
        try:
            with redacting_errors(settings.secrets(), caller):
                yield context
        except Cancelled:
            raise WsearchError("cancelled", "The call was cancelled.", "Run it again.") from None
        finally:
            context.cancel()

    def _current_settings(self) -> Settings:
        return self._settings


class ReloadingClient(Client):
    """Reads the settings afresh for each call, as the module's functions and the MCP server do."""

    def __init__(self) -> None:
        super().__init__(isolated=True)

    def _current_settings(self) -> Settings:
        with redacting_errors(()):
            return Settings()


def whole_or_raise(response: Response) -> FetchResponse:
    """Return the response to a fetch, or raise its error if no page could be read."""
    if response.error:
        raise response.error
    return cast(FetchResponse, response)


def _limit(context: CallContext, request: Request, display: Display) -> TokenLimit:
    """Choose the token limit. A tree's questions were paid for, so no default limit cuts it."""
    if not display.render:
        return TokenLimit()
    is_tree, tokens = isinstance(request, QuestionsRequest), context.settings.max_tokens
    if is_tree and display.caller == "python":
        tokens = request.max_tokens
    bounded = display.bounded and not is_tree
    return limit_for(tokens, bounded_by_default=bounded, caller=display.caller)


def _report(context: CallContext, display: Display, limit: TokenLimit, update: "Update") -> None:
    """Pass on a call's progress, with the response so far ready to be shown."""
    if so_far := update.so_far:
        so_far = redact_response(so_far, context.settings.secrets(), display.caller)
        with suppress(WsearchError):  # The limit is too small, as the end of the call will say.
            so_far = fit(so_far, display.render or str, limit)
    if display.on_progress:
        display.on_progress(update._replace(so_far=so_far))


def _remembered(
    context: CallContext, session: str, request: SearchRequest, whole: Response, shown: Response
) -> Response:
    from .searching.last_search import remember

    if not (isinstance(whole, SearchResponse) and isinstance(shown, SearchResponse)):
        return shown
    return replace(shown, place=remember(context, session, request, whole, shown.count))


def _without_documents(response: Response) -> Response:
    """Drop the whole pages that were kept for cutting, as the caller may keep the response."""
    if isinstance(response, SearchResponse):
        return replace(response, results=[replace(r, document=None) for r in response.results])
    if isinstance(response, FetchResponse):
        return replace(response, pages=[replace(page, document=None) for page in response.pages])
    return response
