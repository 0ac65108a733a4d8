"""JSON and JSON Lines."""

import json
from typing import Any


def to_json(value: Any) -> str:
    """Indented, because agents cut output by lines."""
    data = value.to_dict() if hasattr(value, "to_dict") else value
    return json.dumps(data, ensure_ascii=False, indent=2) + "\n"
