"""Failures after which another way of reading the page may work."""

from ..errors import WsearchError


class NeedsBrowserError(WsearchError):
    """The page is empty until its JavaScript has run."""


class AccessWallError(WsearchError):
    """The site sent a consent form or a robot check in place of the page."""
