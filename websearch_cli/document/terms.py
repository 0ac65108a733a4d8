"""Moved: import these from the package."""

from . import UNSPACED, Term, parse_query

__all__ = ["UNSPACED", "Term", "parse_query"]
