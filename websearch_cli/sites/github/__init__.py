"""GitHub: which of its pages the REST API can give, and with which reader."""

import re
from functools import partial
from urllib.parse import SplitResult, parse_qs, unquote

from ..base import Read, SiteReader
from . import changes, discussions, files, repository, threads

# First path segments that look like an owner but are GitHub's own pages.
_NOT_OWNERS = (
    "about account advisories apps codespaces collections contact copilot customer-stories "
    "education enterprise enterprises events explore features issues login marketplace mcp models "
    "new notifications organizations orgs pricing pulls readme resources search security settings "
    "site solutions sponsors stars team topics trending user-attachments users"
)
_REPOSITORY = r"/([A-Za-z0-9][\w-]*)/([\w.-]+?)(?:\.git)?(?:/(.*))?"
_GIST = r"(?:/[\w-]+)?/([0-9a-f]{20,32}|[0-9]{1,10})"
_SHA = r"([0-9a-fA-F]{7,40})"


def reader(url: SplitResult) -> SiteReader | None:
    path = unquote(url.path).rstrip("/")
    # A dot segment would lead the request, and its token, to another endpoint.
    if not path.isprintable() or {"", ".", ".."} & set(path.split("/")[1:]):
        return None
    if url.hostname == "gist.github.com":
        gist = re.fullmatch(_GIST, path, re.ASCII)
        return _reader(partial(files.gist, gist[1])) if gist else None
    match = re.fullmatch(_REPOSITORY, path, re.ASCII)
    if not match or match[1].lower() in _NOT_OWNERS.split() or not match[2].strip("."):
        return None
    repo, page = f"{match[1]}/{match[2]}", match[3] or ""
    if url.hostname == "raw.githubusercontent.com":
        found = _file(repo, page)._replace(download_first="always") if page else None
    else:
        found = _repository_page(repo, page, url)
    return found and found._replace(is_public=partial(repository.is_public, repo))


def _repository_page(repo: str, page: str, url: SplitResult) -> SiteReader | None:
    if not page:
        # Other tabs show the licence or the security policy in the README's place.
        is_readme = parse_qs(url.query).get("tab", ["readme"])[0].startswith("readme")
        return _reader(partial(repository.overview, repo)) if is_readme else None
    if match := re.fullmatch(r"(issues|pull)/([0-9]{1,10})(/files|/changes)?", page):
        # A link to a line comment names the files tab, but the comment is in the conversation.
        if match[3] and not re.fullmatch(r"r[0-9]+", url.fragment):
            return _reader(partial(threads.pull_files, repo, match[2]))
        comment = re.fullmatch(r"issuecomment-([0-9]{1,15})", url.fragment)
        linked_id = int(comment[1]) if comment else None
        read = threads.issue if match[1] == "issues" else threads.pull
        return _reader(partial(read, repo, match[2], linked_id), comment[0] if comment else "")
    if match := re.fullmatch(rf"(?:commit|pull/[0-9]+/(?:commits|changes))/{_SHA}", page):
        return _reader(partial(changes.commit, repo, match[1]))
    if match := re.fullmatch(r"compare/(.+\.\.\..+)(?<!\.diff)(?<!\.patch)", page):
        return _reader(partial(changes.comparison, repo, match[1]))
    if match := re.fullmatch(r"releases/(?:latest|tag/(.+))", page):
        return _reader(partial(repository.release, repo, match[1]))
    if page == "releases" and "q" not in (query := parse_qs(url.query)):
        number = re.fullmatch(r"[1-9][0-9]{0,3}", query.get("page", ["1"])[0])
        return _reader(partial(repository.releases, repo, int(number[0]))) if number else None
    if match := re.fullmatch(r"(blob|tree)/(.+)", page):
        found = _file(repo, match[2])
        return found._replace(download_first="without_key") if match[1] == "blob" else found
    if match := re.fullmatch(r"discussions/([0-9]{1,10})", page):
        return _reader(partial(discussions.discussion, repo, match[1]))
    return None


def _file(repo: str, ref_and_path: str) -> SiteReader:
    found = _reader(partial(files.contents, repo, ref_and_path))
    return found._replace(neighbours=partial(files.neighbours, repo, ref_and_path))


def _reader(read: Read, variant: str = "") -> SiteReader:
    return SiteReader("github", read, source="github", variant=variant)
