"""Reading the dates that providers and pages give."""

import re
from datetime import date, datetime, timedelta

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_UNIT_HOURS = {"sec": 0, "min": 1 / 60, "hou": 1, "day": 24, "wee": 168, "mon": 720, "yea": 8760}


def iso_date(text: str, now: datetime | None = None) -> str | None:
    """Return YYYY-MM-DD from "2024-07-11T09:00", "2024/7/11", "Jul 11, 2024" or "5 days ago"."""
    text = text.strip()[:40].lower()
    try:
        if numeric := re.match(r"([12]\d{3})[-/](\d\d?)[-/](\d\d?)(?!\d)", text):
            return date(*map(int, numeric.groups())).isoformat()
        if now and (ago := re.match(r"(\d{1,3}) (sec|min|hou|day|wee|mon|yea)[a-z]* ago", text)):
            return (now - timedelta(hours=int(ago[1]) * _UNIT_HOURS[ago[2]])).date().isoformat()
        parts = re.findall(r"[a-z]+|\d+", text)
        month = next(_MONTHS.index(part[:3]) for part in parts if part[:3] in _MONTHS)
        day, year = [int(part) for part in parts if part.isdigit()][:2]
        return date(year, month + 1, day).isoformat() if year > 999 else None
    except (ValueError, OverflowError, StopIteration):
        return None
