"""GitHub's search of repositories."""

from datetime import datetime
from typing import Any

from ..models.http import HttpRequest, Json
from ..models.responses import Result
from ..models.service import ProviderQuery
from ..text import clip
from .github import GithubApi
from .parsing import Reply, result, value_at
from .source_base import SNIPPET_CHARS, count_at, day_at, facts, line_at


class GithubRepos(GithubApi):
    name = "github-repos"

    def request(self, query: ProviderQuery) -> HttpRequest:
        return self.search("repositories", query.text, "pushed", query)

    def read(self, data: Json, query: ProviderQuery, now: datetime) -> Reply:
        return self.check_complete(data, self.keyword_reply(data.get("items"), _repository, query))


def repository_facts(repository: Any) -> str:
    licence = line_at(repository, "license.spdx_id")
    pushed = day_at(repository, "pushed_at")
    return facts(
        "archived" if value_at(repository, "archived") is True else "",
        "fork" if value_at(repository, "fork") is True else "",
        count_at(repository, "stargazers_count", "star"),
        line_at(repository, "language"),
        "" if licence == "NOASSERTION" else licence,
        pushed and f"last push {pushed}",
    )


def _repository(item: Json) -> Result | None:
    snippet = facts(repository_facts(item), clip(line_at(item, "description"), SNIPPET_CHARS))
    published = day_at(item, "pushed_at")
    return result(item.get("html_url"), line_at(item, "full_name"), snippet, published)
