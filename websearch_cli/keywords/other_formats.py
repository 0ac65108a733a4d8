"""Recognising text files that are neither a list nor a table with a separator."""

import json
import re
from collections.abc import Sequence
from itertools import islice

from ..errors import WsearchError
from .headings import SAMPLE_ROWS, WHOLE_LINES_HINT, TableRow, is_number, query_columns


def refuse_other_formats(lines: Sequence[str], name: str, *, has_separator: bool) -> None:
    """Raise WsearchError if the lines would be searched as markup, or as whole rows."""
    sample = list(islice(filter(None, map(str.strip, lines)), SAMPLE_ROWS))
    kind = _format_of(sample, "".join(lines).strip()) if sample else None
    if not kind and not has_separator and _is_aligned(sample):
        kind = "a table aligned with spaces"
    if kind:
        raise WsearchError(
            "usage",
            f"{name} is {kind}, which cannot be read as a list of queries.",
            "Save it as CSV, or as plain text with one query on each line. " + WHOLE_LINES_HINT,
        )


def _format_of(sample: list[str], text: str) -> str | None:
    if text.startswith("{\\rtf"):
        return "rich text (RTF)"
    # Some tools export a web page or XML under the name .xls.
    starts_as_markup = re.match(r"(?i)<(?:\?xml|!doctype|html|table)\b", text)
    if starts_as_markup and re.search(r"</\w+>$", text[-40:]):
        return "HTML or XML"
    return "JSON" if _is_json(text) or all(map(_is_json, sample)) else None


def _is_json(text: str) -> bool:
    """Return True for an object, or an array of texts or objects. `[1, 2]` may be a query."""
    if not re.match(r'\{\s*"|\[\s*["{]', text):
        return False
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _is_aligned(sample: list[str]) -> bool:
    """Return True for columns as programs print them. A blank cell leaves no trace there."""
    rows = [TableRow(0, re.split(" {2,}", line)) for line in sample]
    split = [row for row in rows if len(row.cells) > 1]
    if len(split) < 2 or len(split) <= 0.7 * len(rows):
        return False
    with_figures = sum(any(map(is_number, row.cells[1:])) for row in split)
    return bool(query_columns(split[0], None)) or 2 * with_figures >= len(split)
