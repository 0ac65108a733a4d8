"""Public code, through Sourcegraph's streaming search."""

import json
import re
from datetime import datetime
from typing import Any
from urllib.parse import quote

from ..errors import WsearchError
from ..models.http import HttpRequest, HttpResponse, Json
from ..models.responses import Notice, Result
from ..models.service import ProviderQuery
from ..text import clip, one_line
from ..urls import without_login
from .parsing import Reply, list_at, result, results, value_at
from .source_base import SNIPPET_CHARS, Source, count_at, facts, integer_at, line_at, string_at

# `count:` limits matches, not files, and one file often has many.
_MATCHES_PER_RESULT = 20
_LINES_SHOWN = 3
_LINE_CHARS = 200
# Reasons for skipping that leave part of the search undone.
_UNSEARCHED = r"timeout|timedout|backend-missing|repository-(?:missing|cloning|limit)"
_LEFT_OUT = {
    "excluded-archive": "archived repositories; archived:yes includes them",
    "repository-fork": "forks; fork:yes includes them",
}


class Sourcegraph(Source):
    name = "sourcegraph"
    default_url = "https://sourcegraph.com"
    # SRC_ACCESS_TOKEN is not read: it usually belongs to a company's own server.
    default_rate = 2.0
    default_concurrency = 4
    qualifiers = (
        "repo|rev|file|path|content|lang|language|type|case|count|fork|archived|patterntype"
    )

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"token {self.account.key}"} if self.account.key else {}

    def request(self, query: ProviderQuery) -> HttpRequest:
        count = query.limit * _MATCHES_PER_RESULT
        text = query.text
        if not re.search(r"(?i)(?<!\S)count:", text):
            text += f" count:{count}"
        params = {"q": text, "v": "V3", "t": "keyword", "display": count}
        return self.get("/.api/search/stream", params, "text/event-stream")

    def interpret(self, response: HttpResponse, query: ProviderQuery, received: float) -> Reply:
        if events := _events(response.body):
            response = response._replace(body=json.dumps({"events": events}).encode())
        return super().interpret(response, query, received)

    def read(self, data: Json, query: ProviderQuery, now: datetime) -> Reply:
        batches = value_at(data, "events.matches") or []
        valid = isinstance(value_at(data, "events"), dict) and isinstance(batches, list)
        valid = valid and all(isinstance(batch, list) for batch in batches)
        matches = [match for batch in batches for match in batch] if valid else None
        found, notices = results(matches, self._match)
        alerts, gaps = _alerts(data), _gaps(data)
        if not found and alerts:
            raise WsearchError(
                "rejected",
                f"sourcegraph could not run the search: {'; '.join(alerts)}.",
                "Change the query. Put code in double quotes, and narrow it with repo: or lang:.",
            )
        if not found and gaps:
            raise WsearchError(
                "provider",
                f"sourcegraph found nothing, but did not finish: {'; '.join(gaps)}.",
                "Try again, or narrow the search with repo:, lang: or file:.",
            )
        notices += [Notice("incomplete", f"sourcegraph: {text}.") for text in alerts + gaps]
        reasons = [line_at(skipped, "reason") for skipped in _skipped(data)]
        notices += [
            Notice("filter", f"sourcegraph left out {what}.")
            for reason, what in _LEFT_OUT.items()
            if reason in reasons
        ]
        return Reply(found, notices)

    def _match(self, match: Json) -> Result | None:
        if not (repository := line_at(match, "repository")):
            return None
        path, symbols = string_at(match, "path"), list_at(match, "symbols")
        lines = [line for item in list_at(match, "lineMatches") if (line := _line(item))]
        lines += [(integer_at(item, "line") or 0, line_at(item, "name")) for item in symbols]
        shown = [f"{number}: {text}" for number, text in lines[:_LINES_SHOWN]]
        about = clip(line_at(match, "description") or line_at(match, "message"), SNIPPET_CHARS)
        snippet = facts(
            count_at(match, "repoStars", "star"),
            line_at(match, "language"),
            shown[0] if shown else about,
        )
        title = one_line(f"{repository.removeprefix('github.com/')} {path}")
        url = self._url(match, repository, path, lines[0][0] if lines else 0)
        return result(url, title, snippet, extra=shown[1:])

    def _url(self, match: Json, repository: str, path: str, line: int) -> str:
        """Return GitHub's URL where there is one, because Sourcegraph's pages need JavaScript."""
        on_github = repository.startswith("github.com/")
        server = without_login(self.account.base_url)
        root = ("https://" if on_github else f"{server}/") + quote(repository, errors="replace")
        commit = quote(line_at(match, "commit") or line_at(match, "oid"))
        if not path:
            return f"{root}{'' if on_github else '/-'}/commit/{commit}" if commit else root
        path, commit = quote(path, errors="replace"), commit or "HEAD"
        if on_github:
            return f"{root}/blob/{commit}/{path}" + (f"#L{line}" if line else "")
        return f"{root}@{commit}/-/blob/{path}" + (f"?L{line}" if line else "")


def _events(stream: bytes) -> dict[str, list[Any]]:
    """Return the data of each kind of event. One that cannot be parsed counts as `broken`."""
    events: dict[str, list[Any]] = {}
    for name, data in re.findall(rb"(?m)^event: ?(\w+)\r?\ndata:(.*)", stream):
        try:
            value = json.loads(data)
        except (ValueError, RecursionError):
            name, value = b"broken", None
        events.setdefault(name.decode(), []).append(value)
    return events


def _alerts(data: Any) -> list[str]:
    texts = (
        ": ".join(filter(None, (line_at(alert, "title"), line_at(alert, "description"))))
        for alert in list_at(data, "events.alert")
    )
    return [clip(text, 200).rstrip(".") for text in texts if text]


def _skipped(data: Any) -> list[Any]:
    """Return what was skipped. Each progress event replaces the one before."""
    events = list_at(data, "events.progress")
    return list_at(events[-1], "skipped") if events else []


def _gaps(data: Any) -> list[str]:
    """Return the reasons why the search did not cover all that it should have."""
    gaps = [line_at(error, "message") or "an error" for error in list_at(data, "events.error")]
    gaps += [
        line_at(skipped, "title") or f"some repositories were skipped ({reason})"
        for skipped in _skipped(data)
        if re.search(_UNSEARCHED, reason := line_at(skipped, "reason"))
    ]
    if value_at(data, "events.broken") or not value_at(data, "events.done"):
        gaps.append("part of the reply is missing")
    return [clip(gap, 200).rstrip(".") for gap in gaps]


def _line(match: Any) -> tuple[int, str] | None:
    """Return a matching line's number, from 1, and its text around the match."""
    number, text = integer_at(match, "lineNumber"), string_at(match, "line")
    if number is None or not text:
        return None
    column = integer_at(match, "offsetAndLengths.0.0") or 0
    if column > _LINE_CHARS // 2 and len(text) > _LINE_CHARS:
        text = "…" + text[column - _LINE_CHARS // 4 :]
    return number + 1, clip(one_line(text), _LINE_CHARS)
