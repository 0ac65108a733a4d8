"""The steps from HTML to a `Document`."""

import re
from itertools import islice

from turbohtml import Element, Node, Text

from ...models.document import Document
from ..build.check import Check
from ..errors import TooLargeError
from ..file import File
from .clean.visible import visible_part
from .content.main_content import main_content
from .content.posts import POST, mark_posts, unmark_posts
from .dom import anchor_of, limit_depth, parse
from .metadata import base_of, published_date, title_of
from .render.blocks import render
from .render.phrasing import MOVED_ANCHORS

# Each block costs time and memory, however short it is. Real pages spend over 100 bytes on one.
_BLOCK_START = rb"(?i)<(?:p|li|d[dt]|div|h[1-6]|pre|tr)[\s>]"
_BYTES_PER_BLOCK = 50
_SPARE_BLOCKS = 100_000


def convert(file: File) -> Document:
    _require_few_blocks(file.body)
    page, url, check = parse(file.body, file.charset), file.url, file.check
    title, published, base = title_of(page), published_date(page), base_of(page, url)
    root, hidden = visible_part(page, check)
    check()
    mark_posts(root)
    omitted = comments = 0
    if not file.full:
        check()
        nodes = list(root.descendants)
        anchors = {element: anchor_of(element) for element in root.select("[id], a[name]")}
        posts = len(root.select(f"[{POST}]"))
        root, omitted = main_content(root)
        comments = posts and posts - len(root.select(f"[{POST}]"))
        check()
        _move_dropped_anchors(root, nodes, anchors)
    document = render(root, url, base, check).document("html", title, published)
    return document._replace(omitted=omitted, omitted_comments=comments, hidden=hidden)


def from_fragment(markup: str, url: str, check: Check) -> Document:
    """All of a piece of HTML, such as the body of a post."""
    body = visible_part(parse(f"<!doctype html><body>{markup}"), check).body
    unmark_posts(body)
    return render(body, url, url, check).document("html", None, None)


def from_body(body: Element, title: str | None, published: str | None, check: Check) -> Document:
    """All of a body that was made from another format. Only links to the web are kept."""
    limit_depth(body)
    unmark_posts(body)
    return render(body, "", "", check).document("html", title, published)


def _require_few_blocks(markup: bytes) -> None:
    most = _SPARE_BLOCKS + len(markup) // _BYTES_PER_BLOCK
    if any(islice(re.finditer(_BLOCK_START, markup), most, None)):
        message = f"The page has over {most:,} paragraphs and rows, too many for its size."
        raise TooLargeError("unreadable", message, "Download it with curl.")


def _move_dropped_anchors(
    root: Element, nodes: list[Node], anchors: dict[Element, str | None]
) -> None:
    """Make the ids of dropped elements lead to the next text that was kept."""
    kept = {root, *root.descendants}
    dropped: dict[Node, str] = {e: name for e, name in anchors.items() if name and e not in kept}
    names: list[str] = []
    for node in nodes if dropped else ():
        if node in dropped:
            names.append(dropped[node])
        elif names and node in kept and type(node) is Text and node.data.strip():
            node.insert_before(Element("a", {MOVED_ANCHORS: " ".join(names)}))
            names = []
