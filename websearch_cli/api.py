"""The public Python API. Import these names from `websearch_cli`."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from .agents.calls import answer_call
from .agents.markers import find_markers
from .agents.tools import SEARCH_TOOL as SEARCH_TOOL
from .errors import WsearchError as WsearchError
from .fetching import fetch as reading
from .gateway.session import Session
from .models.responses import FetchResponse as FetchResponse
from .models.responses import Notice as Notice
from .models.responses import Page as Page
from .models.responses import Question as Question
from .models.responses import QuestionsResponse as QuestionsResponse
from .models.responses import Result as Result
from .models.responses import SearchResponse as SearchResponse
from .output import text as plain
from .output.fit import budget_for, fit
from .output.json import to_json
from .privacy import refuse_oversized
from .providers.parsing import text_at, texts_at
from .research import questions
from .searching import search as searching
from .searching.query import Options
from .settings.loading import Settings

T = TypeVar("T")


def search(
    query: str,
    *,
    num_results: int | None = None,
    country: str | None = None,
    language: str | None = None,
    sanitize: bool | str | None = None,
    provider: str | Sequence[str] | None = None,
    freshness: str | None = None,
    site: str | Sequence[str] = (),
    exclude_site: str | Sequence[str] = (),
    news: bool = False,
    safe: str | None = None,
    page: int | None = None,
    merge: bool = False,
    content: bool = False,
    allow_private: bool | None = None,
    keep: str | Sequence[str] = (),
    max_tokens: int | None = None,
    no_cache: bool = False,
    timeout: float | None = None,
) -> SearchResponse:
    """Search the web, or raise WsearchError. Arguments are the flags; None defers to settings."""
    settings = {
        "num_results": num_results,
        "country": country,
        "language": language,
        "providers": provider,
        "safe": safe,
        "fetch.allow_private": allow_private,
        "max_tokens": max_tokens,
        "timeout": timeout,
    }
    session = _session(settings, sanitize, keep, no_cache)
    options = Options(freshness, site or (), exclude_site or (), news, page, merge, content)
    return _fitted(session, searching.search(session, query, options))


def people_also_ask(
    query: str,
    *,
    depth: int = 1,
    max_requests: int = 25,
    country: str | None = None,
    language: str | None = None,
    sanitize: bool | str | None = None,
    provider: str | Sequence[str] | None = None,
    keep: str | Sequence[str] = (),
    no_cache: bool = False,
    timeout: float | None = None,
) -> QuestionsResponse:
    """Questions about a topic. A failure after the first request is in `.error`, not raised."""
    settings = {"country": country, "language": language, "providers": provider, "timeout": timeout}
    session = _session(settings, sanitize, keep, no_cache)
    return questions.ask_questions(session, query, questions.reach_of(depth, max_requests))


def fetch(
    urls: str | Sequence[str],
    *,
    query: str | None = None,
    offset: int | None = None,
    allow_private: bool | None = None,
    sanitize: bool | str | None = None,
    max_tokens: int | None = None,
    no_cache: bool = False,
    timeout: float | None = None,
) -> FetchResponse:
    """Read pages as Markdown. Each has its own `.error`; it raises only if all of them fail."""
    settings = {"fetch.allow_private": allow_private, "max_tokens": max_tokens, "timeout": timeout}
    session = _session(settings, sanitize, (), no_cache)
    response = reading.fetch(session, _listed(urls), query, offset)
    if response.error:
        raise response.error
    return _fitted(session, response)


def search_web(query: str, num_results: int = 5) -> dict[str, Any]:
    """What `wsearch search --json` prints: the results, or `{error, code, hint}`."""
    return dict(
        json.loads(handle_tool_call("web_search", {"query": query, "num_results": num_results}))
    )


def handle_tool_call(name: str, arguments: Mapping[str, Any] | str) -> str:
    """Run a model's tool call and return JSON text. It never raises."""
    return answer_call(name, arguments)[0]


def find_search_calls(text: str) -> list[str]:
    """The distinct queries of the `CALL:search(...)` markers in a model's text."""
    return [marker.argument for marker in find_markers(text) if marker.kind == "search"]


def format_results_for_model(results: Sequence[Result | Mapping[str, Any]]) -> str:
    """Compact numbered text, from Result objects or from their JSON form."""
    return plain.format_results(
        [
            item if isinstance(item, Result) else _from_json(item, rank)
            for rank, item in enumerate(results, 1)
        ]
    )


def sanitize_query(text: str, language: str | None = None) -> str:
    """The text without secrets and personal data (level `all`)."""
    refuse_oversized(text)
    return Session({"language": language}).redact(text, "all").text


def is_available(provider: str | None = None) -> bool:
    """Whether a key or an instance is configured, for this provider or for any."""
    try:
        enabled = Settings({"providers": provider}).enabled()
    except WsearchError:
        return False
    return provider.strip().lower() in enabled if provider else bool(enabled)


def _listed(value: str | Sequence[str]) -> Sequence[str]:
    return [value] if isinstance(value, str) else value


def _session(
    settings: Mapping[str, Any], sanitize: bool | str | None, keep: str | Sequence[str], fresh: bool
) -> Session:
    return Session({**settings, "sanitize": sanitize}, keep=_listed(keep), fresh=fresh)


def _fitted(session: Session, response: T) -> T:
    return fit(
        response, to_json, budget_for(session.settings["max_tokens"], bounded_by_default=False)
    )


def _from_json(item: Mapping[str, Any], rank: int) -> Result:
    title, url, domain, snippet, published = (
        text_at(dict(item), key) for key in ("title", "url", "domain", "snippet", "published")
    )
    extra = texts_at(dict(item), "extra_snippets")
    return Result(rank, title, url, domain, snippet, extra, published, content=item.get("content"))
