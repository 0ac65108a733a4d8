"""A repository's facts and README, and its releases."""

from urllib.parse import quote

from ...extract.build.compose import Part, text_part
from ...models.http import Json
from ...models.responses import Notice
from ...providers.github_repos import repository_facts
from ...providers.parsing import list_at, texts_at, value_at
from ...providers.source_base import count_at, day_at, facts, integer_at, line_at, string_at
from ...urls import http_url
from ..base import Get, SitePage, Steps, require_object, require_objects
from .common import read_list
from .files import readme

_SITE_PAGE_SIZE = 10


def is_public(repo: str) -> Steps[bool]:
    return value_at((yield Get(f"/repos/{repo}", optional=True)), "private") is False


def overview(repo: str) -> Steps[SitePage]:
    item = require_object((yield Get(f"/repos/{repo}")), full_name=str)
    parent, topics = line_at(item, "parent.full_name"), ", ".join(texts_at(item, "topics"))
    branch, open_count = line_at(item, "default_branch"), integer_at(item, "open_issues_count")
    about = facts(
        repository_facts(item),
        count_at(item, "forks_count", "fork"),
        "" if open_count is None else f"open issues and pull requests: {open_count}",
        parent and f"forked from {parent}",
        branch and f"default branch: {branch}",
        topics and f"topics: {topics}",
        http_url(item.get("homepage")),
    )
    parts = [text_part(text) for text in (line_at(item, "description"), about) if text]
    parts += (yield from readme(repo)) or [text_part("This repository has no README.")]
    title = line_at(item, "full_name") + (" (archived)" if item.get("archived") is True else "")
    return SitePage(title, parts)


def releases(repo: str, page: int) -> Steps[SitePage]:
    """Read the releases as one changelog. A later `page` of the site's list gives just its own."""
    path = f"/repos/{repo}/releases"
    if page == 1:
        listing = yield from read_list(path, None, "releases", tag_name=str)
        items, has_more = listing.items, bool(listing.gap)
    else:
        reply = yield Get(path, {"per_page": _SITE_PAGE_SIZE, "page": page})
        items = require_objects(reply, tag_name=str)
        has_more = len(items) >= _SITE_PAGE_SIZE
    # Only a token shows drafts. They are private, even in a public repository.
    published = (item for item in items if item.get("draft") is not True)
    parts = [part for item in published for part in _release_parts(item)]
    older = f"https://github.com/{repo}/releases?page={page + len(items) // _SITE_PAGE_SIZE}"
    message = f"These are {len(items)} releases. Any older ones are at {older}"
    notices = [Notice("incomplete", message)] if has_more else []
    if not parts:
        missing = "There are no releases" if page == 1 else "There are no more releases"
        parts = [text_part(f"{missing}. Any tags are at https://github.com/{repo}/tags")]
    return SitePage(f"{repo}: releases", parts, notices=notices)


def release(repo: str, tag: str | None) -> Steps[SitePage]:
    """Read the release with this tag, or else the latest."""
    reply = yield Get(f"/repos/{repo}/releases/{f'tags/{quote(tag)}' if tag else 'latest'}")
    item = require_object(reply, tag_name=str)
    heading, notes = _release_parts(item)
    parts = [notes]
    links = (http_url(string_at(a, "browser_download_url")) for a in list_at(item, "assets"))
    if assets := "\n".join(f"- <{quote(link, safe=':/%+@')}>" for link in links if link):
        parts += [Part("heading", "Assets", anchors=("assets",)), Part("text", body=assets)]
    title = f"{repo}: release {heading.label}"
    return SitePage(title, parts, day_at(item, "published_at"))


def _release_parts(item: Json) -> tuple[Part, Part]:
    tag, name = line_at(item, "tag_name"), line_at(item, "name")
    stage = "pre-release" if item.get("prerelease") is True else ""
    label = facts(tag, name if name != tag else "", stage)
    notes = Part(
        "post",
        facts(line_at(item, "author.login") or "ghost", day_at(item, "published_at")),
        string_at(item, "body") or "No release notes.",
        base_url=string_at(item, "html_url"),
    )
    return Part("heading", label, anchors=(tag,)), notes
