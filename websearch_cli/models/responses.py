"""What calls return. Each `to_dict` is what `--json` prints.

Treat them as immutable. The dataclasses are not frozen only because that slows every start.
"""

from dataclasses import InitVar, dataclass, field, fields
from typing import TYPE_CHECKING, Annotated, NamedTuple, TypeVar, cast

from ..errors import WsearchError
from ..messages import Message
from .http import Json

T = TypeVar("T")

# An attribute that is not a dataclass field, so that `asdict` and FastAPI leave it out.
if TYPE_CHECKING:
    from .last_search import LastSearch
    from .selection import OutlineEntry, Selection

    Internal = Annotated[T, "not a field"]
else:
    Internal = InitVar


def _with_field_names(record: type[T]) -> type[T]:
    """Make `asdict`, and so FastAPI, turn a named tuple into an object instead of a list."""
    return dataclass(init=False, repr=False, eq=False)(record)


@_with_field_names
class Notice(NamedTuple):
    """A warning. Its code is one of `WARNING_CODES`."""

    code: str
    message: str

    def about(self, place: str) -> "Notice":
        """Return the warning with its subject, such as a URL, in front."""
        return Notice(self.code, Message(place, ": ", self.message))


@_with_field_names
class Question(NamedTuple):
    question: str
    answer: str | None
    url: str | None
    source: str
    depth: int = 1
    parent: str | None = None


@_with_field_names
class SiteLink(NamedTuple):
    """An entry of a site map."""

    url: str
    title: str


@_with_field_names
class Coverage(NamedTuple):
    """How many of a site's pages a search `within` it read, and how many it knows of."""

    read: int
    known: int


class _JsonForm:
    """Comparison and repr, written once because generating them for each class slows the start.

    It also tells pydantic, without importing it, to serialize a value as its `to_dict()`.
    """

    __hash__ = None  # type: ignore[assignment]

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and _values(other) == _values(self)

    def __repr__(self) -> str:
        shown = ", ".join(f"{name}={value!r}" for name, value in _values(self).items())
        return f"{type(self).__name__}({shown})"

    @classmethod
    def __get_pydantic_core_schema__(cls, _source: object, _handler: object) -> Json:
        serializer = {"type": "function-plain", "function": _as_json, "when_used": "json"}
        return {"type": "any", "serialization": serializer}

    @classmethod
    def __get_pydantic_json_schema__(cls, _schema: object, _handler: object) -> Json:
        from copy import deepcopy

        from .schemas import SCHEMAS

        return deepcopy(SCHEMAS[cls.__name__])


def _length_of(items: str) -> int:
    """Return a field's default that always reads as a list's length, whatever is assigned."""
    return cast(int, property(lambda self: len(getattr(self, items)), lambda *_: None))


@dataclass(eq=False, repr=False)
class Result(_JsonForm):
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
    document: Internal["Selection | None"] = None
    # Its place in the provider's whole ranking; None when merged.
    position: int | None = None
    # When the page of `content` was downloaded or last found unchanged, as ISO 8601 in UTC.
    fetched_at: str | None = None

    def __post_init__(self, document: "Selection | None") -> None:  # type: ignore[override]
        self.document = document

    def to_dict(self) -> Json:
        data = _fields(self, "providers", "content", "content_error", "fetched_at")
        if self.providers is not None:
            data["providers"] = self.providers
        if self.content is not None or self.content_error:
            data["content"] = self.content
            data["content_error"] = _as_json(self.content_error)
        if self.fetched_at:
            data["fetched_at"] = self.fetched_at
        return data


@dataclass(eq=False, repr=False)
class SearchResponse(_JsonForm):
    """`query` is the text after redaction and shortening; `raw` is the provider's own reply."""

    query: str
    provider: str
    count: int = field(default=_length_of("results"), kw_only=True)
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
    raw: Internal[bytes] = b""
    coverage: Coverage | None = None
    # Where `--next` goes on from.
    place: Internal["LastSearch | None"] = None
    # When the provider was asked, in seconds since the epoch. It is earlier for a cached answer.
    searched_at: Internal[float | None] = None

    def __post_init__(  # type: ignore[override]
        self, raw: bytes, place: "LastSearch | None", searched_at: float | None
    ) -> None:
        self.raw, self.place, self.searched_at = raw, place, searched_at

    @property
    def error(self) -> None:
        """A search has no partial failure: it raises."""

    def to_dict(self) -> Json:
        return _fields(self) if self.coverage else _fields(self, "coverage")


