"""Failures that callers tell apart, since another way of reading the page may work."""

from ..errors import WsearchError


class NeedsBrowserError(WsearchError):
    """The page is empty until its JavaScript has run."""


class AccessWallError(WsearchError):
    """The site sent a consent form or a robot check in place of the page."""


class MissingPageError(WsearchError):
    """The URL leads to no page: a 404 or 410, a "not found" page, or the front page."""


class NoTextError(WsearchError):
    """The file was read, and holds no text."""
