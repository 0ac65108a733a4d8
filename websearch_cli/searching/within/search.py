"""A search within a site, from the request to the response."""

from urllib.parse import quote, urldefrag, urlsplit

from ...document import fill_results
from ...document.across import Section
from ...document.query.notices import absent_notices
from ...errors import WsearchError
from ...fetching.errors import MissingPageError
from ...fetching.loading import Loaded
from ...fetching.safe_urls import checked_url, shown_url
from ...gateway.context import CallContext
from ...messages import Advice, Message, Option
from ...models.document import Document
from ...models.requests import SearchRequest
from ...models.responses import Coverage, Notice, Plan, Result, SearchResponse
from ...privacy import refuse_oversized
from ...text import clip, plural
from ..query import clean_text
from .walk import Question, Walk

PROVIDER = "site"
DEFAULT_MAX_REQUESTS = 100
_SNIPPET, _SNIPPET_BESIDE_CONTENT = 300, 100
_LONGEST_TITLE = 120
# A section that scores under this share of the best is noise.
_RELEVANT_SHARE = 0.15


def plan_within(context: CallContext, request: SearchRequest) -> Plan:
    _checked_url(context, request)
    query, kinds = clean_text(context, request.query)
    requests = request.max_requests or DEFAULT_MAX_REQUESTS
    return Plan(query, PROVIDER, 0.0, kinds, context.notices, requests=requests)


def search_within(context: CallContext, request: SearchRequest) -> SearchResponse:
    """The query only ranks what was downloaded. It is redacted because it is shown and stored."""
    url = _checked_url(context, request)
    query, kinds = clean_text(context, request.query)
    max_pages = request.max_requests or DEFAULT_MAX_REQUESTS
    try:
        walk = Walk(
            url, Question(query, request.also, context.settings.num_results, max_pages), context
        )
        walk.run()
    except TimeoutError:
        hint = Message("Try again", Advice(", with a longer ", Option("timeout")), ".")
        raise WsearchError("network", "The site was not searched in time.", hint) from None
    if walk.failures and not walk.read:
        raise next(iter(walk.failures.values()))
    if walk.site.failure and not walk.known:
        raise _with_similar_pages(walk.site.failure, url, context)
    results, notices = [], list[Notice]()
    least = _RELEVANT_SHARE * max((section.score for section in walk.found.sections), default=0.0)
    for rank, section in enumerate((s for s in walk.found.sections if s.score >= least), 1):
        page = walk.pages[section.document]
        results.append(_result(rank, section, page, request.content))
        notices += [
            notice.about(page.final_url) for notice in page.notices if notice.code != "next_page"
        ]
    notices += _match_notices(walk, has_also=bool(request.also))
    if message := _shortfall(walk, max_pages, context):
        notices.append(Notice("site_incomplete", message))
    response = SearchResponse(
        query,
        PROVIDER,
        results=results,
        cached=walk.cached,
        redacted=kinds,
        warnings=list(dict.fromkeys(context.notices + notices)),
        coverage=Coverage(walk.read, walk.known),
    )
    return fill_results(response)


def _checked_url(context: CallContext, request: SearchRequest) -> str:
    """Return the URL to search under. Raises for an option that only a provider could apply."""
    for_providers = {
        "provider": request.provider,
        "merge": request.merge,
        "raw": request.raw,
        "page": request.page and request.page > 1,
        "site": request.site,
        "exclude_site": request.exclude_site,
        "freshness": request.freshness,
        "news": request.news,
        "country": request.country,
        "language": request.language,
        "location": request.location,
        "safe": request.safe,
    }
    if name := next((name for name, value in for_providers.items() if value), None):
        message = Message(Option(name), " cannot be used with ", Option("within"), ".")
        raise WsearchError("usage", message, "No provider is asked, so leave it out.")
    refuse_oversized("".join(request.also))
    return urldefrag(checked_url(context, request.within or "")).url


def _with_similar_pages(error: WsearchError, url: str, context: CallContext) -> WsearchError:
    from ...fetching.wrong_url import suggest

    if isinstance(error, MissingPageError) and (similar := suggest(url, context)[:3]):
        return error.replace(hint="Similar pages: " + " ".join(page.url for page in similar))
    return error


def _result(rank: int, section: Section, page: Loaded, with_content: bool) -> Result:
    url = page.final_url
    if section.anchor:
        url += "#" + quote(section.anchor, safe="/?:@!$&'()*+,;=")
    titles = dict.fromkeys(
        clip(title, _LONGEST_TITLE)
        for title in (section.title, _page_title(page.document))
        if title
    )
    return Result(
        rank,
        " - ".join(titles) or url,
        url,
        (urlsplit(url).hostname or "").removeprefix("www."),
        clip(section.snippet, _SNIPPET_BESIDE_CONTENT if with_content else _SNIPPET),
        published=page.document.published,
        document=section.selection if with_content else None,
        position=rank,
        fetched_at=page.fetched_at,
    )


def _page_title(document: Document) -> str:
    """Return the title without the site's name, which the first heading tells apart."""
    heading = next((block.label for block in document.blocks if block.kind == "heading"), "")
    # A PDF's first heading is that of its first chapter.
    title = document.title or ("" if document.pages else heading)
    return heading if heading and title.startswith(heading) else title


def _match_notices(walk: Walk, *, has_also: bool) -> list[Notice]:
    if not walk.by_text_index:
        return walk.found._replace(absent=walk.absent).notices(has_also=has_also)
    notices = absent_notices(walk.absent, "the site's index")
    if walk.pages and not walk.found.sections:
        # The index may have another form of a word, or text that is not the page's main text.
        page = walk.pages[0].final_url
        message = f"The site's index has similar words for {page}, but no passage there matches."
        notices.append(Notice("no_match", message))
    return notices + walk.found._replace(absent=[]).notices(has_also=has_also)


def _shortfall(walk: Walk, max_pages: int, context: CallContext) -> str:
    """Return how much of the site was searched and why not more, or nothing if all of it was."""
    reasons: list[str] = []
    if failure := walk.robots.failure:
        reasons.append(" No link is followed, as robots.txt was not read: " + failure.message)
    elif disallowed := walk.frontier.disallowed:
        reasons.append(f" robots.txt disallows {disallowed}.")
    if walk.failures:
        url, error = next(iter(walk.failures.items()))
        failed = f" {len(walk.failures)} failed, such as {shown_url(context, url)}: "
        reasons.append(Message(failed, error.message))
    unread = walk.frontier.matching if walk.by_text_index else walk.frontier.waiting
    if unread and walk.is_out_of_time:
        reasons.append(Message(" The time ran out", Advice("; raise ", Option("timeout")), "."))
    elif unread and walk.tried >= max_pages:
        more = Advice(", or raise ", Option("max_requests"))
        reasons.append(Message(" Give a longer URL", more, "."))
    elif unread and not (walk.by_text_index and walk.found.sections):
        reasons.append(" The others looked less promising.")
    elif walk.known == 1 and not walk.site.listed.entries:
        scope = shown_url(context, walk.site.scope.url)
        reasons.append(f" No index or link names another page under {scope}.")
    # An index that was not read may list pages that no link leads to.
    problems = "" if walk.by_text_index else walk.files.problems()
    if not reasons and not problems:
        return ""
    return Message(f"Read {walk.read} of {plural(walk.known, 'known page')}.", *reasons, problems)
