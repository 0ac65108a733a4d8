"""Issues and pull requests, with their state, comments and reviews."""

import re
from typing import NamedTuple

from ...extract.build.compose import Part, text_part
from ...models.http import Json
from ...models.responses import Notice
from ...providers.github import is_pull, issue_state
from ...providers.parsing import list_at
from ...providers.source_base import count_at, day_at, facts, integer_at, line_at, string_at
from ..base import Get, SitePage, Steps, require_object
from .changes import change_size, changes_heading, file_parts
from .common import PagedList, post, read_list

# GitHub lists no more of a pull request's files than this.
_MAX_FILES = 3000
_HUNK_LINES = 4
_VERDICTS = {
    "APPROVED": "approved",
    "CHANGES_REQUESTED": "requested changes",
    "DISMISSED": "review dismissed",
}


class Event(NamedTuple):
    """Something in a conversation. `time` is ISO text, so it sorts in time order."""

    time: str
    parts: list[Part]


def issue(repo: str, number: str, linked_id: int | None) -> Steps[SitePage]:
    item, repo, number = yield from _opening(repo, "issues", number)
    if is_pull(item):
        return (yield from pull(repo, number, linked_id))
    events, notices = yield from _comments(repo, number, item, linked_id)
    return _page(repo, number, item, [_first_post(item), *_parts(events)], notices)


def pull(repo: str, number: str, linked_id: int | None) -> Steps[SitePage]:
    item, repo, number = yield from _opening(repo, "pulls", number)
    path = f"/repos/{repo}/pulls/{number}"
    events, notices = yield from _comments(repo, number, item, linked_id)
    reviews = yield from read_list(f"{path}/reviews", None, "reviews", id=int)
    count = integer_at(item, "review_comments")
    remarks = yield from read_list(f"{path}/comments", count, "line comments", id=int)
    files, file_notices = yield from _files(path, item)
    events += _reviews(reviews) + _line_threads(remarks)
    events.sort(key=lambda event: event.time)
    notices += reviews.notices + remarks.notices + file_notices
    return _page(repo, number, item, [_first_post(item), *_parts(events), *files], notices)


def pull_files(repo: str, number: str) -> Steps[SitePage]:
    item, repo, number = yield from _opening(repo, "pulls", number)
    files, notices = yield from _files(f"/repos/{repo}/pulls/{number}", item)
    return _page(repo, number, item, files, notices)


def _opening(repo: str, kind: str, number: str) -> Steps[tuple[Json, str, str]]:
    """Read an issue or pull request, and return it with its present repository and number."""
    reply = yield Get(f"/repos/{repo}/{kind}/{number}")
    item = require_object(reply, title=str, state=str, number=int)
    # After a rename or a transfer, the old name would cost a redirect for every request.
    pattern = r"https://[^/]+/([\w-]+/(?!\.+/)[\w.-]+)/(?:issues|pull)/([0-9]+)"
    moved = re.fullmatch(pattern, string_at(item, "html_url"), re.ASCII)
    return (item, moved[1], moved[2]) if moved else (item, repo, number)


def _page(repo: str, number: str, item: Json, parts: list[Part], notices: list[Notice]) -> SitePage:
    # The title is shown with every passage, so it carries the state.
    kind = "pull request" if is_pull(item) else "issue"
    title = f"{line_at(item, 'title')} ({repo} {kind} #{number}, {issue_state(item)})"
    parts = [text_part(about), *parts] if (about := _about(item)) else parts
    return SitePage(title, parts, day_at(item, "created_at"), notices)


def _about(item: Json) -> str:
    ending = ""
    for verb in ("closed", "merged"):
        if item["state"] == "closed" and (day := day_at(item, f"{verb}_at")):
            person = line_at(item, f"{verb}_by.login")
            ending = f"{verb.capitalize()} {day}" + (f" by {person}" if person else "")
    head, base = line_at(item, "head.label"), line_at(item, "base.ref")
    labels = ", ".join(filter(None, (line_at(label, "name") for label in list_at(item, "labels"))))
    milestone = line_at(item, "milestone.title")
    return facts(
        ending,
        head and base and f"{head} into {base}",
        count_at(item, "comments", "comment"),
        labels and f"labels: {labels}",
        milestone and f"milestone: {milestone}",
        "locked" if item.get("locked") is True else "",
    )


