"""Files, folders, READMEs and gists."""

import re
from base64 import b64decode
from urllib.parse import quote

from ...errors import WsearchError
from ...extract.build.compose import Part, text_part
from ...models.http import Download, Json
from ...models.responses import Notice
from ...providers.parsing import ShapeError
from ...providers.source_base import day_at, facts, integer_at, line_at, string_at
from ...text import decode_saved
from ..base import Get, Neighbours, SitePage, Steps, require_object, require_objects
from .common import post, read_list

# A ref may hold slashes, so a URL does not say where it ends. Each guess costs a request.
_MAX_REF_GUESSES = 3
_PLAIN_REF = r"HEAD|main|master|[0-9a-f]{40}"
# GitHub lists no more of a folder than this.
_MAX_ENTRIES = 1000
_MARKDOWN = r"(?i).*\.(?:md|markdown|mdx)"


def contents(repo: str, ref_and_path: str) -> Steps[SitePage | Download]:
    """Read a file or a folder, given what follows /blob/ or /tree/ in its URL."""
    segments = ref_and_path.split("/")
    shortest = 3 if re.match(r"refs/(?:heads|tags)/.", ref_and_path) else 1
    guesses = 1 if re.fullmatch(_PLAIN_REF, segments[0]) else _MAX_REF_GUESSES
    longest = min(shortest + guesses - 1, len(segments))
    for length in range(shortest, longest + 1):
        ref, path = "/".join(segments[:length]), "/".join(segments[length:])
        request = Get(_endpoint(repo, "contents", path), {"ref": ref}, optional=length < longest)
        if (reply := (yield request)) is not None:
            break
    if isinstance(reply, list):
        return (yield from _folder(repo, ref, path, require_objects(reply, name=str, type=str)))
    if (kind := require_object(reply, type=str)["type"]) != "file":
        target = line_at(reply, "target") or line_at(reply, "submodule_git_url") or "elsewhere"
        raise WsearchError("unreadable", f"{path} is a {kind} to {target}.", "Fetch that instead.")
    # This is the URL that a plain download would use, so the file is read in the same way.
    url = f"https://raw.githubusercontent.com/{repo}/{quote(ref_and_path)}"
    body = yield from _bytes(reply, request)
    root = f"https://github.com/{repo}/blob/{quote(ref)}/"
    return Download(url, "text/plain; charset=utf-8", body, root_url=root)


def neighbours(repo: str, ref_and_path: str) -> Steps[Neighbours]:
    """List the repository's files and folders: at the URL's ref or, if that is wrong too, HEAD."""
    ref, _, wanted = re.sub(r"^refs/(?:heads|tags)/", "", ref_and_path).partition("/")
    request = Get(f"/repos/{repo}/git/trees/{quote(ref)}", {"recursive": 1}, optional=True)
    if (reply := (yield request)) is None:
        ref = "HEAD"
        reply = yield Get(f"/repos/{repo}/git/trees/HEAD", request.params)
    entries = require_objects(require_object(reply).get("tree"), path=str)
    paths = [entry["path"] for entry in entries]
    return Neighbours(wanted, paths, f"https://github.com/{repo}/blob/{quote(ref)}/")


def readme(repo: str, ref: str | None = None, folder: str = "") -> Steps[list[Part]]:
    """Read the README of a repository or of one of its folders, if it has one."""
    request = Get(_endpoint(repo, "readme", folder), {"ref": ref}, optional=True)
    if (reply := (yield request)) is None:
        return []
    name = require_object(reply, name=str)["name"]
    text = decode_saved((yield from _bytes(reply, request)), errors="replace")
    page = string_at(reply, "html_url")
    root = page.removesuffix(quote(string_at(reply, "path") or name))
    part = Part("text", body=text, base_url=page, root_url=root if root != page else "")
    heading = Part("heading", line_at(reply, "name"), anchors=("readme",))
    if not re.fullmatch(_MARKDOWN, name):
        part = part._replace(syntax="rst" if name.lower().endswith(".rst") else "text")
    return [heading, part]


def gist(gist_id: str) -> Steps[SitePage]:
    item = require_object((yield Get(f"/gists/{gist_id}")), files=dict)
    files = require_objects(list(item["files"].values()), filename=str)
    count = integer_at(item, "comments")
    comments = yield from read_list(f"/gists/{gist_id}/comments", count, "comments", id=int)
    updated = day_at(item, "updated_at")
    owner = line_at(item, "owner.login") or "an anonymous user"
    parts = [text_part(facts(f"Gist by {owner}", updated and f"updated {updated}"))]
    notices = comments.notices
    if item.get("truncated") is True:
        notices.append(Notice("incomplete", f"GitHub lists only {len(files)} of the gist's files."))
    for file in files:
        parts += _gist_file(file)
        if file.get("truncated") is True:
            message = f"{line_at(file, 'filename')} is cut. All of it: {line_at(file, 'raw_url')}"
            notices.append(Notice("incomplete", message))
    if comments.items:
        posts = [post(comment, f"gistcomment-{comment['id']}") for comment in comments.items]
        posts[len(comments.start) : len(comments.start)] = comments.gap_parts
        parts += [Part("heading", "Comments", anchors=("comments",)), *posts]
    title = line_at(item, "description") or line_at(files, "0.filename") or "Gist"
    return SitePage(title, parts, day_at(item, "created_at"), notices)


def _gist_file(file: Json) -> list[Part]:
    name = line_at(file, "filename")
    anchor = "file-" + re.sub(r"\W+", "-", name.lower()).strip("-")
    part = Part("text", body=string_at(file, "content"))
    if not re.fullmatch(_MARKDOWN, name):
        language = line_at(file, "language").lower().replace(" ", "-")
        part = part._replace(syntax="code", language=language)
    return [Part("heading", name, anchors=(anchor,)), part]


def _endpoint(repo: str, name: str, path: str) -> str:
    # GitHub answers a trailing slash with 404.
    return f"/repos/{repo}/{name}/{quote(path)}".rstrip("/")


def _bytes(file: Json, request: Get) -> Steps[bytes]:
    """Return a file's content. Above 1 MB the JSON leaves it out, and it takes a second request."""
    if file.get("encoding") == "none":
        raw = request._replace(optional=False, media_type="application/vnd.github.raw+json")
        body: bytes = yield raw
        return body
    content = require_object(file, content=str)["content"]
    try:
        return b64decode("".join(content.split()), validate=True)
    except ValueError:
        raise ShapeError("a file's content is not base64") from None


def _folder(repo: str, ref: str, path: str, entries: list[Json]) -> Steps[SitePage]:
    lines = []
    for entry in sorted(entries, key=lambda entry: entry["type"] != "dir"):
        name, size = line_at(entry, "name"), integer_at(entry, "size")
        lines.append(f"{name}/" if entry["type"] == "dir" else facts(name, f"{size or 0} bytes"))
    root = f"https://github.com/{repo}/blob/{quote(f'{ref}/{path}'.rstrip('/'))}"
    parts = [
        text_part(f"Each file is at {root}/NAME"),
        Part("text", body="\n".join(lines), syntax="code"),
    ]
    if any(entry["name"].lower().startswith("readme") for entry in entries):
        parts += yield from readme(repo, ref, path)
    message = f"GitHub lists only the first {_MAX_ENTRIES} entries of a folder."
    notices = [Notice("incomplete", message)] if len(entries) >= _MAX_ENTRIES else []
    return SitePage(f"{repo}/{path}".rstrip("/") + f" at {ref}", parts, notices=notices)
