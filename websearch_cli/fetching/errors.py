"""Failures to read a page that callers tell apart, since each has its own remedy."""

from ..errors import WsearchError


class MissingPageError(WsearchError):
    """The URL leads to no page: a 404 or 410, a "not found" page, or a front page."""


class RefusedError(WsearchError):
    """The site turns plain clients away. A provider may still get the page."""


class NeedsBrowserError(RefusedError):
    """As RefusedError, and a browser may get the page too."""


class ExplainedRefusalError(RefusedError):
    """The site gave a reason, and the remedy follows from that."""


class SignInError(WsearchError):
    """The page is behind a login, so neither a browser nor a provider would get it."""
