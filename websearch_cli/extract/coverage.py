"""Warnings about the text of a page that its document lacks. Imports no parser."""

from ..models.document import Document
from ..models.responses import Notice
from ..text import plural, tokens_in

LEAST_MISSING = 500


def coverage_notices(document: Document, *, rendered: bool = False) -> list[Notice]:
    """Return the warnings. A page that was `rendered` has had its chance to show hidden text."""
    notices = []
    if _is_much(document.omitted, document, 1 / 3):
        left_out = f"About {tokens_in(document.omitted)} tokens of text were left out as clutter"
        notices.append(Notice("little_kept", f"{left_out}. fetch --full shows all of the page."))
    elif document.omitted_comments:
        left_out = f"Left out: {plural(document.omitted_comments, 'comment')}"
        notices.append(Notice("comments", f"{left_out}. fetch --full shows all of the page."))
    if not rendered and _is_much(document.hidden, document, 1 / 2):
        hidden = f"About {tokens_in(document.hidden)} tokens of text are hidden, and were not read"
        notices.append(Notice("hidden_text", f"{hidden}. --render may reveal them."))
    return notices


def _is_much(missing: int, document: Document, share: float) -> bool:
    if missing < LEAST_MISSING:
        return False
    targets = sum(link.end - link.label_end for link in document.links)
    return missing > share * (len(document.text) - targets)
