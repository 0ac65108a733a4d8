"""The Client. Every way in, the command included, starts here."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from threading import Event
from typing import Literal, Self, Unpack, cast, overload

from .dispatch import execute, redacting_errors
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
from .output.fit import fit, limit_for
from .output.json import to_json
from .settings.loading import Settings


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
        return cast(FetchResponse, self.run(self.parse(FetchRequest, urls=urls, **options)))

    def handle_tool_call(self, name: str, arguments: Mapping[str, object] | str) -> str:
        """Run a model's tool call and return JSON text. It never raises."""
        return to_json(self.run_tool(name, arguments))

    def parse(self, kind: type[R], /, **given: object) -> R:
        """Validate options into a request for `run`."""
        with redacting_errors(self._current_settings().secrets()):
            return parse_request(kind, given)

    def run(self, request: Request, cancel: Event | None = None) -> Response:
        """Run a request. Setting `cancel` stops it, with a `cancelled` error."""
        with self.call_context(request, cancel) as context:
            response = execute(context, request)
            if isinstance(response, FetchResponse) and response.error:
                raise response.error
            # Dropping questions that were paid for takes more than a standing setting.
            is_tree = isinstance(request, QuestionsRequest)
            tokens = request.max_tokens if is_tree else context.settings.max_tokens
            limit = limit_for(tokens, bounded_by_default=False)
            return _without_documents(fit(response, to_json, limit))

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
        from .tools.calls import for_model, parse_call

        try:
            with redacting_errors(self._current_settings().secrets()):
                request = parse_call(name, arguments, user_options)
            with self.call_context(request, cancel, caller=caller) as context:
                context.overall = context.deadline
                context.notices.extend(notices)
                response = for_model(execute(context, request))
                bounded = not isinstance(request, QuestionsRequest)
                limit = limit_for(context.settings.max_tokens, bounded_by_default=bounded)
                return fit(response, to_json, limit._replace(in_tool=True))
        except Exception as error:
            return for_model(as_failure(error))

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
        with redacting_errors(settings.secrets()):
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


def _without_documents(response: Response) -> Response:
    """Drop the whole pages that were kept for cutting, as the caller may keep the response."""
    if isinstance(response, SearchResponse):
        return replace(response, results=[replace(r, document=None) for r in response.results])
    if isinstance(response, FetchResponse):
        return replace(response, pages=[replace(page, document=None) for page in response.pages])
    return response
