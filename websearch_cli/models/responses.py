"""The values that pass between layers. Each `to_dict` is what `--json` prints.

Treat them as immutable. The dataclasses are not frozen only because that slows every start.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import WsearchError
from .http import Json
from .passages import Document


class Notice(NamedTuple):
    """A warning."""

    code: str
    message: str


@dataclass
class Result:
    """`providers` is set by a merge; `content` or `content_error` when its page was read."""

    rank: int
    title: str
    url: str
    domain: str
    snippet: str = ""
    extra_snippets: list[str] = field(default_factory=list)
    published: str | None = None
    providers: list[str] | None = None
    content: str | None = None
    content_error: WsearchError | None = None
    document: Document | None = field(default=None, repr=False)
    # Its place in the provider's whole ranking; None when merged.
    position: int | None = None

    def to_dict(self) -> Json:
        data = _plain(self, "providers", "content", "content_error", "document")
        if self.providers is not None:
            data["providers"] = self.providers
        if self.content is not None or self.content_error:
            data["content"] = self.content
            data["content_error"] = self.content_error and self.content_error.to_dict()
        return data


class Question(NamedTuple):
    question: str
    answer: str | None
    url: str | None
    source: str
    depth: int = 1
    parent: str | None = None


@dataclass
class SearchResponse:
    """`query` is the text after redaction and shortening; `raw` is the provider's own reply."""

    query: str
    provider: str
    results: list[Result] = field(default_factory=list)
    related_questions: list[str] = field(default_factory=list)
    related_searches: list[str] = field(default_factory=list)
    answer: str | None = None
    corrected_query: str | None = None
    cached: bool = False
    cost_usd: float = 0.0
    truncated: bool = False
    redacted: list[str] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    raw: bytes = field(default=b"", repr=False)

    @property
    def count(self) -> int:
        return len(self.results)

    def to_dict(self) -> Json:
        head = {"query": self.query, "provider": self.provider, "count": self.count}
        return head | _plain(self, "raw") | {"results": [r.to_dict() for r in self.results]}


@dataclass
class QuestionsResponse:
    """People Also Ask. `error` is set when part of the tree could not be asked for."""

    query: str
    provider: str
    questions: list[Question] = field(default_factory=list)
    cached: bool = False
    cost_usd: float = 0.0
    truncated: bool = False
    redacted: list[str] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    error: WsearchError | None = None

    @property
    def count(self) -> int:
        return len(self.questions)

    def to_dict(self) -> Json:
        head = {"query": self.query, "provider": self.provider, "count": self.count}
        questions = {"questions": [question._asdict() for question in self.questions]}
        failure = self.error.to_dict() if self.error else {}
        return head | _plain(self, "error") | questions | failure


@dataclass
class Page:
    """It has `content` or an `error`."""

    url: str
    final_url: str | None = None
    title: str | None = None
    content: str | None = None
    truncated: bool = False
    next_offset: int | None = None
    cached: bool = False
    error: WsearchError | None = None
    document: Document | None = field(default=None, repr=False)

    def to_dict(self) -> Json:
        return _plain(self, "document") | {"error": self.error and self.error.to_dict()}


@dataclass
class FetchResponse:
    """Pages in input order. `error` is set when none of them could be read."""

    pages: list[Page]
    warnings: list[Notice] = field(default_factory=list)
    error: WsearchError | None = None

    def to_dict(self) -> Json:
        pages = {"pages": [page.to_dict() for page in self.pages]}
        return _plain(self, "error") | pages | (self.error.to_dict() if self.error else {})


class Plan(NamedTuple):
    """What a dry run would send, and the most that it could cost."""

    query: str
    provider: str
    cost_usd: float
    redacted: list[str]
    warnings: list[Notice]

    def to_dict(self) -> Json:
        return self._asdict() | {"warnings": [notice._asdict() for notice in self.warnings]}


def _plain(value: object, *omit: str) -> Json:
    data = {name: item for name, item in vars(value).items() if name not in omit}
    if "warnings" in data:
        data["warnings"] = [notice._asdict() for notice in data["warnings"]]
    return data
