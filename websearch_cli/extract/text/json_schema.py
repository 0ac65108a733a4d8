"""A JSON Schema as a Markdown list of fields. A `$ref` is followed only within its own file."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any
from urllib.parse import unquote

from ...models.http import Json
from ...text import clip, one_line
from ..build.check import Check
from ..build.inline import backticks_for

_DEEPEST_FIELD = 12
_LONGEST_CHAIN = 10
_MOST_PARTS = 200
# Where a named schema is repeated, its descriptions and lists of values are cut to this length.
_LONGEST_REPEAT = 160
_FLAGS = {"deprecated": "deprecated", "readOnly": "read-only", "writeOnly": "write-only"}
_LIMITS = (
    "default", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
    "minLength", "maxLength", "minItems", "maxItems", "pattern",
)  # fmt: skip


def mapping(value: Any) -> Json:
    """The value if it is an object. A real file may have anything in any place."""
    return value if isinstance(value, dict) else {}


def sequence(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def string(value: Any) -> str:
    return value if isinstance(value, str) else ""


def is_true(value: Any) -> bool:
    """YAML's values are all read as strings."""
    return value is True or value in ("true", "True")


def code(name: str) -> str:
    name = one_line(name)
    ticks = backticks_for(name, 1)
    return f"{ticks} {name} {ticks}" if "`" in name or not name else f"`{name}`"


