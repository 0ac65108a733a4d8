"""YAML, kept as it is, by key. An alias is shown as it is written, and is never expanded."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from ...models.document import Document
from ...models.responses import Notice
from ..build.check import Check, checked
from ..file import File
from . import source_code
from .keys import KeyTree
from .lines import Lines

# It reads every value as a string, so that NO stays NO, and no tag can make it run code.
# The C version is ten times as fast, but a build from source may lack it.
_Loader: Any = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
# Loading recurses, in C, where running out of stack is a crash.
_DEEPEST = 100
_OPENAPI = r"""(?m)(?:^|[{,]\s*)["']?(?:openapi|swagger)["']? *: *["']?\d"""
# What still belongs to a member after its key or its value.
_TAIL = re.compile(r"(?:[ \t]*+[:,])?(?:[ \t]++[&!]\S++)*+(?:[ \t]++#.*+)?")


def convert(file: File) -> Document:
    try:
        document = _by_key(file)
        if file.full or not re.search(_OPENAPI, file.text):
            return document
        from .openapi import from_openapi

        return from_openapi(_load(file.text, file.check), file) or document
    except yaml.YAMLError as error:
        # Templates, such as Helm's, are common, and are still worth reading.
        message = f"The YAML is not valid ({_cause(error)}), so it is shown as source code."
        return source_code.convert(file)._replace(notices=(Notice("invalid_file", message),))


def _cause(error: yaml.YAMLError) -> str:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        return f"line {error.problem_mark.line + 1}: {error.problem}"
    return str(error).partition("\n")[0]


def _by_key(file: File) -> Document:
    text, starts = file.text, Lines(file.text).starts
    keys = KeyTree(text, file.check)

    def position(mark: Any) -> int:
        return min(starts[min(mark.line, len(starts) - 1)] + int(mark.column), len(text))

    def end_of(event: Any) -> int:
        start, end = position(event.start_mark), position(event.end_mark)
        end = start + len(text[start:end].rstrip())
        tail = _TAIL.match(text, end)
        return tail.end() if tail else end

    def read(event: Any, key: Any, depth: int) -> None:
        """Add the member that starts with this event."""
        label = None if key is None else _value_of(key)
        if not isinstance(event, yaml.CollectionStartEvent):
            keys.value(label, end_of(event), _value_of(event))
            return
        if depth > _DEEPEST:
            raise yaml.YAMLError("it is nested too deeply")
        is_list = isinstance(event, yaml.SequenceStartEvent)
        # Indentation has no bracket to end at, so the key or the dash ends the opening.
        if event.flow_style or key:
            keys.open(label, end_of(event if event.flow_style else key))
        else:
            keys.open(label, _after_dash(text, position(event.start_mark)))
        while not isinstance(first := next(events), yaml.CollectionEndEvent):
            if is_list:
                read(first, None, depth + 1)
            elif isinstance(first, yaml.CollectionStartEvent):  # A key may be a collection too.
                read(first, None, depth + 1)
                read(next(events), None, depth + 1)
            else:
                read(next(events), first, depth + 1)
        keys.close(end_of(first) if event.flow_style else 0)

    events: Iterator[Any] = checked(yaml.parse(text, _Loader), file.check)
    # Several documents in one file are read as a list of them.
    if re.search(r"(?m)^[^#%\n].*+\n(?:(?:#.*+)?\n)*+---\s++\S", text):
        keys.open(None, 0)
    for event in events:
        if isinstance(event, yaml.NodeEvent):
            read(event, None, 0)
    return keys.document("yaml")


def _value_of(event: Any) -> str:
    return str(event.value) if isinstance(event, yaml.ScalarEvent) else f"*{event.anchor}"


def _after_dash(text: str, position: int) -> int:
    """The position, moved back over white space."""
    while position and text[position - 1].isspace():
        position -= 1
    return position


def _load(text: str, check: Check) -> Any:
    """The file's first document. An alias is the same object as its anchor, not a copy."""

    class Loader(_Loader):  # type: ignore[misc]
        def construct_scalar(self, node: Any) -> Any:
            return None if not node.style and node.value in ("", "~", "null") else node.value

        def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
            check()
            own = super().construct_mapping(node, deep)
            merged, mapping = own.pop("<<", []), dict[Any, Any]()
            for other in reversed(merged) if isinstance(merged, list) else [merged]:
                if isinstance(other, dict):
                    check.grow(len(other))
                    mapping |= other
            return mapping | {"null" if key is None else key: value for key, value in own.items()}

    return next(yaml.load_all(text, Loader), None)
