"""SearXNG, and searx before it: a self-hosted metasearch server."""

import re
import sys
from datetime import datetime

from ..errors import WsearchError
from ..models.http import HttpRequest, HttpResponse, Json
from ..models.responses import Notice
from ..models.service import ProviderQuery
from ..text import clip
from .base import Provider
from .parsing import Reply, list_at, plain_results, strip_highlighting, text_at, texts_at

# Whole words that the server may take for a command: !!bang, !engine, :language and <timeout.
_COMMAND = r'(?<!\S)(?:!![^\s"]*+|![\w.+-]++|:[^\W\d][\w-]*+|<\d++)(?!\S)'
# Common in programmers' queries, and the name of no engine or language.
_NOT_COMMANDS = "!important !default :hover :focus :active :root :before :after :checked"
# Queries that the server answers by itself, without asking any engine.
_ANSWERER_QUERY = (
    r"random (?:uuid|int|float|string|color|sha256)|(?:min|max|avg|sum|prod|range)(?: [-+.\de]++)+"
)
# Plugins answer a query that starts with one of these, whatever it is about.
_PLUGIN_KEYWORD = r"(?:ip|user-agent|md5|sha\d+|time|now|clock|timezone)(?!\S)"
# These plugins read the whole query, so their answers are to the point.
_RELEVANT_PLUGINS = ("plugin: unit_converter", "plugin: calculator")


class Searxng(Provider):
    name = "searxng"
    needs_key = False
    default_rate = 20.0
    sites_in_query = True
    filters = frozenset({"country", "language", "period", "news", "safe"})

    def request(self, query: ProviderQuery) -> HttpRequest:
        params = {
            "q": _without_commands(query.text),
            "format": "json",
            "pageno": query.page,
            "language": _locale(query),
            "time_range": query.period,
            "safesearch": query.safe and ("off", "moderate", "strict").index(query.safe),
            "categories": "news" if query.news else None,
        }
        # Its limiter takes a client that omits these for a bot.
        headers = {
            "Accept": "application/json, text/html;q=0.1",
            # With no `language`, the server takes it from this header. `*` names none.
            "Accept-Language": _locale(query) or "*",
        }
        return HttpRequest(self.url("/search", params), headers | self.headers())

    def unsupported(self, query: ProviderQuery) -> set[str]:
        # A country can only be sent as the region of a language.
        carried = (_locale(query) or "").lower().endswith(f"-{query.country}")
        return super().unsupported(query) | (set() if carried else {"country"})

    def last_page(self, query: ProviderQuery) -> int:
        return sys.maxsize

    def read(self, data: Json, query: ProviderQuery, now: datetime) -> Reply:
        items = data.get("results")
        found, notices = plain_results(
            items, now, url="url", snippet="content", date="publishedDate"
        )
        if failed := clip(", ".join(map(_engine, list_at(data, "unresponsive_engines"))), 300):
            if not found:
                raise WsearchError(
                    "provider",
                    f"searxng has no results, and these engines failed: {failed}.",
                    "Try again or reword the query; the instance's log has the details.",
                )
            notices.append(Notice("engines", f"Some searxng engines failed: {failed}."))
        return Reply(
            found,
            notices,
            # A correction is only an offer: the results are for the query as it was sent.
            related_searches=texts_at(data, "corrections") + texts_at(data, "suggestions"),
            answer=_answer(data, query) or text_at(data, "infoboxes.0.content"),
        )

    def refusal(self, response: HttpResponse, data: object) -> WsearchError:
        if response.status == 403:
            return WsearchError(
                "rejected",
                "searxng does not allow JSON replies (HTTP 403).",
                "Add json to search.formats in the instance's settings.yml. "
                "Public instances usually refuse it.",
            )
        return super().refusal(response, data)

    def limit_hint(self, wait: float | None) -> str:
        return "Turn off server.limiter on your instance: it allows few JSON requests."


def _without_commands(text: str) -> str:
    """Rewrite a query so that the server searches for all of it and obeys none of it."""
    if re.fullmatch(_ANSWERER_QUERY, text):
        return text.capitalize()  # Answerers match in lower case only; engines ignore case.

    def escape(part: str, in_phrase: bool) -> str:
        def replacement(match: re.Match[str]) -> str:
            if (word := match[0]) in _NOT_COMMANDS.split():
                return word
            # More quotes would end a phrase, and engines ignore its punctuation anyway.
            return word.lstrip("!:<") if in_phrase else f'"{word}"'

        return re.sub(_COMMAND, replacement, part)

    text = re.sub(r'"[^"]*"', lambda phrase: escape(phrase[0], in_phrase=True), text)
    return escape(text, in_phrase=False)


def _answer(data: Json, query: ProviderQuery) -> str:
    """The first relevant answer. For `ip route add`, a plugin answers with the user's IP."""
    for answer in list_at(data, "answers"):
        if engine := text_at(answer, "engine"):
            is_plugin = engine.startswith(("plugin:", "answerer:"))
            relevant = engine in _RELEVANT_PLUGINS or not is_plugin
        else:  # Older servers do not say where an answer came from.
            relevant = not re.match(_PLUGIN_KEYWORD, query.text)
        if relevant and (text := strip_highlighting(answer) or text_at(answer, "answer")):
            return text
    return ""


def _engine(failure: object) -> str:
    """A failed engine's name, with the reason if one is given."""
    name = text_at(failure, "0") or strip_highlighting(failure) or "unnamed"
    reason = text_at(failure, "1")
    return f"{name} ({reason})" if reason else name


def _locale(query: ProviderQuery) -> str | None:
    """`de` or `pt-BR`; a script, as in `zh-Hans`, would be refused."""
    if not query.language:
        return None
    base, *rest = query.language.split("-")
    regions = [part for part in rest if len(part) == 2]
    by_script = [{"Hans": "CN", "Hant": "TW"}.get(part) for part in rest]
    region = next(filter(None, [*regions, *by_script, query.country]), None)
    return f"{base}-{region.upper()}" if region else base
