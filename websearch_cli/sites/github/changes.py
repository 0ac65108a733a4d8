"""Commits and comparisons, and the changed files that they and pull requests have."""

from hashlib import sha256
from typing import Any
from urllib.parse import quote

from ...extract.build.compose import Part, text_part
from ...models.http import Json
from ...models.responses import Notice
from ...providers.parsing import list_at
from ...providers.source_base import count_at, day_at, facts, integer_at, line_at, string_at
from ...text import one_line
from ..base import Get, SitePage, Steps, require_object, require_objects

# One reply holds no more files than this.
_MAX_FILES = 300
_SHORT_SHA = 10


def commit(repo: str, sha: str) -> Steps[SitePage]:
    item = require_object((yield Get(f"/repos/{repo}/commits/{sha}")), sha=str, commit=dict)
    parents = " ".join(line_at(parent, "sha")[:_SHORT_SHA] for parent in list_at(item, "parents"))
    comments = integer_at(item, "commit.comment_count")
    about = facts(
        f"Commit {line_at(item, 'sha')}",
        parents and f"parents: {parents}",
        "its comments are not included" if comments else "",
    )
    files, notices = _changes(item, change_size(item.get("stats")))
    subject = one_line(string_at(item, "commit.message").partition("\n")[0])
    title = f"{subject} ({repo} commit {line_at(item, 'sha')[:_SHORT_SHA]})"
    parts = [text_part(about), _commit_post(item), *files]
    return SitePage(title, parts, day_at(item, "commit.author.date"), notices)


def comparison(repo: str, revisions: str) -> Steps[SitePage]:
    reply = yield Get(f"/repos/{repo}/compare/{quote(revisions, safe='/:')}")
    item = require_object(reply, total_commits=int)
    commits = require_objects(item.get("commits"), sha=str, commit=dict)
    files, notices = _changes(item)
    if len(commits) < item["total_commits"]:
        message = f"GitHub lists only {len(commits)} of the {item['total_commits']} commits."
        notices.append(Notice("incomplete", message))
    behind = integer_at(item, "behind_by")
    about = facts(count_at(item, "total_commits", "commit"), f"{behind} behind" if behind else "")
    parts = [text_part(about), *map(_commit_post, commits), *files]
    return SitePage(f"{repo}: {revisions}", parts, notices=notices)


def change_size(item: Any) -> str:
    added, removed = integer_at(item, "additions"), integer_at(item, "deletions")
    return "" if added is None or removed is None else f"+{added} -{removed}"


def changes_heading(summary: str) -> Part:
    return Part("heading", f"Changes: {summary}" if summary else "Changes", anchors=("files",))


def file_parts(files: list[Json]) -> list[Part]:
    """Return a heading and a diff for each changed file."""
    parts = []
    for file in files:
        previous = line_at(file, "previous_filename")
        status = line_at(file, "status") + (f" from {previous}" if previous else "")
        # GitHub's own anchor for a file is the digest of its path.
        digest = sha256(file["filename"].encode(errors="replace")).hexdigest()
        name = line_at(file, "filename")
        label = facts(name, status, change_size(file))
        anchors = (name.replace(" ", "-"), f"diff-{digest}")
        parts.append(Part("heading", label, anchors=anchors, depth=1))
        if patch := string_at(file, "patch"):
            parts.append(Part("text", body=patch, syntax="code", language="diff"))
        elif not previous or file.get("changes"):
            parts.append(text_part("GitHub gives no diff: the file is binary, empty or too large."))
    return parts


def _changes(item: Json, size: str = "") -> tuple[list[Part], list[Notice]]:
    files = require_objects(item.get("files") or [], filename=str)
    message = f"Only the first {_MAX_FILES} changed files were read; there may be more."
    notices = [Notice("incomplete", message)] if len(files) >= _MAX_FILES else []
    return [changes_heading(size), *file_parts(files)], notices


def _commit_post(item: Json) -> Part:
    """Return a commit's author, date and message. The author's e-mail address is left out."""
    sha = line_at(item, "sha")[:_SHORT_SHA]
    author = line_at(item, "author.login") or line_at(item, "commit.author.name")
    label = facts(author, day_at(item, "commit.author.date"), sha)
    return Part("post", label, string_at(item, "commit.message"), syntax="text", anchors=(sha,))
