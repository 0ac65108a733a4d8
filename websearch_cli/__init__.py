"""Web search for people and agents. The API loads on first use, so the command starts quickly."""

from typing import TYPE_CHECKING

from .version import __version__ as __version__

__all__ = [
    "SEARCH_TOOL",
    "AsyncClient",
    "Client",
    "FetchResponse",
    "Notice",
    "Page",
    "Plan",
    "Question",
    "QuestionsResponse",
    "Result",
    "SearchResponse",
    "WsearchError",
    "fetch",
    "find_search_calls",
    "format_results_for_model",
    "handle_markers",
    "handle_tool_call",
    "is_available",
    "people_also_ask",
    "sanitize_query",
    "search",
    "search_web",
]

if TYPE_CHECKING:
    from .api import (
        SEARCH_TOOL,
        Client,
        FetchResponse,
        Notice,
        Page,
        Plan,
        Question,
        QuestionsResponse,
        Result,
        SearchResponse,
        WsearchError,
        fetch,
        find_search_calls,
        format_results_for_model,
        handle_markers,
        handle_tool_call,
        is_available,
        people_also_ask,
        sanitize_query,
        search,
        search_web,
    )
    from .async_client import AsyncClient
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        if name == "AsyncClient":  # Apart, as asyncio is slow to import.
            from .async_client import AsyncClient

            return AsyncClient
        from . import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
