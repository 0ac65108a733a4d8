"""Running a model's tool call. Only the arguments in the definitions exist for it."""

import json
from collections.abc import Mapping
from typing import Any

from ..errors import WsearchError, as_failure
from ..gateway.session import Session, scrubbed
from ..models.http import Json
from ..models.responses import FetchResponse, QuestionsResponse, SearchResponse
from ..output.fit import budget_for, fit
from ..output.json import to_json
from ..searching.query import Options
from ..searching.search import search
from ..settings import values
from ..settings.loading import checked
from ..text import safe_to_quote, suggest
from .tools import TOOLS

# The arguments that stand for a setting, for this call alone.
_AS_SETTINGS = ("num_results", "country", "language")
_LISTS = ("site", "exclude_site")


def answer_call(
    name: object, arguments: object, settings: Mapping[str, Any] | None = None
) -> tuple[str, WsearchError | None]:
    """The JSON text for the model, and the failure that it reports, if any. Never raises.

    `settings` come from the user's own flags, not from the model.
    """
    try:
        given = _checked_arguments(name, arguments)
        session = Session({**(settings or {}), **{key: given.get(key) for key in _AS_SETTINGS}})
        session.overall = session.deadline()
        response = run_tool(session, str(name), given)
        bounded = not isinstance(response, QuestionsResponse)
        budget = budget_for(session.settings["max_tokens"], bounded_by_default=bounded)
        return to_json(fit(response, to_json, budget)), getattr(response, "error", None)
    except Exception as error:
        failure = scrubbed(as_failure(error))
        return to_json(failure), failure


def run_tool(
    session: Session, name: str, given: Json
) -> SearchResponse | QuestionsResponse | FetchResponse:
    if name == "web_fetch":
        from ..fetching.fetch import fetch

        return fetch(session, [given["url"]], given.get("query"), given.get("offset"))
    if name == "people_also_ask":
        from ..research.questions import ask_questions, reach_of

        return ask_questions(session, given["query"], reach_of(given.get("depth")))
    options = Options(**{key: value for key, value in given.items() if key in Options._fields})
    return search(session, given["query"], options)


def _checked_arguments(name: object, arguments: object) -> Json:
    if not isinstance(name, str) or name not in TOOLS:
        known = f"The tools are {', '.join(TOOLS)}."
        raise WsearchError(
            "usage", f"Unknown tool: {_short(name)}", suggest(_short(name), TOOLS, known)
        )
    schema = TOOLS[name]["parameters"]
    fields, (required,) = schema["properties"], schema["required"]
    example = f'Call {name} with a JSON object such as {{"{required}": "..."}}.'
    if isinstance(arguments, str | bytes):
        try:
            arguments = json.loads(arguments)
        except (ValueError, RecursionError) as error:
            raise WsearchError(
                "usage", f"The arguments are not valid JSON: {error}.", example
            ) from None
    if not isinstance(arguments, Mapping):
        raise WsearchError("usage", "The arguments must be a JSON object.", example)
    for key in arguments:
        if key not in fields:
            hint = suggest(_short(key), fields, f"{name} takes {', '.join(fields)}.")
            raise WsearchError("usage", f"Unknown argument: {_short(key)}.", hint)
    # Models fill the arguments that they do not need with null or "".
    given = {key: value for key, value in arguments.items() if value not in (None, "")}
    if required not in given:
        raise WsearchError("usage", f"The argument {required} is required.", example)
    parsers = {"boolean": values.boolean, "string": values.text}
    for key, value in given.items():
        # Numbers and lists are checked where they are used, as they are for flags.
        if key not in _LISTS and (parse := parsers.get(fields[key]["type"])):
            given[key] = checked(parse, value, key)
    return given


def _short(name: object) -> str:
    return str(name) if safe_to_quote(str(name)) else "(not shown)"
