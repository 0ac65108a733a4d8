"""What GitHub's readers share: long lists, and posts with their authors."""

from math import ceil
from typing import NamedTuple

from ...extract.build.compose import Part, text_part
from ...models.http import Json
from ...models.responses import Notice
from ...providers.source_base import day_at, facts, integer_at, line_at, string_at
from ..base import Get, Steps, require_objects

PAGE_SIZE = 100
# The most requests for one list. A longer list keeps its first pages and its last.
MAX_PAGES = 5
_FIRST_PAGES = 2
_MAINTAINERS = ("OWNER", "MEMBER", "COLLABORATOR")


class PagedList(NamedTuple):
    start: list[Json]
    end: list[Json]
    # What was left out after `start`, as a sentence, or "".
    gap: str = ""

    @property
    def items(self) -> list[Json]:
        return self.start + self.end

    @property
    def notices(self) -> list[Notice]:
        return [Notice("incomplete", self.gap)] if self.gap else []

    @property
    def gap_parts(self) -> list[Part]:
        return [text_part(f"[{self.gap}]")] if self.gap else []


def read_list(path: str, count: int | None, noun: str, **fields: type) -> Steps[PagedList]:
    """Read a list of `count` items. If the count is unknown, read until a page is not full."""
    last = MAX_PAGES if count is None else ceil(count / PAGE_SIZE)
    skipped = max(last - MAX_PAGES, 0)
    start: list[Json] = []
    end: list[Json] = []
    for index in range(1, last - skipped + 1):
        is_end = skipped and index > _FIRST_PAGES
        page = index + skipped if is_end else index
        items = require_objects((yield Get(path, {"per_page": PAGE_SIZE, "page": page})), **fields)
        (end if is_end else start).extend(items)
        if len(items) < PAGE_SIZE:
            break
    gap = ""
    if skipped and len(start) >= _FIRST_PAGES * PAGE_SIZE:
        which = f"{len(start) + 1} to {len(start) + skipped * PAGE_SIZE} of {count}"
        gap = f"{noun.capitalize()} {which} were not read, to stay within {MAX_PAGES} requests."
    elif count is None and len(start) >= MAX_PAGES * PAGE_SIZE:
        gap = f"Only the first {len(start)} {noun} were read, to stay within {MAX_PAGES} requests."
    return PagedList(start, end, gap)


def post(item: Json, *anchors: str, action: str = "", depth: int = 0) -> Part:
    """Return an issue, a comment or a review as a post: who, when, and what they wrote."""
    # GitHub shows a deleted account as "ghost".
    author = line_at(item, "user.login") or "ghost"
    if item.get("author_association") in _MAINTAINERS:
        author += " (maintainer)"
    votes = (
        f"{count} {sign}"
        for key, sign in (("+1", "👍"), ("-1", "👎"))
        if (count := integer_at(item, f"reactions.{key}"))
    )
    day = day_at(item, "created_at") or day_at(item, "submitted_at")
    return Part(
        "post",
        facts(author, day, action, _why_hidden(item), *votes),
        string_at(item, "body"),
        anchors=anchors,
        depth=depth,
        base_url=string_at(item, "html_url"),
    )


def _why_hidden(comment: Json) -> str:
    """GitHub folds away a comment that was marked as spam, outdated or off-topic."""
    if not comment.get("minimized") and comment.get("minimized") != {}:
        return ""
    reason = line_at(comment, "minimized.reason").lower().replace("_", "-")
    return f"hidden as {reason}" if reason else "hidden"
