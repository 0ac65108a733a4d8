"""Finding one's place in a document: passages, exact text, outline and sections. No I/O."""

from .across import RankedSections, Section, rank_pages, rank_sections, scan, select_across
from .excerpt.budget import excerpts
from .excerpt.responses import fill_pages, fill_results
from .query.bm25 import rarity, saturation
from .query.matching import Scanner
from .query.terms import Term, parse_query
from .query.words import UNSPACED, fold, stem, words_of
from .select import select

__all__ = [
    "UNSPACED",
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
    "select_across",
    "stem",
    "words_of",
]