def _first_post(item: Json) -> Part:
    return post(item, f"issue-{integer_at(item, 'id') or item['number']}", action="opened this")


def _parts(events: list[Event]) -> list[Part]:
    return [part for event in events for part in event.parts]


def _comments(
    repo: str, number: str, item: Json, linked_id: int | None
) -> Steps[tuple[list[Event], list[Notice]]]:
    path = f"/repos/{repo}/issues"
    count = integer_at(item, "comments")
    listing = yield from read_list(f"{path}/{number}/comments", count, "comments", id=int)
    end = listing.end
    if listing.gap and linked_id and all(comment["id"] != linked_id for comment in listing.items):
        linked = yield Get(f"{path}/comments/{linked_id}", optional=True)
        # Comment ids are unique in the repository, so this one could be from another issue.
        if string_at(linked, "html_url").endswith(f"/{number}#issuecomment-{linked_id}"):
            end = [require_object(linked, id=int), *end]
            listing = listing._replace(gap=f"{listing.gap} The linked one is included.")

    def event(comment: Json) -> Event:
        anchor = f"issuecomment-{comment['id']}"
        return Event(string_at(comment, "created_at"), [post(comment, anchor)])

    events = [*map(event, listing.start), *_gap(listing, "created_at"), *map(event, end)]
    return events, listing.notices


def _gap(listing: PagedList, time_field: str) -> list[Event]:
    if not listing.gap:
        return []
    return [Event(string_at(listing.start[-1], time_field), listing.gap_parts)]


def _reviews(reviews: PagedList) -> list[Event]:
    events = []
    for review in reviews.items:
        state = string_at(review, "state")
        # A review with no verdict and no text only groups line comments.
        if state != "PENDING" and (state in _VERDICTS or string_at(review, "body").strip()):
            anchor = f"pullrequestreview-{review['id']}"
            part = post(review, anchor, action=_VERDICTS.get(state, "reviewed"))
            events.append(Event(string_at(review, "submitted_at"), [part]))
    return events + _gap(reviews, "submitted_at")


def _line_threads(remarks: PagedList) -> list[Event]:
    """Group line comments into threads, each under the lines that it is about."""
    threads: dict[int, Event] = {}
    for remark in remarks.items:
        anchors = (f"discussion_r{remark['id']}", f"r{remark['id']}")
        first_id = integer_at(remark, "in_reply_to_id") or remark["id"]
        if first_id in threads:
            threads[first_id].parts.append(post(remark, *anchors, depth=1))
            continue
        line = integer_at(remark, "line") or integer_at(remark, "original_line")
        place = line_at(remark, "path") + (f":{line}" if line else "")
        part = post(remark, *anchors, action=f"on {place}")
        hunk = string_at(remark, "diff_hunk").splitlines()[1:][-_HUNK_LINES:]
        # An indented block needs no fence, which a line of the diff could close.
        quoted = "".join(f"    {row}\n" for row in hunk)
        part = part._replace(body=f"{quoted}\n{part.body}")
        threads[first_id] = Event(string_at(remark, "created_at"), [part])
    return [*threads.values(), *_gap(remarks, "created_at")]


def _files(path: str, item: Json) -> Steps[tuple[list[Part], list[Notice]]]:
    count = integer_at(item, "changed_files")
    listed = count and min(count, _MAX_FILES)
    files = yield from read_list(f"{path}/files", listed, "files", filename=str)
    notices = files.notices
    if count != listed:
        notices.append(Notice("incomplete", f"GitHub lists only {listed} of the {count} files."))
    heading = changes_heading(facts(count_at(item, "changed_files", "file"), change_size(item)))
    return [heading, *file_parts(files.start), *files.gap_parts, *file_parts(files.end)], notices
