"""Library documentation, through Context7's one-request search."""

import re
from datetime import datetime
from itertools import zip_longest
from typing import Any
from urllib.parse import urlencode

from ..errors import WsearchError
from ..models.http import HttpRequest, HttpResponse, Json
from ..models.responses import Notice, Result
from ..models.service import ProviderQuery
from ..net.retry import retry_after
from ..text import clip, printable
from ..urls import http_url
from .parsing import Reply, ShapeError, json_or_none, list_at, result, results, value_at
from .source_base import Source, facts, line_at, string_at

_HINT = r"(?<!\S)(library|version):(\S+)"
_TEXT_CHARS = 800
_CODE_CHARS = 1200
_NOT_READY = 202
_MOVED = 301


class Context7(Source):
    name = "context7"
    default_url = "https://context7.com"
    default_rate = 1.0
    default_concurrency = 2
    max_chars = 500
    qualifiers = "library|version"

    def request(self, query: ProviderQuery) -> HttpRequest:
        # The API takes a version only with a library. Without one, it stays a word of the query.
        hints = re.findall(_HINT, query.text)
        if not any(name == "library" for name, _ in hints):
            hints = []
        text = " ".join(re.sub(_HINT, "", query.text).split()) if hints else query.text
        params = [("query", text or hints[0][1]), ("type", "json"), *hints]
        return self.get(f"/api/v3/search?{urlencode(params)}")

    def pause(self, response: HttpResponse) -> float | None:
        return retry_after(429, response.headers) if response.status == 429 else None

    def interpret(self, response: HttpResponse, query: ProviderQuery, received: float) -> Reply:
        if value_at(json_or_none(response), "error") == "no_documentation_found":
            return Reply([])
        if response.status == _NOT_READY:
            raise WsearchError(
                "provider", "context7 is still indexing this library.", "Try again later."
            )
        return super().interpret(response, query, received)

    def refusal(self, response: HttpResponse, data: Any) -> WsearchError:
        if response.status == 429:
            cause = "context7 is limiting requests (HTTP 429)."
            return self.limit_error("rate_limit", cause, self.pause(response))
        if response.status == _MOVED and (library := clip(line_at(data, "redirectUrl"), 200)):
            message = f"context7 now has this library as {library}."
            return WsearchError("rejected", message, f"Search again with library:{library}.")
        error = super().refusal(response, data)
        if response.status == 404 and line_at(data, "error").endswith("_not_found"):
            return error.replace(hint="Check library: and version:, or leave them out.")
        return error

    def read(self, data: Json, query: ProviderQuery, now: datetime) -> Reply:
        if not any(isinstance(data.get(name), list) for name in ("codeSnippets", "infoSnippets")):
            raise ShapeError("it has no list of snippets")
        # Each list is ranked apart. In turns, neither crowds the other out of the first few.
        pairs = zip_longest(list_at(data, "infoSnippets"), list_at(data, "codeSnippets"))
        snippets = [snippet for pair in pairs for snippet in pair if snippet is not None]
        found, notices = results(snippets, _snippet)
        if line_at(data, "version.status") not in ("", "verified"):
            message = "context7 could not confirm that these pages are for that version."
            notices.append(Notice("filter", message))
        return Reply(found, notices)


def _snippet(item: Json) -> Result | None:
    library = line_at(item, "libraryId")
    url = http_url(item.get("codeId")) or http_url(item.get("pageId"))
    if not url and library.startswith("/"):
        url = Context7.default_url + library
    title = line_at(item, "codeTitle") or line_at(item, "breadcrumb") or line_at(item, "pageTitle")
    text = clip(line_at(item, "codeDescription") or line_at(item, "content"), _TEXT_CHARS)
    code = [_code_line(string_at(block, "code")) for block in list_at(item, "codeList")[:2]]
    # `#_snippet_0` is Context7's own numbering, and no anchor of the page.
    page = url and re.sub(r"#_snippet_\d+$", "", url)
    return result(page, title, facts(library, text), extra=filter(None, code))


def _code_line(code: str) -> str:
    """Return code as one line, with its line ends marked and its indentation kept."""
    lines = printable(code).expandtabs(4).split("\n")
    return clip(" ⏎ ".join(line.rstrip() for line in lines if line.strip()), _CODE_CHARS)
