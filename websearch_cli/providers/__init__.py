"""Search providers and sources. Each file builds requests and parses replies; none does I/O."""

from .registry import KEYLESS_DEFAULT, PROVIDERS

__all__ = ["KEYLESS_DEFAULT", "PROVIDERS"]
