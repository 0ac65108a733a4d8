"""Remove secrets and personal data from text before it is sent, stored or logged."""

from .keys import environment_secrets, mask_keys
from .redact import MAX_QUERY_BYTES, Redaction, redact, refuse_oversized, took_most

__all__ = [
    "MAX_QUERY_BYTES",
    "Redaction",
    "environment_secrets",
    "mask_keys",
    "redact",
    "refuse_oversized",
    "took_most",
]
