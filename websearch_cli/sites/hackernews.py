"""A Hacker News thread, with its nesting."""

import re
from collections.abc import Iterator
from functools import partial
from urllib.parse import SplitResult

from ..extract.build.compose import Part, text_part
from ..models.http import Json
from ..providers.hackernews import ITEM_URL
from ..providers.source_base import count_at, day_at, facts, integer_at, line_at, string_at
from ..text import plural
from ..urls import http_url
from .base import Get, SitePage, SiteReader, Steps, require_object, require_objects


def reader(url: SplitResult) -> SiteReader | None:
    item = re.search(r"(?:^|&)id=([0-9]{1,12})(?:&|$)", url.query)
    if url.path != "/item" or not item:
        return None
    return SiteReader("hackernews", partial(_thread, item[1]), source="hackernews")


def _thread(item_id: str) -> Steps[SitePage]:
    root = require_object((yield Get(f"/items/{item_id}")), id=int, children=list)
    comments = list(_comments(root))
    title = line_at(root, "title") or f"Comment by {line_at(root, 'author') or 'a removed user'}"
    story = integer_at(root, "story_id")
    link = http_url(root.get("url"))
    about = facts(
        link and f"Link: {link}",
        f"Part of {ITEM_URL}{story}" if story not in (None, root["id"]) else "",
        "a poll, whose options are not included" if line_at(root, "type") == "poll" else "",
        plural(len(comments), "comment") + (", not in the site's ranking" if comments else ""),
    )
    parts = [text_part(about), _post(root, 0), *comments]
    return SitePage(title, parts, day_at(root, "created_at"))


def _comments(root: Json) -> Iterator[Part]:
    """Yield every comment before its replies. A stack, because threads can be very deep."""
    stack = [(child, 0) for child in reversed(_children(root))]
    while stack:
        comment, depth = stack.pop()
        replies = _children(comment)
        if replies or string_at(comment, "text"):
            yield _post(comment, depth)
        stack += [(reply, depth + 1) for reply in reversed(replies)]


def _children(item: Json) -> list[Json]:
    return require_objects(item.get("children") or [], id=int)


def _post(item: Json, depth: int) -> Part:
    label = facts(
        line_at(item, "author") or "[removed]",
        day_at(item, "created_at"),
        count_at(item, "points", "point"),
    )
    return Part(
        "post",
        label,
        string_at(item, "text"),
        syntax="html",
        anchors=(str(item["id"]),),
        depth=depth,
        base_url=f"{ITEM_URL}{item['id']}",
    )
