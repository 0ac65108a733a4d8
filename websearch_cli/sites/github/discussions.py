"""Discussions. These endpoints are undocumented; if they fail, the page's HTML is read."""

from ...extract.build.compose import text_part
from ...models.responses import Notice
from ...providers.source_base import day_at, facts, integer_at, line_at, string_at
from ...text import plural
from ..base import Get, SitePage, Steps, require_object
from .common import post, read_list


def discussion(repo: str, number: str) -> Steps[SitePage]:
    path = f"/repos/{repo}/discussions/{number}"
    item = require_object((yield Get(path)), title=str, number=int)
    listing = yield from read_list(f"{path}/comments", None, "comments", id=int)
    comments = {comment["id"]: comment for comment in listing.items}
    answer = string_at(item, "answer_html_url").partition("#")[2]
    threads: dict[int, list[int]] = {}
    for comment_id, comment in comments.items():
        parent = integer_at(comment, "parent_id")
        first = parent if parent and parent in comments else comment_id
        threads.setdefault(first, []).append(comment_id)
    parts = [post(item, f"discussion-{integer_at(item, 'id') or number}", action="opened this")]
    for first, members in threads.items():
        for comment_id in sorted(members, key=lambda member: member != first):
            anchor, depth = f"discussioncomment-{comment_id}", int(comment_id != first)
            action = "marked as the answer" if anchor == answer else ""
            parts.append(post(comments[comment_id], anchor, action=action, depth=depth))
    replies = sum(integer_at(comment, "child_comment_count") or 0 for comment in comments.values())
    expected = max(integer_at(item, "comments") or 0, len(threads) + replies)
    notices = listing.notices
    if not notices and len(comments) < expected:
        message = f"GitHub gave only {len(comments)} of {expected} comments and replies."
        notices.append(Notice("incomplete", message))
    about = facts(
        line_at(item, "category.name"),
        plural(len(comments), "comment"),
        answer and f"the answer is at #{answer}",
        "locked" if item.get("locked") is True else "",
    )
    state = "answered" if answer else line_at(item, "state") or "open"
    title = f"{line_at(item, 'title')} ({repo} discussion #{number}, {state})"
    return SitePage(title, [text_part(about), *parts], day_at(item, "created_at"), notices)
