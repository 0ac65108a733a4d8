"""What a caller can ask for. Each option is declared once, on its request's field.

Validation and the tool schemas are derived from these declarations, and a test holds the command's
flags and the Python arguments to them. None means "not given", which leaves it to the settings.
"""

from collections.abc import Mapping
from datetime import date
from typing import TYPE_CHECKING, Annotated, NamedTuple, TypeVar

from .. import validate
from ..validate import Parser

if TYPE_CHECKING:
    from .last_search import LastSearch


class Declaration(NamedTuple):
    parse: Parser[object]
    # The setting that it overrides for one call.
    setting: str | None = None
    # Its JSON Schema in a tool definition. Without one, a model cannot set the option.
    tool: Mapping[str, object] | None = None


def _text(
    description: str, parse: Parser[object] = validate.text, setting: str | None = None
) -> Declaration:
    return Declaration(parse, setting, {"type": "string", "description": description})


def _switch(description: str) -> Declaration:
    return Declaration(validate.boolean, None, {"type": "boolean", "description": description})


def _integer(
    description: str, low: int, high: int, default: int, setting: str | None = None
) -> Declaration:
    schema = {"type": "integer", "description": description, "minimum": low, "maximum": high}
    return Declaration(validate.integer(low, high), setting, schema | {"default": default})


def _texts(description: str) -> Declaration:
    schema = {"type": "array", "items": {"type": "string"}, "description": description}
    return Declaration(validate.texts, None, schema)


class LocalFile(NamedTuple):
    """A file or standard input that the command line has read. `name` is as it was typed."""

    name: str
    body: bytes


Flag = Annotated[bool, Declaration(validate.boolean)]
Providers = Annotated[tuple[str, ...] | None, Declaration(validate.words, "providers")]
Country = Annotated[
    str | None, _text("Two-letter country code, such as de.", validate.country, "country")
]
Language = Annotated[
    str | None, _text("Language code, such as de or pt-BR.", validate.language, "language")
]
Location = Annotated[str | None, Declaration(validate.location)]
Safe = Annotated[str | None, Declaration(validate.choice(*validate.SAFE_LEVELS), "safe")]
Sanitize = Annotated[str | None, Declaration(validate.sanitize_level, "sanitize")]
Keep = Annotated[tuple[str, ...], Declaration(validate.texts)]
AllowPrivate = Annotated[bool | None, Declaration(validate.boolean, "fetch.allow_private")]
MaxTokens = Annotated[int | None, Declaration(validate.integer(0, 100_000_000), "max_tokens")]
Also = Annotated[tuple[str, ...], _texts("2 other wordings that the page may use. Always give.")]
Timeout = Annotated[float | None, Declaration(validate.timeout, "timeout")]


class SearchRequest(NamedTuple):
    query: Annotated[str, _text("What to search for. Leave out secrets and personal data.")]
    num_results: Annotated[
        int | None, _integer("Most results to return.", 1, 20, 5, "num_results")
    ] = None
    content: Annotated[
        bool, _switch("Also read each page and return the passages that answer the query.")
    ] = False
    freshness: Annotated[
        str | tuple[date, date] | None,
        _text("day, week, month, year, or a range: 2026-01-01..2026-06-30.", validate.freshness),
    ] = None
    # As typed, so that a path or a secret in one can be reported.
    site: Annotated[
        tuple[str, ...], _text("Only these domains, comma-separated.", validate.words)
    ] = ()
    exclude_site: Annotated[
        tuple[str, ...], _text("Not these domains, comma-separated.", validate.words)
    ] = ()
    news: Annotated[bool, _switch("Search news.")] = False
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
    no_cache: Flag = False
    timeout: Timeout = None
    raw: Flag = False
    also: Also = ()
    within: Annotated[str | None, _text("Search only the pages under this URL.")] = None
    max_requests: Annotated[int | None, Declaration(validate.integer(1, 1000))] = None
    # Not an option: the search that `--next` continues. It takes the place of the query.
    after: "LastSearch | None" = None


class QuestionsRequest(NamedTuple):
    query: Annotated[str, _text("The topic or question.")]
    depth: Annotated[
        int,
        _integer("Above 1, each question is searched in turn, at up to 25 paid requests.", 1, 3, 1),
    ] = 1
    max_requests: Annotated[int, Declaration(validate.integer(1, 1000))] = 25
    country: Country = None
    language: Language = None
    location: Location = None
    provider: Providers = None
    safe: Safe = None
    sanitize: Sanitize = None
    keep: Keep = ()
    max_tokens: MaxTokens = None
    dry_run: Flag = False
    no_cache: Flag = False
    timeout: Timeout = None


class FetchRequest(NamedTuple):
    urls: Annotated[
        tuple[str, ...],
        _text("An http(s) URL. A #fragment starts at that section.", validate.texts),
    ]
    query: Annotated[
        tuple[str, ...], _text("Keep only the passages about this.", validate.texts)
    ] = ()
    offset: Annotated[
        int | None, _integer("Continue a long page from an earlier next_offset.", 0, 10**9, 0)
    ] = None
    find: Annotated[
        tuple[str, ...],
        _text(
            "Every place that holds this exact text, such as a flag or an operator.", validate.texts
        ),
    ] = ()
    outline: Annotated[bool, _switch("List the headings, each with its id and size.")] = False
    section: Annotated[
        tuple[str, ...], _text("Only the section with this id or title.", validate.texts)
    ] = ()
    full: Annotated[bool, _switch("All visible text, if the main content misses something.")] = (
        False
    )
    links: Annotated[
        bool | None, _switch("Show link targets. By default they are shown, except in passages.")
    ] = None
    map: Annotated[bool, _switch("List the site's pages under this URL, ranked by query.")] = False
    render: Flag = False
    via: Annotated[str | None, Declaration(validate.text)] = None
    allow_private: AllowPrivate = None
    sanitize: Sanitize = None
    keep: Keep = ()
    max_tokens: MaxTokens = None
    no_cache: Flag = False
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


def parse_request(kind: type[R], old: Mapping[str, object] | None = None, /, **given: object) -> R:
    """Validate the options and build the request. None or "" leaves an option at its default."""
    options, given = options_of(kind), {**(old or {}), **given}
    if unknown := given.keys() - options.keys():
        raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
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
