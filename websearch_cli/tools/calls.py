"""From a model's tool call to a request. Only the arguments in the definitions exist for it."""

import json
import re
from ast import literal_eval
from collections.abc import Mapping
from contextlib import suppress

from .. import validate
from ..errors import WsearchError
from ..models.requests import Request, parse_request
from ..models.responses import FetchResponse, Response
from ..text import safe_to_quote, suggest
from .definitions import SOURCE_NAMES, TOOLS
from .syntax import read_arguments

# The most that a model can ask for, where the user has set no limit. Agents cut a longer reply.
MOST_TOOL_TOKENS = 25_000

# What models write in place of an argument's name.
_SYNONYMS = {
    **dict.fromkeys(("count", "limit", "max_results", "n", "num", "top_k"), "num_results"),
    **dict.fromkeys(("sites", "include_domains", "allowed_domains"), "site"),
    **dict.fromkeys(("exclude_sites", "exclude_domains", "blocked_domains"), "exclude_site"),
    **dict.fromkeys(("q", "prompt"), "query"),
    "urls": "url",
    "lang": "language",
    "time_range": "freshness",
}


def argument_name(written: object) -> str:
    name = str(written).lower().replace("-", "_")
    return _SYNONYMS.get(name, name)


def parse_call(
    name: object,
    arguments: object,
    user_options: Mapping[str, object],
    standing_limit: int | None = None,
) -> Request:
    """Validate a call. `user_options` and the `standing_limit` on tokens come from the user."""
    if not isinstance(name, str) or name not in TOOLS:
        hint = suggest(_short(name), TOOLS, f"The tools are {', '.join(TOOLS)}.")
        raise WsearchError("usage", f"Unknown tool: {_short(name)}", hint)
    given = _given_arguments(name, arguments)
    if "url" in given:
        given["urls"] = validate.checked(validate.texts, given.pop("url"), "url")
    if "source" in given:
        source = validate.checked(validate.choice(*SOURCE_NAMES), given.pop("source"), "source")
        given["provider"] = None if source == "web" else source
    if "within" in given:
        if given.get("provider"):
            raise WsearchError("usage", "`source` cannot be used with `within`.", "Leave one out.")
        # Models add these by habit, and one site's pages are the same everywhere.
        given |= {"country": None, "language": None}
    asked = given.pop("max_tokens", None)
    request = parse_request(TOOLS[name].request, **given | dict(user_options))  # type: ignore[type-var]
    if asked is None:
        return request
    # A model may lower the user's limit, but not raise it.
    users = standing_limit if request.max_tokens is None else request.max_tokens
    tokens = validate.checked(validate.integer(1, 10**9), asked, "max_tokens")
    return request._replace(max_tokens=min(tokens, users or MOST_TOOL_TOKENS))


def _given_arguments(name: str, arguments: object) -> dict[str, object]:
    """Return the arguments that have a value, by their proper names."""
    fields = TOOLS[name].arguments
    required = next(iter(fields))
    example = f'Call {name} with a JSON object such as {{"{required}": "..."}}.'
    if isinstance(arguments, str | bytes):
        arguments = _decode(arguments, example)
    if not isinstance(arguments, Mapping):
        raise WsearchError("usage", "The arguments must be a JSON object.", example)
    given: dict[str, object] = {}
    for written, value in arguments.items():
        if (key := argument_name(written)) not in fields:
            hint = suggest(_short(written), fields, f"{name} takes {', '.join(fields)}.")
            raise WsearchError("usage", f"Unknown argument: {_short(written)}.", hint)
        if key in TOOLS[name].lists:
            value = _list_in(value)
        # Models fill the arguments that they do not need with null, "" or [].
        if value not in (None, "", [], ()) and given.setdefault(key, value) != value:
            raise WsearchError("usage", f"The argument {key} is given twice.", "Give it once.")
    if required not in given:
        raise WsearchError("usage", f"The argument {required} is required.", example)
    return given


def _decode(text: str | bytes, example: str) -> object:
    """Read JSON; failing that, JSON with curly or single quotes, or `name=value` pairs."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        problem = error
    if isinstance(text, str):
        with suppress(ValueError, RecursionError):
            return json.loads(re.sub(r"(?<=[{\[,:])\s*[“”]|[“”](?=\s*[}\],:])", '"', text))
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return literal_eval(text.strip())
        pairs = read_arguments(f"{text.strip()})")
        if pairs and all(name for name, _, _ in pairs):
            return {name: value for name, value, _ in pairs}
    raise WsearchError("usage", f"The arguments are not valid JSON: {problem}.", example)


def _list_in(value: object) -> object:
    """Return the list that a model wrote as JSON text, or any other value as it is."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            items = json.loads(value)
            # `[]` and `[0]` are more likely to be text to find.
            return items if items and all(isinstance(item, str) for item in items) else value
    return value


def without_repeats(response: Response) -> Response | WsearchError:
    """Return the error alone where the rest of the response would only say it again."""
    match response:
        case FetchResponse(pages=[_], warnings=[], cost_usd=0, error=WsearchError() as error):
            return error
    return response


def _short(name: object) -> str:
    return str(name) if safe_to_quote(str(name)) else "(not shown)"
