"""Remove secrets and personal data from text before it is sent, stored or logged."""

from .redact import MAX_QUERY_BYTES, Redaction, redact, refuse_oversized, took_most

__all__ = ["MAX_QUERY_BYTES", "Redaction", "redact", "refuse_oversized", "took_most"]
