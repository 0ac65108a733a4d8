"""The public Python API. Import these names from `websearch_cli`.

The functions share one client's connections, and read the settings afresh for each call.
"""

import inspect
import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal, Unpack, overload

from .client import Client as Client
from .client import ReloadingClient
from .errors import WsearchError as WsearchError
from .models.arguments import FetchOptions, QuestionsOptions, SearchOptions
from .models.requests import FetchRequest, QuestionsRequest, Request, SearchRequest, options_of
from .models.responses import FetchResponse as FetchResponse
from .models.responses import Notice as Notice
from .models.responses import Page as Page
from .models.responses import Plan as Plan
from .models.responses import Question as Question
from .models.responses import QuestionsResponse as QuestionsResponse
from .models.responses import Response
from .models.responses import Result as Result
from .models.responses import SearchResponse as SearchResponse
from .output import text as plain
from .privacy import refuse_oversized
from .providers.parsing import text_at, texts_at
from .tools.definitions import definitions
from .tools.markers import find_markers

SEARCH_TOOL = definitions()[0]

_client = ReloadingClient()


@overload
def search(
    query: str, *, dry_run: Literal[False] = False, **options: Unpack[SearchOptions]
) -> SearchResponse: ...
@overload
def search(query: str, *, dry_run: Literal[True], **options: Unpack[SearchOptions]) -> Plan: ...
def search(query: str, **options: object) -> Response:
    """Search the web, or raise WsearchError. The options are the command's flags."""
    return _client.run(_client.parse(SearchRequest, query=query, **options))


@overload
def people_also_ask(
    query: str, *, dry_run: Literal[False] = False, **options: Unpack[QuestionsOptions]
) -> QuestionsResponse: ...
@overload
def people_also_ask(
    query: str, *, dry_run: Literal[True], **options: Unpack[QuestionsOptions]
) -> Plan: ...
def people_also_ask(query: str, **options: object) -> Response:
    """List questions about a topic. A failure after the first request is in `.error`."""
    return _client.run(_client.parse(QuestionsRequest, query=query, **options))


def fetch(urls: str | Sequence[str], **options: Unpack[FetchOptions]) -> FetchResponse:
    """Read pages as Markdown. Each has its own `.error`; it raises only if all of them fail."""
    return _client.fetch(urls, **options)


def _list_options(function: Any, kind: type[Request]) -> None:
    """Spell out `**options` for `help()`, and for frameworks that make a tool from a signature."""
    signature = inspect.signature(function)
    options = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=default,
            annotation=kind.__annotations__[name].__origin__,
        )
        for name, default in kind._field_defaults.items()
        if name in options_of(kind) and name != "raw"
    ]
    first = next(iter(signature.parameters.values()))
    function.__signature__ = signature.replace(parameters=[first, *options])


_list_options(search, SearchRequest)
_list_options(people_also_ask, QuestionsRequest)
_list_options(fetch, FetchRequest)


def search_web(query: str, num_results: int = 5) -> dict[str, Any]:
    """Return what `wsearch search --json` prints: the results, or `{error, code, hint}`."""
    return dict(
        json.loads(handle_tool_call("web_search", {"query": query, "num_results": num_results}))
    )


def handle_tool_call(name: str, arguments: Mapping[str, Any] | str) -> str:
    """Run a model's tool call and return JSON text. It never raises."""
    return _client.handle_tool_call(name, arguments)


def handle_markers(text: str | None) -> str | None:
    """Run the markers in a model's text. Return the block to send back, or None if it has none."""
    return _client.handle_markers(text)


def find_search_calls(text: str) -> list[str]:
    """Return the distinct queries of the `CALL:search(...)` markers in a model's text."""
    queries = (marker.argument for marker in find_markers(text) if marker.kind == "search")
    return list(dict.fromkeys(q if isinstance(q, str) else ", ".join(q) for q in queries))


def format_results_for_model(results: Sequence[Result | Mapping[str, Any]]) -> str:
    """Return compact numbered text, from Result objects or from their JSON form."""
    return plain.format_results(
        [
            item if isinstance(item, Result) else _from_json(item, rank)
            for rank, item in enumerate(results, 1)
        ]
    )


def sanitize_query(text: str, language: str | None = None) -> str:
    """Return the text without secrets and personal data (level `all`)."""
    refuse_oversized(text)
    with _client.call_context(_client.parse(SearchRequest, query="", language=language)) as context:
        return context.redact(text, "all").text


def is_available(provider: str | None = None) -> bool:
    """Return True if this web provider, or any, has a key or an instance configured."""
    try:
        with _client.call_context(
            _client.parse(SearchRequest, query="", provider=provider)
        ) as call:
            enabled = call.settings.enabled()
    except WsearchError:
        return False
    return provider.strip().lower() in enabled if provider else bool(enabled)


def _from_json(item: Mapping[str, Any], rank: int) -> Result:
    title, url, domain, snippet, published = (
        text_at(dict(item), key) for key in ("title", "url", "domain", "snippet", "published")
    )
    extra = texts_at(dict(item), "extra_snippets")
    return Result(rank, title, url, domain, snippet, extra, published, content=item.get("content"))
