"""JSON, as it is printed and as a tool returns it."""

import json
from typing import Any


def to_json(value: Any) -> str:
    """Indented, because agents cut a command's output by lines."""
    return json.dumps(_data(value), ensure_ascii=False, indent=2) + "\n"


def to_compact_json(value: Any) -> str:
    """Without spaces, for a tool's reply: a model pays for each token."""
    return json.dumps(_data(value), ensure_ascii=False, separators=(",", ":"))


def _data(value: Any) -> Any:
    return value.to_dict() if hasattr(value, "to_dict") else value
