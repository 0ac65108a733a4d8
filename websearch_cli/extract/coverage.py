"""Warnings about the text of a page that its document lacks. Imports no parser."""

from ..messages import Advice, Message, Option
from ..models.document import Document
from ..models.responses import Notice
from ..text import plural, tokens_in

LEAST_MISSING = 500


def coverage_notices(document: Document, *, rendered: bool = False) -> list[Notice]:
    """Return the warnings. A page that was `rendered` has had its chance to show hidden text."""
    notices = [Notice(*notice) for notice in document.notices]
    see_all = Advice(" Fetch it with ", Option("full", True), " for all of the page.")
    if _is_much(document.omitted, document, 1 / 3):
        left_out = f"About {tokens_in(document.omitted)} tokens of text were left out as clutter."
        notices.append(Notice("little_kept", Message(left_out, see_all)))
    elif document.omitted_comments:
        left_out = f"Left out: {plural(document.omitted_comments, 'comment')}."
        notices.append(Notice("comments", Message(left_out, see_all)))
    if not rendered and _is_much(document.hidden, document, 1 / 2):
        hidden = f"About {tokens_in(document.hidden)} tokens of text are hidden, and were not read."
        reveal = Advice(" ", Option("render", True), " may reveal them.")
        notices.append(Notice("hidden_text", Message(hidden, reveal)))
    return notices


def _is_much(missing: int, document: Document, share: float) -> bool:
    if missing < LEAST_MISSING:
        return False
    targets = sum(link.end - link.label_end for link in document.links)
    return missing > share * (len(document.text) - targets)
