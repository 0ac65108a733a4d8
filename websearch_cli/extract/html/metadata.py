"""What a page says about itself: its title, date, base URL and links."""

import re

import turbohtml

from ...dates import iso_date
from ...text import one_line
from ...urls import absolute_url
from ..file import File
from .dom import parse

_DATE_META = (
    "article:published_time", "og:published_time", "datepublished", "citation_publication_date",
    "citation_date", "dc.date.issued", "dcterms.issued", "dcterms.created", "dc.date", "date",
    "pubdate", "publishdate", "publish_date", "parsely-pub-date", "sailthru.date",
)  # fmt: skip
_DATE_ELEMENTS = "[itemprop~=datePublished], time[pubdate], time.published, time.dt-published"


def title_of(page: turbohtml.Document) -> str:
    for selector in ("title:not(svg *)", "meta[property='og:title']", "h1"):
        element = page.select_one(selector)
        if element is not None and (title := one_line(element.attr("content") or element.text)):
            return title
    return ""


def base_of(page: turbohtml.Document, url: str) -> str:
    base = page.select_one("base[href]")
    return (absolute_url(url, base.attr("href")) if base else None) or url


def published_date(page: turbohtml.Document) -> str | None:
    """The date that the page's metadata gives. A date in its text could be about anything."""
    meta = {
        (e.attr("property") or e.attr("name") or "").lower(): e.attr("content") or ""
        for e in reversed(page.select("meta[content]"))
    }
    stated = [meta.get(name, "") for name in _DATE_META[:2]]
    for script in page.select("script[type='application/ld+json']"):
        stated += re.findall(r'"datePublished"\s*:\s*"([^"]{8,40})"', script.text)[:1]
    stated += [meta.get(name, "") for name in _DATE_META[2:]]
    if not any(stated):
        # Several dated articles are a list, which has no date of its own.
        found = page.select(_DATE_ELEMENTS)[:1] or page.select("article time[datetime]")
        if len(found) == 1:
            stated.append(found[0].attr("datetime") or found[0].attr("content") or found[0].text)
    return next(filter(None, map(iso_date, stated)), None)


def meta_refresh(file: File) -> tuple[str, str, int]:
    """A meta refresh's instruction, the URL that it is relative to, and the length of the text."""
    page = parse(file.body, file.charset)
    meta = page.select_one("meta[http-equiv=refresh i]:not(noscript *)")
    instruction = (meta.attr("content") if meta else None) or ""
    base = base_of(page, file.url)
    return instruction, base, len(one_line(page.remove("script, style, template").text))


def related_url(file: File, relation: str, media_type: str = "") -> str | None:
    """The URL of the first link with this `rel`, and with `media_type` in its `type`."""
    page = parse(file.body, file.charset)
    for link in page.select(f":is(link, a)[rel~={relation} i][href]"):
        if media_type in (link.attr("type") or ""):
            return absolute_url(base_of(page, file.url), link.attr("href"))
    return None


def all_links(page: turbohtml.Document, url: str) -> list[tuple[str, str]]:
    base = base_of(page, url)
    links = []
    for link in page.remove("script, style").select("a[href], area[href], frame[src]"):
        if target := absolute_url(base, link.attr("href") or link.attr("src")):
            image = link.select_one("img[alt]") or link
            name = link.attr("aria-label") or image.attr("alt") or link.attr("title") or ""
            links.append((target, one_line(link.text) or one_line(name)))
    return links
