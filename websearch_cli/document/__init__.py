"""Finding one's place in a document: passages, exact text, outline and sections. No I/O."""

from .across import RankedSections, Section, rank_sections, select_across
from .excerpt.budget import excerpts
from .excerpt.responses import fill_pages, fill_results
from .query.bm25 import rarity, saturation
from .query.terms import Term, parse_query
from .query.words import UNSPACED, fold, stem, words_of
from .select import select

__all__ = [
    "UNSPACED",
    "RankedSections",
    "Section",
    "Term",
    "excerpts",
    "fill_pages",
    "fill_results",
    "fold",
    "parse_query",
    "rank_sections",
    "rarity",
    "saturation",
    "select",
    "select_across",
    "stem",
    "words_of",
]
