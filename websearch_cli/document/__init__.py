"""Finding one's place in a document: passages, exact text, outline and sections. No I/O."""

from .excerpting import excerpts
from .selecting import select, select_across

__all__ = ["excerpts", "select", "select_across"]
