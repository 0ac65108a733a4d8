"""Moved to safe_urls.py."""

from .safe_urls import checked_url, shown_url

__all__ = ["checked_url", "shown_url"]
