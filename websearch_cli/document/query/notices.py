"""Warnings about what a query did not find."""

from collections.abc import Iterator, Sequence

from ...messages import Advice, Message, Option, Quote
from ...models.responses import Notice
from ...text import clip, one_line
from .answer import QueryOutcome

_MOST_NAMED = 8


def absent_notices(absent: Sequence[str], place: str, nearest: str | None = None) -> list[Notice]:
    """The warning that `place`, such as "the page", lacks these words, if there are any."""
    end = ", …" if len(absent) > _MOST_NAMED else "."
    offer = f" The page has {nearest}." if nearest else ""
    message = Message(f"Not in {place}: ", quoted(absent[:_MOST_NAMED]), end, offer)
    return [Notice("terms_absent", message)] if absent else []


def match_notices(found: QueryOutcome, place: str, *, has_also: bool) -> Iterator[Notice]:
    """The warnings for the questions that `place` answers poorly or not at all."""

    def named(questions: Sequence[str]) -> str:
        return "the query" if len(found.questions) == 1 else quoted(questions)

    if found.unanswered:
        message = Message(f"Nothing in {place} matches ", named(found.unanswered), ".")
        yield Notice("no_match", message + _advice(has_also))
    if found.weak:
        yield weak_notice(named(found.weak), has_also=has_also)


def weak_notice(subject: str, *, has_also: bool) -> Notice:
    message = Message("No passage holds most words of ", subject, ".")
    return Notice("weak_match", message + _advice(has_also))


def _advice(has_also: bool) -> str:
    retry = " Try other words."
    also = Advice(" Add ", Option("also"), " with words that the text may use.", otherwise=retry)
    return retry if has_also else Message(also)


def quoted(texts: Sequence[str]) -> Message:
    """The texts that the caller looked for, as a list in a sentence."""
    parts = [part for text in texts for part in (", ", Quote(clip(one_line(text), 60)))]
    return Message(*parts[1:])
