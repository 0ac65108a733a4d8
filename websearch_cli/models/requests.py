"""What a caller can ask for. Each option is declared once, on its request's field.

Validation and the tool schemas are derived from these declarations, and a test holds the command's
flags and the Python arguments to them. None means "not given", which leaves it to the settings.
"""

from collections.abc import Mapping
from datetime import date
from typing import TYPE_CHECKING, Annotated, NamedTuple, TypeVar

from .. import validate
from ..errors import WsearchError
from ..messages import Message, Option
from ..validate import Parser

if TYPE_CHECKING:
    from .last_search import LastSearch


class Declaration(NamedTuple):
    parse: Parser[object]
    # The setting that it overrides for one call.
    setting: str | None = None
    # Its JSON Schema in a tool definition. Without one, a model cannot set the option.
    tool: Mapping[str, object] | None = None


def _schema(kind: str, description: str) -> dict[str, object]:
    """A model reads the schemas on every turn, so a clear name gets no description."""
    return {"type": kind, "description": description} if description else {"type": kind}


def _text(
    description: str = "", parse: Parser[object] = validate.text, setting: str | None = None
) -> Declaration:
    return Declaration(parse, setting, _schema("string", description))


def _switch(description: str = "") -> Declaration:
    return Declaration(validate.boolean, None, _schema("boolean", description))


def _integer(description: str, low: int, high: int, setting: str | None = None) -> Declaration:
    """The schema states the bounds only where a model could pass them."""
    bounds = {"minimum": low, "maximum": high} if high <= 100 else {}
    return Declaration(
        validate.integer(low, high), setting, _schema("integer", description) | bounds
    )


class LocalFile(NamedTuple):
    """A file or standard input that the command line has read. `name` stands for its URL."""

    name: str
    path: str
    body: bytes


Flag = Annotated[bool, Declaration(validate.boolean)]
Providers = Annotated[tuple[str, ...] | None, Declaration(validate.words, "providers")]
Country = Annotated[str | None, _text("Like de", validate.country, "country")]
Language = Annotated[str | None, _text("Like pt-BR", validate.language, "language")]
Location = Annotated[str | None, Declaration(validate.location)]
Safe = Annotated[str | None, Declaration(validate.choice(*validate.SAFE_LEVELS), "safe")]
Sanitize = Annotated[str | None, Declaration(validate.sanitize_level, "sanitize")]
Keep = Annotated[tuple[str, ...], Declaration(validate.texts)]
AllowPrivate = Annotated[bool | None, Declaration(validate.boolean, "fetch.allow_private")]
MaxTokens = Annotated[int | None, _integer("", 0, 100_000_000, "max_tokens")]
NoCache = Annotated[bool, _switch()]
Also = Annotated[
    tuple[str, ...],
    Declaration(
        validate.texts,
        tool=_schema("array", "2 rewordings in the page's likely terms. Always give")
        | {"items": {"type": "string"}},
    ),
]
Timeout = Annotated[float | None, Declaration(validate.timeout, "timeout")]


class SearchRequest(NamedTuple):
    query: Annotated[str, _text("No secrets or personal data. Never guess the year")]
    num_results: Annotated[int | None, _integer("Default 5", 1, 20, "num_results")] = None
    content: Annotated[bool, _switch("Add each page's passages that answer")] = False
    freshness: Annotated[
        str | tuple[date, date] | None,
        _text("day, week, month, year or DATE..DATE", validate.freshness),
    ] = None
    # As typed, so that a secret in one can be reported.
    site: Annotated[tuple[str, ...], _text("Domains or paths", validate.words)] = ()
    exclude_site: Annotated[tuple[str, ...], _text("", validate.words)] = ()
    news: Annotated[bool, _switch()] = False
    country: Country = None
    language: Language = None
    location: Location = None
    provider: Providers = None
    merge: Flag = False
    safe: Safe = None
    page: Annotated[int | None, Declaration(validate.integer(1, 1000))] = None
    allow_private: AllowPrivate = None
    sanitize: Sanitize = None
    keep: Keep = ()
    max_tokens: MaxTokens = None
    dry_run: Flag = False
    no_cache: NoCache = False
    timeout: Timeout = None
    raw: Flag = False
    also: Also = ()
    within: Annotated[str | None, _text("Search the manual at this URL, free")] = None
    max_requests: Annotated[int | None, Declaration(validate.integer(1, 1000))] = None
    # Not an option: the search that `--next` continues. It takes the place of the query.
    after: "LastSearch | None" = None


