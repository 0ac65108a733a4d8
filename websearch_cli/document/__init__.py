"""Finding one's place in a document: passages, exact text, outline and sections. No I/O.

The ranking of several documents is imported from `across`, so that reading a page does not load it.
"""

from .excerpt.budget import excerpts
from .excerpt.responses import fill_pages, fill_results
from .query.bm25 import rarity, saturation
from .query.terms import Term, parse_query
from .query.words import fold, stem, words_of
from .select import select

__all__ = [
    "Term",
    "excerpts",
    "fill_pages",
    "fill_results",
    "fold",
    "parse_query",
    "rarity",
    "saturation",
    "select",
    "stem",
    "words_of",
]
