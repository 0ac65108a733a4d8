"""From a model's tool call to a request. Only the arguments in the definitions exist for it."""

import json
import re
from ast import literal_eval
from collections.abc import Mapping
from contextlib import suppress
from typing import TypeVar

from .. import validate
from ..dispatch import errors_in
from ..errors import WsearchError
from ..models.requests import Request, parse_request
from ..models.responses import Response
from ..text import safe_to_quote, suggest
from .definitions import SOURCE_NAMES, TOOLS
from .syntax import read_arguments

T = TypeVar("T", bound=Response | WsearchError)

# What models write in place of an argument's name.
_SYNONYMS = {
    **dict.fromkeys(("count", "limit", "max_results", "n", "num", "top_k"), "num_results"),
    **dict.fromkeys(("sites", "include_domains", "allowed_domains"), "site"),
    **dict.fromkeys(("exclude_sites", "exclude_domains", "blocked_domains"), "exclude_site"),
    "q": "query",
    "lang": "language",
    "time_range": "freshness",
}
# Advice that only the user can follow, and what a model is told instead.
_FOR_MODELS = {
    r",? (?:or raise|with a longer|or allow more time with) --timeout": "",
    r"--max-tokens": "The user's max_tokens setting",
    r"Try --(?:render|via).*": "Try another source, or the user can set fetch.fallback.",
    r" --render may reveal them\.": "",
    r': wsearch "fastapi async"': ".",
}


def argument_name(written: object) -> str:
    name = str(written).lower().replace("-", "_")
    return _SYNONYMS.get(name, name)


def parse_call(name: object, arguments: object, user_options: Mapping[str, object]) -> Request:
    """Validate a call. `user_options` are further options, which come from the user."""
    if not isinstance(name, str) or name not in TOOLS:
        hint = suggest(_short(name), TOOLS, f"The tools are {', '.join(TOOLS)}.")
        raise WsearchError("usage", f"Unknown tool: {_short(name)}", hint)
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
        # Models fill the arguments that they do not need with null or "".
        if value not in (None, "") and given.setdefault(key, value) != value:
            raise WsearchError("usage", f"The argument {key} is given twice.", "Give it once.")
    if required not in given:
        raise WsearchError("usage", f"The argument {required} is required.", example)
    if "url" in given:
        given["urls"] = validate.checked(validate.text, given.pop("url"), "url")
    if "source" in given:
        source = validate.checked(validate.choice(*SOURCE_NAMES), given.pop("source"), "source")
        given["provider"] = None if source == "web" else source
    return parse_request(TOOLS[name].request, given | dict(user_options))  # type: ignore[type-var]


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


def for_model(outcome: T) -> T:
    """Reword an outcome's messages in place, so that they name arguments instead of flags."""
    if not isinstance(outcome, WsearchError):
        outcome.warnings[:] = [
            notice
            if notice.code == "terms_absent"
            else notice._replace(message=_reworded(notice.message))
            for notice in outcome.warnings
        ]
    for error in [outcome] if isinstance(outcome, WsearchError) else errors_in(outcome):
        error.message, error.hint = _reworded(error.message), _reworded(error.hint)
    return outcome


def _reworded(message: str) -> str:
    known = {name for tool in TOOLS.values() for name in tool.arguments}

    def argument(flag: re.Match[str]) -> str:
        name = flag[1].replace("-", "_")
        return f"`{name}`" if name in known else flag[0]

    for pattern, wording in _FOR_MODELS.items():
        message = re.sub(pattern, wording, message)
    return re.sub(r"(?<![\w\"'“`-])--([a-z][a-z-]+)", argument, message)


def _short(name: object) -> str:
    return str(name) if safe_to_quote(str(name)) else "(not shown)"
