"""Finding one's place in a document: passages, exact text, outline and sections. No I/O."""

from importlib import import_module
from typing import TYPE_CHECKING

from .excerpt.budget import excerpts
from .excerpt.responses import fill_pages, fill_results
from .query.bm25 import rarity, saturation
from .query.terms import Term, parse_query
from .query.words import fold, stem, words_of
from .select import select

if TYPE_CHECKING:
    from .across import RankedSections, Section, rank_pages, rank_sections, scan
    from .query.matching import Scanner
else:

    def __getattr__(name: str) -> object:
        """Import the ranking only when it is asked for. Reading a page needs none of it."""
        if name not in __all__:
            raise AttributeError(name)
        return vars(import_module(".across", __name__))[name]


__all__ = [
    "RankedSections",
    "Scanner",
    "Section",
    "Term",
    "excerpts",
    "fill_pages",
    "fill_results",
    "fold",
    "parse_query",
    "rank_pages",
    "rank_sections",
    "rarity",
    "saturation",
    "scan",
    "select",
    "stem",
    "words_of",
]
