"""`search --within`: searching the pages under a URL, with no provider."""

from .search import plan_within, search_within

__all__ = ["plan_within", "search_within"]
