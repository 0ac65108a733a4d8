"""Putting as much of each selection into a response as an allowance of characters holds."""

from dataclasses import replace

from ...models.responses import FetchResponse, Page, SearchResponse
from ...models.selection import Excerpt
from .budget import excerpts


def fill_pages(response: FetchResponse, allowance: int | None = None) -> FetchResponse:
    shown = iter(excerpts([page.document for page in response.pages if page.document], allowance))
    pages = [
        _with_excerpt(page, next(shown)) if page.document else _with_fewer_links(page, allowance)
        for page in response.pages
    ]
    return replace(response, pages=pages)


def fill_results(response: SearchResponse, allowance: int | None = None) -> SearchResponse:
    shown = iter(excerpts([r.document for r in response.results if r.document], allowance))
    results = [
        replace(result, content=next(shown).content) if result.document else result
        for result in response.results
    ]
    return replace(response, results=results)


def _with_excerpt(page: Page, excerpt: Excerpt) -> Page:
    content, truncated, next_offset, outline = excerpt
    return replace(
        page, content=content, truncated=truncated, next_offset=next_offset, outline=outline
    )


def _with_fewer_links(page: Page, allowance: int | None) -> Page:
    """Cut a site map, keeping at least one link. Its offsets count links."""
    if allowance is None or not page.links:
        return page
    for count, link in enumerate(page.links):
        allowance -= len(link.url) + len(link.title)
        if allowance < 0 and count:
            kept, next_offset = page.links[:count], page.first_link + count
            return replace(page, links=kept, truncated=True, next_offset=next_offset)
    return page
