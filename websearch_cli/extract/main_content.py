"""Finding a page's main content, by HTML's landmarks and the class names that sites share."""

import re
from functools import lru_cache
from typing import NamedTuple

from turbohtml import Element

_NEVER_TEXT = (
    "script, style, template, svg, canvas, iframe, object, embed, video, audio, input, select, "
    "textarea, dialog, link, meta"
)
# Narrowest first: what documentation generators, wikis and blog engines wrap the text in.
_CONTAINERS = (
    "[itemprop=articleBody], .theme-doc-markdown, .md-content, .vp-doc, #mw-content-text",
    "main, [role=main]",
    "article",
    "#main-content, #content, #main, .main-content",
)
_LANDMARKS = (
    "nav, aside, footer, menu, button, [hidden], [aria-hidden=true], [role=navigation], "
    "[role=banner], [role=contentinfo], [role=complementary], [role=search], [role=dialog], "
    "[role=alertdialog], [role=menu], [role=toolbar], [role=tooltip], "
    "[style*='display:none'], [style*='display: none']"
)
# Whole words of a class or id, which are split at `-`, `_` and capitals.
_BOILERPLATE = re.compile(
    r"\b(?:nav|navigation|navbox|navheader|\w*(?:navbar|menu|footer)|breadcrumbs?|crumbs|sidebar"
    r"|toc|table of contents|masthead|pagination|pager|paging|pagelink|toolbar|dropdown|modal"
    r"|popup|popover|cookies?|consent|newsletter|subscribe|signup|login|share|sharing|social"
    r"|related|recommended|promo|cta|ads?|advert\w*|sponsor\w*|feedback|catlinks"
    # Around each post in a forum.
    r"|avatar|user (?:info|details|card|profile)|userinfo|postprofile|postleft|postfoot|postlinks"
    r"|post ?signature|message (?:signature|user)|signaturecontainer|votes?|voting|votecell"
    r"|reactions?|likes|(?:post|comment|message|page|topic) (?:actions|controls)|author bio"
    r"|taglist|post tags)\b"
)
# Within a line of text only these go: a link classed `toc-backref` is its heading's words.
_INLINE_BOILERPLATE = re.compile(
    r"\b(?:skip|sr only|noprint|visually hidden|screen reader|editsection|headerlink|hash link)\b"
)
_INLINE_TAGS = ("a", "span", "code", "kbd", "em", "strong", "b", "i", "dt", "dd", "td", "tr")
_HIDING_CLASSES = {"hidden", "d-none", "dno", "hide"}
_CALLOUT = re.compile(
    r"note|tip|warning|caution|admonition|callout|footnote|starlight-aside|quote|onebox|topic"
)
# A block this much of the text is the content, whatever it is called.
_MOST_REMOVED = 0.4
_LEAST_CONTENT = 600


class MainContent(NamedTuple):
    root: Element
    omitted: int  # Characters of running text that were left out. Menus do not count.


def main_content(body: Element) -> MainContent:
    """Remove the page's boilerplate in place, and return the element that holds the rest."""
    body.remove(_NEVER_TEXT)
    fallback = sum(map(_size, body.select("noscript")))
    if fallback < _size(body) / 2:  # Otherwise it is the page, as Discourse serves it.
        body.remove("noscript")
    before = _running_text(body)
    root = _container(body)
    title = _title_outside(body, root)
    whole = _size(root)
    for element in _boilerplate(root):
        size = _size(element)
        # On a contents page, the list of links is what there is to read.
        is_the_page = whole - size < _LEAST_CONTENT and element.matches(".toc, #toc")
        if size < whole * _MOST_REMOVED or (_is_mostly_links(element) and not is_the_page):
            element.extract()
    if title and not root.select_one("h1"):
        root.insert(0, title.extract())
    return MainContent(root, max(before - _running_text(root), 0))