@dataclass(eq=False, repr=False)
class QuestionsResponse(_JsonForm):
    """People Also Ask. `error` is set when part of the tree could not be asked for."""

    query: str
    provider: str
    count: int = field(default=_length_of("questions"), kw_only=True)
    questions: list[Question] = field(default_factory=list)
    cached: bool = False
    cost_usd: float = 0.0
    truncated: bool = False
    redacted: list[str] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    error: WsearchError | None = None
    searched_at: Internal[float | None] = None

    def __post_init__(self, searched_at: float | None) -> None:  # type: ignore[override]
        self.searched_at = searched_at

    def to_dict(self) -> Json:
        return _fields(self, "error") | (self.error.to_dict() if self.error else {})


@dataclass(eq=False, repr=False)
class Page(_JsonForm):
    """A page that was read has `content`; one that was not has an `error`."""

    url: str
    final_url: str | None = None
    title: str | None = None
    content: str | None = None
    truncated: bool = False
    next_offset: int | None = None
    cached: bool = False
    error: WsearchError | None = None
    document: Internal["Selection | None"] = None
    # `http`, `browser`, or the name of a site reader or provider.
    via: str | None = None
    published: str | None = None
    # The size of the whole content, however much of it is shown.
    tokens: int | None = None
    outline: "list[OutlineEntry] | None" = None
    # A site map, and how many of its links an offset has skipped.
    links: list[SiteLink] | None = None
    first_link: Internal[int] = 0
    # When it was downloaded or last found unchanged, as ISO 8601 in UTC.
    fetched_at: str | None = None

    def __post_init__(self, document: "Selection | None", first_link: int) -> None:  # type: ignore[override]
        self.document, self.first_link = document, first_link

    def to_dict(self) -> Json:
        optional = {"outline": self.outline, "links": self.links, "fetched_at": self.fetched_at}
        data = _fields(self, *(name for name, value in optional.items() if value is None))
        # An outline's content is the same entries as text.
        return data if self.outline is None else data | {"content": ""}


@dataclass(eq=False, repr=False)
class FetchResponse(_JsonForm):
    """Pages in input order. `error` is set when none of them could be read."""

    pages: list[Page]
    warnings: list[Notice] = field(default_factory=list)
    error: WsearchError | None = None
    cost_usd: float = 0.0

    def to_dict(self) -> Json:
        return _fields(self, "error") | (self.error.to_dict() if self.error else {})


@_with_field_names
class Plan(NamedTuple):
    """What a dry run would send, and the most that it could cost."""

    query: str
    provider: str
    # If every provider that may be tried billed its request, as one that times out may.
    cost_usd: float
    redacted: list[str]
    warnings: list[Notice]
    # If `provider` answers, and so no fallback is tried.
    first_cost_usd: float = 0.0
    # The most requests that are sent if `provider` answers.
    requests: int = 1

    @property
    def error(self) -> None:
        """A plan has no partial failure: it raises."""

    def to_dict(self) -> Json:
        return _fields(self)


Response = SearchResponse | QuestionsResponse | FetchResponse | Plan


def _values(record: object) -> dict[str, object]:
    return {entry.name: getattr(record, entry.name) for entry in fields(record)}  # type: ignore[arg-type]


def _fields(record: object, *omit: str) -> Json:
    return {name: _as_json(value) for name, value in _values(record).items() if name not in omit}


def _as_json(value: object) -> object:
    if isinstance(value, list):
        return [_as_json(item) for item in value]
    if hasattr(value, "to_dict"):
        return value.to_dict()
    return value._asdict() if hasattr(value, "_asdict") else value
