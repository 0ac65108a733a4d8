"""Reading the date that a page gives for itself."""

import re
from datetime import date


def iso_date(text: str) -> str | None:
    """The date that the text starts with, year first, as YYYY-MM-DD."""
    found = re.match(r"\s*([12]\d{3})[-/](\d\d?)[-/](\d\d?)(?!\d)", text)
    try:
        return date(*map(int, found.groups())).isoformat() if found else None
    except ValueError:
        return None
