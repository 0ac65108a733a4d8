"""Finding the posts of a thread, with their authors and dates."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from turbohtml import Element, Node

from ..dom import child_elements
from ..generators.table import selector_for
from .bylines import Field, find_author, find_date

# On a post's container: "author, date".
POST = "data-wsearch-post"
# On the element that holds what the author wrote. It may be the container itself.
POST_BODY = "data-wsearch-post-body"
# On the elements that the author and date were read from.
BYLINE = "data-wsearch-byline"

_KNOWN_BODIES = selector_for("post body", "[itemprop=text], [itemprop=commentText]")
_POST_WORDS = ("post", "comment", "message", "msg", "reply", "answer", "question")
_POST_WORD = "|".join(_POST_WORDS)
_CANDIDATES = ", ".join(
    f"[{name}]:is({', '.join(f'[{name}*={word} i]' for word in _POST_WORDS)})"
    for name in ("class", "id")
)
_BODY_NAME = rf"(?i)(?:{_POST_WORD})[-_]{{0,2}}(?:body|content|text|message|msg)[-_]?\d*(?: |$)"
_CONTAINERS = selector_for(
    "post",
    ":is(.post, .comment, .message, .reply, .answer, .question, .forum-post):not(span, a, code)",
    "[itemtype$='/Comment'], [itemtype$='/Answer'], [itemtype$='/DiscussionForumPosting']",
)
_DECLARED = "[itemtype$='/Comment'], [itemtype$='/DiscussionForumPosting'], .comment"


class _Post(NamedTuple):
    container: Element
    body: Element
    author: Field
    date: Field | None


def mark_posts(body: Element) -> None:
    """Set `data-wsearch-post="author, date"` on the container of each post or comment."""
    unmark_posts(body)
    taken: set[Node] = {body}
    bodies = _bodies(body)
    held = _count_held(bodies)
    posts = [post for element in bodies if (post := _post_around(element, held, taken))]
    # A post with no element for its text alone is its own body.
    claimed = {*bodies, *(post.container for post in posts)}
    bare = [
        element
        for element in body.select(_CONTAINERS)
        if not held[element] and claimed.isdisjoint(element.ancestors)
    ]
    held = _count_held(bare)
    posts += [post for element in bare if (post := _post_within(element, held))]
    kinds = Counter(kind for post in posts for kind in _kinds(post))
    for post in posts:
        # An article has an author too. What makes a post is having others like it.
        if any(kinds[kind] > 1 for kind in _kinds(post)) or post.container.closest(_DECLARED):
            _mark(post)


def unmark_posts(body: Element) -> None:
    """Remove any marks that came with the markup, which would forge a post."""
    for element in body.select(f"[{POST}], [{POST_BODY}], [{BYLINE}]"):
        for name in (POST, POST_BODY, BYLINE):
            element.attrs.pop(name, None)


def _bodies(page: Element) -> list[Element]:
    """Return the elements that may hold the text of one post each."""
    known = [e for e in page.select(_KNOWN_BODIES) if not _parent_matches(e, _KNOWN_BODIES)]
    named = [
        element
        for element in page.select(_CANDIDATES)
        if _is_body_name(f"{element.attr('class')} {element.attr('id')}")
        and not element.closest(_KNOWN_BODIES)
        and not _parent_matches(element, "blockquote")
    ]
    wrappers = {node for element in known + named for node in element.ancestors}
    bodies = known + [element for element in named if element not in wrappers]
    return [element for element in bodies if element.text.strip()]


def _is_body_name(names: str) -> bool:
    return bool(re.search(_BODY_NAME, names)) and "signature" not in names


def _parent_matches(element: Element, selector: str) -> bool:
    return isinstance(element.parent, Element) and element.parent.closest(selector) is not None


def _count_held(bodies: list[Element]) -> Counter[Node]:
    """Count the bodies that each element is or contains."""
    return Counter(node for element in bodies for node in (element, *element.ancestors))


def _post_around(body: Element, held: Counter[Node], taken: set[Node]) -> _Post | None:
    """Return the post whose byline stands beside this body, and add its container to `taken`."""
    own = body
    for ancestor in _ancestors(body):
        if held[ancestor] > 1 or ancestor in taken:
            break
        own = ancestor
    outer = own.parent
    parts, container = [own], None
    if isinstance(outer, Element) and outer not in taken and _holds_replies(outer, own, held):
        parts, container = [own, *_parts_without_posts(outer, held)], outer
    author = find_author(parts, body)
    if not author:
        return _post_within(body, held) if own.matches(_CONTAINERS) or container else None
    date = find_date(parts, body)
    container = container or _common_ancestor(body, [f.source for f in (author, date) if f])
    taken.add(container)
    return _Post(container, body, author, date)


def _post_within(element: Element, held: Counter[Node]) -> _Post | None:
    """Return the post whose byline stands in the same element as its text."""
    # A name or date in a sentence or a quotation is part of what the post says.
    parts = [
        part
        for part in _parts_without_posts(element, held)
        if part.tag not in ("blockquote", "pre", "table", "ul", "ol")
        and (part.tag != "p" or part.attr("class") or part.select_one("time"))
    ]
    author = find_author(parts, None)
    return _Post(element, element, author, find_date(parts, None)) if author else None


def _ancestors(node: Node) -> Iterator[Element]:
    return (ancestor for ancestor in node.ancestors if isinstance(ancestor, Element))


def _holds_replies(outer: Element, own: Element, held: Counter[Node]) -> bool:
    """Return True if `outer` is a post whose own text is in `own`, followed by its replies."""
    return outer.matches(_CONTAINERS) and not any(held[node] for node in own.previous_siblings)


def _parts_without_posts(element: Element, held: Counter[Node]) -> list[Element]:
    return [child for child in child_elements(element) if not held[child]]


def _common_ancestor(body: Element, others: list[Node]) -> Element:
    paths = [set(node.ancestors) for node in others]
    return next(e for e in (body, *_ancestors(body)) if all(e in path for path in paths))


def _kinds(post: _Post) -> set[tuple[str, ...]]:
    return {(e.tag, *(e.attr("class") or "").split()[:1]) for e in (post.container, post.body)}


def _mark(post: _Post) -> None:
    fields = [field for field in (post.author, post.date) if field]
    post.container.attrs[POST] = ", ".join(field.text for field in fields)
    post.body.attrs[POST_BODY] = ""
    for field in fields:
        source = field.source
        element = source if isinstance(source, Element) else source.wrap(Element("span"))
        element.attrs[BYLINE] = ""
