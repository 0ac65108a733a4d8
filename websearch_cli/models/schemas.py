"""JSON Schemas of the responses' JSON forms, for MCP clients and for OpenAPI pages."""

from .http import Json


def _object(optional: Json | None = None, **required: Json) -> Json:
    """Other keys stay allowed, as later versions may add some."""
    properties = required | (optional or {})
    return {"type": "object", "properties": properties, "required": list(required)}


def _list(item: Json) -> Json:
    return {"type": "array", "items": item}


def _nullable(schema: Json) -> Json:
    return schema | {"type": [schema["type"], "null"]}


_TEXT, _INTEGER = {"type": "string"}, {"type": "integer"}
_NUMBER, _BOOLEAN = {"type": "number"}, {"type": "boolean"}
_ERROR_FIELDS = {"error": _TEXT, "code": _TEXT, "hint": _TEXT}
_LINKS = _list(_object(url=_TEXT, title=_TEXT))
_ERROR = _nullable(_object({"suggestions": _LINKS}, **_ERROR_FIELDS))
_WARNINGS = _list(_object(code=_TEXT, message=_TEXT))
_SUMMARY: dict[str, Json] = {
    "query": _TEXT,
    "provider": _TEXT,
    "count": _INTEGER,
    "cached": _BOOLEAN,
    "cost_usd": _NUMBER,
    "truncated": _BOOLEAN,
    "redacted": _list(_TEXT),
    "warnings": _WARNINGS,
}
_RESULT = _object(
    {
        "providers": _list(_TEXT),
        "content": _nullable(_TEXT),
        "content_error": _ERROR,
        "fetched_at": _TEXT,
    },
    rank=_INTEGER,
    position=_nullable(_INTEGER),
    title=_TEXT,
    url=_TEXT,
    domain=_TEXT,
    snippet=_TEXT,
    extra_snippets=_list(_TEXT),
    published=_nullable(_TEXT),
)
_QUESTION = _object(
    question=_TEXT,
    answer=_nullable(_TEXT),
    url=_nullable(_TEXT),
    source=_TEXT,
    depth=_INTEGER,
    parent=_nullable(_TEXT),
)
_PAGE = _object(
    {
        "outline": _list(_object(id=_TEXT, title=_TEXT, level=_INTEGER, tokens=_INTEGER)),
        "links": _LINKS,
        "fetched_at": _TEXT,
    },
    url=_TEXT,
    final_url=_nullable(_TEXT),
    title=_nullable(_TEXT),
    content=_nullable(_TEXT),
    truncated=_BOOLEAN,
    next_offset=_nullable(_INTEGER),
    cached=_BOOLEAN,
    error=_ERROR,
    via=_nullable(_TEXT),
    published=_nullable(_TEXT),
    tokens=_nullable(_INTEGER),
)

SCHEMAS = {
    "SearchResponse": _object(
        {"coverage": _object(read=_INTEGER, known=_INTEGER)},
        results=_list(_RESULT),
        related_questions=_list(_TEXT),
        related_searches=_list(_TEXT),
        answer=_nullable(_TEXT),
        corrected_query=_nullable(_TEXT),
        **_SUMMARY,
    ),
    "QuestionsResponse": _object(_ERROR_FIELDS, questions=_list(_QUESTION), **_SUMMARY),
    "FetchResponse": _object(
        _ERROR_FIELDS, pages=_list(_PAGE), warnings=_WARNINGS, cost_usd=_NUMBER
    ),
    "Result": _RESULT,
    "Page": _PAGE,
}
