"""Suggesting pages for a URL that leads to none."""

from contextlib import suppress
from urllib.parse import quote

from ..errors import Suggestion, WsearchError
from ..gateway.context import CallContext
from ..sites import find_reader
from .site_reader import SiteSession
from .sitemap.paths import closest_paths
from .sitemap.suggestions import MAX_SECONDS, suggest_pages


def suggest(url: str, context: CallContext) -> list[Suggestion]:
    """Return the pages that the URL may have meant, the likeliest first. A failure gives none."""
    if not (reader := find_reader(url)):
        return suggest_pages(url, context)
    if reader.neighbours:
        session = SiteSession(reader, context.with_deadline(context.deadline.within(MAX_SECONDS)))
        with suppress(WsearchError):
            (wanted, paths, prefix), _ = session.run(reader.neighbours)
            # The path itself is there if only the branch was wrong.
            best = [wanted] if wanted in paths else closest_paths(wanted, paths)
            return [Suggestion(prefix + quote(path), "") for path in best]
    return []
