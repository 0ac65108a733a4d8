"""Removing secrets and personal data from text before it goes anywhere."""

from .redact import MAX_QUERY_BYTES, Redaction, redact, refuse_oversized

__all__ = ["MAX_QUERY_BYTES", "Redaction", "redact", "refuse_oversized"]
