"""Moved: import these from the package."""

from . import fill_pages, fill_results

__all__ = ["fill_pages", "fill_results"]