class Schemas:
    """The schemas of one file. `depth` is always how many more `$ref`s may be followed."""

    def __init__(self, root: Json, check: Check) -> None:
        self._root, self._check = root, check
        self._target = cache(self._find)

    def resolve(self, node: Any) -> Json:
        """The object that a chain of `$ref`s leads to. One that leads nowhere is kept."""
        found = mapping(node)
        for _ in range(_LONGEST_CHAIN):
            if "$ref" not in found or (target := self._target(string(found["$ref"]))) is None:
                break
            found = target | {key: value for key, value in found.items() if key != "$ref"}
        return found

    def type_of(self, node: Any, nesting: int = 0) -> str:
        """A short name, such as `array of Pet` or `string or null`."""
        self._check()
        schema = mapping(node)
        if reference := string(schema.get("$ref")):
            if self._target(reference) is None:
                return f"{code(reference)}, not in this file"
            return one_line(_steps(reference)[-1])
        if nesting > 3:
            return "…"
        if "items" in schema:
            return f"array of {self.type_of(schema['items'], nesting + 1)}"
        for word, parts in ((" or ", _choices(schema)), (" and ", sequence(schema.get("allOf")))):
            names = dict.fromkeys(self.type_of(part, nesting + 1) for part in parts)
            if names.keys() - {"any"}:
                return word.join(name for name in names if name != "any")
        if values := mapping(schema.get("additionalProperties")):
            return f"map of {self.type_of(values, nesting + 1)}"
        name = " or ".join(map(_literal, sequence(schema.get("type")))) or schema.get("type")
        name = string(name) or ("object" if "properties" in schema else "any")
        return one_line(f"{name} {string(schema.get('format'))}")

    def summary(self, node: Any, *facts: str, note: str = "", is_repeat: bool = False) -> str:
        """The type, the given facts and the limits in brackets, then the description or `note`."""
        schema = self.resolve(node)
        is_repeat = is_repeat or "$ref" in mapping(node)
        values = schema.get("enum") or self.resolve(schema.get("items")).get("enum")
        choices = " | ".join(map(_literal, sequence(values) or sequence([schema.get("const")])))
        description = one_line(string(schema.get("description")))
        if is_repeat:
            choices, description = (clip(text, _LONGEST_REPEAT) for text in (choices, description))
        stated = (
            self.type_of(node),
            *facts,
            "nullable" if is_true(schema.get("nullable")) else "",
            *(word for key, word in _FLAGS.items() if is_true(schema.get(key))),
            f"one of {choices}" if values or "const" in schema else "",
            *(f"{key} {_literal(schema[key])}" for key in _LIMITS if key in schema),
        )
        description = one_line(note) or description
        return f"({', '.join(filter(None, stated))})" + (f": {description}" if description else "")

    def fields(
        self, node: Any, depth: int, indent: int = 0, path: tuple[str, ...] = ()
    ) -> Iterator[str]:
        """A line for each field and each alternative. `path` has the `$ref`s that led here."""
        if indent > _DEEPEST_FIELD:
            return
        parts = list(self._parts(node, depth, path, set()))
        required = {string(n) for schema, *_ in parts for n in sequence(schema.get("required"))}
        members = {
            name: (field, left, via)
            for schema, left, via in parts
            for name, field in mapping(schema.get("properties")).items()
        }
        # Required fields come first, so that they are the last to be cut.
        names = sorted(
            [*members, *sorted(required - members.keys())], key=lambda n: n not in required
        )
        for name in names:
            field, left, via = members.get(name, ({}, 0, ()))
            fact = "required" if name in required else ""
            summary = self.summary(field, fact, is_repeat=bool(via))
            yield f"{'  ' * indent}- {code(name)} {summary if name in members else '(required)'}"
            yield from self.fields(field, left, indent + 1, via)
        for schema, left, via in parts:
            for number, choice in enumerate(_choices(schema), 1):
                inner = self.fields(choice, left, indent + 1, via)
                first = next(inner, None)
                if first or mapping(choice).keys() & {"enum", "const", "description"}:
                    summary = self.summary(choice, is_repeat=bool(via))
                    yield f"{'  ' * indent}- Alternative {number} {summary}"
                    yield from [first] if first else ()
                    yield from inner

    def field_names(self, node: Any) -> list[str]:
        """The names of the outermost fields."""
        parts = self._parts(node, 2, (), set())
        return list({name: None for part, *_ in parts for name in mapping(part.get("properties"))})

    def _parts(
        self, node: Any, depth: int, path: tuple[str, ...], seen: set[int], is_named: bool = False
    ) -> Iterator[tuple[Json, int, tuple[str, ...]]]:
        """The schemas whose fields a value has, each with the depth left and the path to it."""
        self._check()
        if not isinstance(node, dict) or id(node) in seen or len(seen) > _MOST_PARTS:
            return
        seen.add(id(node))
        reference = string(node.get("$ref"))
        # What a named schema inherits is no deeper than the schema itself.
        left = depth if is_named else depth - 1
        if reference and left >= 0 and reference not in path:
            yield from self._parts(self._target(reference), left, (*path, reference), seen, True)
        for part in sequence(node.get("allOf")):
            yield from self._parts(part, depth, path, seen, is_named)
        for key in ("items", "additionalProperties"):
            if key in node:
                yield from self._parts(node[key], depth, path, seen)
        yield node, depth, path

    def _find(self, reference: str) -> Json | None:
        if not reference.startswith("#/"):
            return None
        found: Any = self._root
        for step in _steps(reference):
            is_index = isinstance(found, list) and step.isdecimal() and len(step) < 6
            found = next(iter(found[int(step) :]), None) if is_index else mapping(found).get(step)
        return found if isinstance(found, dict) else None


def _steps(reference: str) -> list[str]:
    """The keys in a JSON pointer."""
    return [unquote(s).replace("~1", "/").replace("~0", "~") for s in reference[2:].split("/")]


def _choices(schema: Json) -> list[Any]:
    return sequence(schema.get("oneOf")) + sequence(schema.get("anyOf"))


def _literal(value: Any, nesting: int = 0) -> str:
    """A default or an allowed value. Only its top is written, as aliases may make it vast."""
    if isinstance(value, dict):
        return "{…}" if value else "{}"
    if isinstance(value, list):
        return "[…]" if nesting else f"[{', '.join(_literal(item, 1) for item in value)}]"
    return one_line(value) or '""' if isinstance(value, str) else json.dumps(value)
