"""Failures that callers tell apart."""

from ..errors import WsearchError


class NoTextError(WsearchError):
    """The file was read, and holds no text."""


class TooLargeError(WsearchError):
    """The document, or the work to make it, is out of proportion to its input."""