class QuestionsRequest(NamedTuple):
    query: Annotated[str, _text()]
    depth: Annotated[int, _integer("Above 1 costs up to 25 searches", 1, 3)] = 1
    max_requests: Annotated[int, Declaration(validate.integer(1, 1000))] = 25
    country: Country = None
    language: Language = None
    location: Location = None
    provider: Providers = None
    safe: Safe = None
    sanitize: Sanitize = None
    keep: Keep = ()
    max_tokens: Annotated[int | None, Declaration(validate.integer(0, 10**8), "max_tokens")] = None
    dry_run: Flag = False
    no_cache: Flag = False
    timeout: Timeout = None


class FetchRequest(NamedTuple):
    urls: Annotated[tuple[str, ...], _text("", validate.texts)]
    query: Annotated[tuple[str, ...], _text("Only passages that answer this", validate.texts)] = ()
    offset: Annotated[int | None, _integer("An earlier next_offset", 0, 10**9)] = None
    find: Annotated[tuple[str, ...], _text("Exact text, like a flag", validate.texts)] = ()
    outline: Annotated[bool, _switch("List headings")] = False
    section: Annotated[
        tuple[str, ...], _text("Id, title, key path or versions 1.0..2.0", validate.texts)
    ] = ()
    full: Annotated[bool, _switch("Include sidebars")] = False
    links: Annotated[bool | None, _switch("Show link targets")] = None
    map: Annotated[bool, _switch("List pages under url")] = False
    render: Flag = False
    via: Annotated[str | None, Declaration(validate.text)] = None
    allow_private: AllowPrivate = None
    sanitize: Sanitize = None
    keep: Keep = ()
    max_tokens: MaxTokens = None
    no_cache: NoCache = False
    timeout: Timeout = None
    also: Also = ()
    # Not an option: only the command line reads files, and it names them among the `urls`.
    files: tuple[LocalFile, ...] = ()


Request = SearchRequest | QuestionsRequest | FetchRequest
R = TypeVar("R", SearchRequest, QuestionsRequest, FetchRequest)


def options_of(kind: type[Request]) -> dict[str, Declaration]:
    """Return a request's options by name. The first is the required one."""
    fields = kind.__annotations__.items()
    return {name: field.__metadata__[0] for name, field in fields if hasattr(field, "__metadata__")}


# The options that a model can set, in one tool or another.
TOOL_OPTIONS = {
    name
    for kind in (SearchRequest, QuestionsRequest, FetchRequest)
    for name, option in options_of(kind).items()
    if option.tool
}


def parse_request(kind: type[R], /, **given: object) -> R:
    """Validate the options and build the request. None or "" leaves an option at its default."""
    options = options_of(kind)
    if unknown := given.keys() - options.keys():
        raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
    if given.get("within") == "":  # As from an unset variable. The query must not go elsewhere.
        raise WsearchError("usage", Message(Option("within"), " is empty."), "Give it a URL.")
    values = {
        name: validate.checked(options[name].parse, value, name)
        for name, value in given.items()
        if name not in kind._field_defaults or value not in (None, "")
    }
    return kind(**values)  # type: ignore[arg-type]  # Each parser gives its field's type.


def setting_overrides(request: Request) -> dict[str, object]:
    """Return the settings that the request overrides, by setting name."""
    return {
        option.setting: getattr(request, name)
        for name, option in options_of(type(request)).items()
        if option.setting
    }