def _running_text(element: Element) -> int:
    return sum(_size(p) for p in element.select("p") if not _is_mostly_links(p))


def _size(element: Element) -> int:
    return sum(map(len, element.text.split()))


def _is_mostly_links(element: Element) -> bool:
    return sum(map(_size, element.select("a"))) > 0.7 * _size(element)


def _container(body: Element) -> Element:
    def prose(element: Element) -> int:
        return _size(element) - sum(map(_size, element.select("a")))

    whole = prose(body)
    for selector in _CONTAINERS:
        found = body.select(selector)
        # Several peers are the posts of a thread, and none of them is the whole.
        outermost = [
            e
            for e in found[:50]
            if not (isinstance(e.parent, Element) and e.parent.closest(selector))
        ]
        sizes = [prose(element) for element in outermost]
        if sizes and max(sizes) > 0.25 * whole and max(sizes) > 0.85 * sum(sizes):
            largest = outermost[sizes.index(max(sizes))]
            if sum(_are_peers(largest, other) for other in outermost) == 1:
                return largest
    return body


def _are_peers(one: Element, other: Element) -> bool:
    return one.parent == other.parent and one.attr("class") == other.attr("class")


def _title_outside(body: Element, root: Element) -> Element | None:
    titles = [] if root == body else body.select("h1")
    alone = len(titles) == 1 and titles[0] not in root.ancestors
    return titles[0] if alone and not titles[0].closest("nav, a") else None


def _boilerplate(root: Element) -> list[Element]:
    found = [e for e in root.select(_LANDMARKS) if not _is_content_landmark(e)]
    found += [e for e in root.select("header") if not e.select_one("h1, h2, h3, h4")]
    for element in root.select("[class]:not(pre *, code *, h1, h2, h3, h4), div[id], ul[id]"):
        # The id of a section or a heading is the author's own words, such as "cookies".
        is_section = element.has_class("section") or element.tag not in ("div", "ul")
        names = f"{element.attr('class') or ''} {'' if is_section else element.attr('id') or ''}"
        named = _names_boilerplate(names, element.tag in _INLINE_TAGS)
        if named and not element.select_one("pre, h1, th") and not _is_authors_text(element):
            found.append(element)
    return found


def _is_authors_text(element: Element) -> bool:
    """A heading's own words, or a section whose id only repeats its heading, as "pagination"."""
    if outer := element.closest("h1, h2, h3, h4, h5, h6"):
        return _size(element) == _size(outer)
    heading = element.select_one("h2, h3, h4")
    slug = re.sub(r"\W+", "-", heading.text.lower()).strip("-") if heading else None
    return bool(slug) and slug == element.attr("id") and not _is_mostly_links(element)


def _is_content_landmark(element: Element) -> bool:
    """Code in a closed tab, an accordion's heading, and notes, which some sites put in `aside`."""
    if element.select_one("pre") or element.attr("hidden") == "until-found":
        return True
    if element.tag == "button":
        return bool(element.closest("h2, h3, h4, th, dt")) and _size(element) > 12
    names = f"{element.attr('class')} {element.attr('role')}"
    return "tabpanel" in names or (element.tag == "aside" and bool(_CALLOUT.search(names)))


@lru_cache(maxsize=4096)
def _names_boilerplate(names: str, inline: bool) -> bool:
    classes = names.split()
    # Tailwind's `hidden md:block` shows on a desktop, and its `[&_nav]:p-2` names nothing.
    if _HIDING_CLASSES & set(classes) and ":" not in names and "d-md" not in names:
        return True
    plain = " | ".join(
        c for c in classes if not re.search(r"[:\[(]|^(?:has|with|no|tag|category)-", c)
    )
    words = re.sub(r"[-_]+|(?<=[a-z])(?=[A-Z])", " ", plain).lower()
    return bool(_INLINE_BOILERPLATE.search(words) or (not inline and _BOILERPLATE.search(words)))
