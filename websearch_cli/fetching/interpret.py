"""Turning a reply into a `Reading`. A cache hit does not import this."""

import re
from collections.abc import Callable
from urllib.parse import urldefrag

from ..extract.convert import to_document
from ..extract.errors import NoTextError
from ..extract.file import File
from ..models.document import Document
from ..models.http import Download
from ..models.responses import Notice
from ..sites import recognize
from ..sites.raw_files import repository_root
from ..urls import absolute_url, page_key
from .errors import NeedsBrowserError
from .evidence import Evidence
from .reading import Reading
from .stand_ins import content_frames, is_shell, refuse_stand_in

_LONGEST_TAG = 5000
# A path that ends in a page number, such as /news/page/2/ or /list_2/, but not /releases/3.2/.
_NUMBERED = r"(.*?)[/_-](?:(?:page|part|p)[/_-]?)?([0-9]{1,5})/"


def interpret(
    asked: str,
    page: Download,
    via: str,
    full: bool,
    check: Callable[[], None],
    shown: Callable[[str], str],
) -> Reading:
    """Raise if the reply is not the page. `shown` takes the secrets out of a URL."""
    plain = page._replace(url=urldefrag(page.url).url, root_url=repository_root(page.url))
    document: Document | None = None
    no_text = None
    try:
        document = to_document(plain, full=full, check=check)
    except NoTextError as error:
        no_text = error
    reply = Evidence(asked, page, document)
    refuse_stand_in(reply)
    may_follow = via != "file"
    if may_follow and (frames := content_frames(reply)):
        return Reading(None, frames=frames)
    site = recognize(page) if via == "http" and not full else ""
    if is_shell(reply, via):
        markdown_url = _announced(reply, "alternate", "markdown") if may_follow else ""
        if not markdown_url and not site:
            raise shell_error()
        return Reading(None, markdown_url=markdown_url, site=site)
    if no_text and not site:
        raise no_text
    following = _announced(reply, "next")
    if following and (_is_feed(reply) or _is_same_series(page.url, following)):
        notice = Notice("next_page", f"This continues on another page: {shown(following)}")
        return Reading(document, (notice,), site=site)
    return Reading(document, site=site)


def shell_error() -> NeedsBrowserError:
    return NeedsBrowserError(
        "unreadable",
        "The page is empty without JavaScript.",
        "Try another source, such as the project's repository or its llms.txt.",
    )


def _announced(reply: Evidence, relation: str, media_type: str = "") -> str:
    """Return the URL that the `Link` header or the markup gives this relation, or else ""."""
    for target, parameters in re.findall(r"<([^<>]*+)>([^<]*+)", reply.page.link_header):
        is_related = re.search(rf'(?i)\brel\s*=\s*"?[\w ]*\b{relation}\b', parameters)
        if is_related and media_type in parameters:
            return absolute_url(reply.page.url, target) or ""
    in_markup = rb"rel=[\"']?(?:\w{1,20} ){0,3}%b\b" % relation.encode()
    ends = (found.end() for found in re.finditer(in_markup, reply.page.body))
    if not (reply.is_html or _is_feed(reply)) or not (last := max(ends, default=0)):
        return ""
    from ..extract.html.metadata import related_url

    # Such links are mostly in the head, which is quick to parse.
    start = reply.page.body[: last + _LONGEST_TAG]
    if _is_feed(reply):  # Its links, whatever their prefix, are read as HTML's.
        start = b"<link".join([b"", *re.findall(rb"<(?:\w+:)?link(\s[^<>]*+>)", start)])
    return related_url(File(reply.page._replace(body=start)), relation, media_type) or ""


def _is_feed(reply: Evidence) -> bool:
    return reply.document is not None and reply.document.source == "feed"


def _is_same_series(url: str, following: str) -> bool:
    """A manual calls its next chapter `next` too. A next page differs only by query or number."""
    (path, query), (next_path, next_query) = (page_key(u).split("?", 1) for u in (url, following))
    if path == next_path:
        return query != next_query
    if not (then := re.fullmatch(_NUMBERED, next_path)):
        return False
    now = re.fullmatch(_NUMBERED, path)
    is_second = path == f"{then[1]}/" and int(then[2]) <= 2
    return is_second or bool(now and (now[1], int(now[2]) + 1) == (then[1], int(then[2])))
