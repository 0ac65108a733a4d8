"""Any reply gives clean results or a typed error, and a sound reply gives exactly its results."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.server import Seen
from tests.support.services import NAMES, extracted, success
from websearch_cli.errors import WsearchError
from websearch_cli.models.http import HttpResponse
from websearch_cli.models.service import Account, ProviderQuery
from websearch_cli.providers import PROVIDERS

URL = "https://a.example/"
READERS = [name for name, provider in PROVIDERS.items() if "reader" in provider.roles]
ODD = [
    *("", " ", "1e999", "nan", "٣", "²", "\ud800", "\x1b[0m", "\u202e", "9" * 5000),
    *("http://[", "https://a.example:x", "https://www.google.com/goto?url=1", "&#xD800;&#0;"),
    *("2026-13-45", "999 years ago", "Feb 30, 2026", "error", "site", "target_error"),
]
SCALARS = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=12)
    | st.sampled_from([URL, *ODD])
)


def objects(names, content, most=6):
    return st.dictionaries(st.sampled_from(names.split()), content, max_size=most)


INNER = (
    SCALARS
    | objects("code status tag amount credits error", SCALARS, 3)
    | st.lists(SCALARS, max_size=2)
)
ITEM = objects(
    "url link title description snippet content raw_content text highlights extra_snippets date "
    "age page_age publishedDate published_at published_date displayed_link question answer engine "
    "error status",
    INNER,
)
ITEMS = st.lists(ITEM | SCALARS, max_size=3)
BLOCKS = ITEMS | ITEM | objects("results references total code credits", ITEMS | INNER, 2) | SCALARS
# Blocks that may stand beside the results, and whose damage must not lose those.
EXTRAS = (
    "faq related_questions peopleAlsoAsk relatedSearches ai_overview answers corrections infobox "
    "unresponsive_engines credits credits_used costDollars usage"
)
REPLIES = objects(
    f"{EXTRAS} web results organic organic_results query error detail code param data statuses "
    "failed_results content retry_after_seconds",
    BLOCKS,
)
STATUSES = st.sampled_from([200, 200, 200, 200, 301, 400, 403, 404, 422, 429, 500, 502])
WORDS = st.lists(
    st.sampled_from(["tide", "Größe", "語", "Vec<T>", "list[int]", "a&b", "=1+1", "[red]"]),
    min_size=1,
    max_size=4,
).map(" ".join)
HITS = st.fixed_dictionaries({"title": WORDS, "snippet": WORDS, "host": st.integers(0, 99)})
UNUSABLE = st.sampled_from([None, 7, [], {}, {"url": "javascript:x()"}, {"url": "http://["}])


def provider_for(name):
    return PROVIDERS[name](Account(f"http://stand-in/{name}", "key", price=0.005))


def as_seen(request):
    body = json.dumps(request.body).encode() if request.body else b""
    return Seen("POST" if body else "GET", request.url, {}, body)


def response_of(data, status=200, wait=""):
    headers = {"retry-after": wait, "x-ratelimit-limit": wait}
    return HttpResponse(status, headers, json.dumps(data).encode())


def assert_clean(*texts):
    assert not re.search("[\x00-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff]", "".join(texts))


def assert_typed(error):
    assert error.code in ("auth", "quota", "rate_limit", "rejected", "provider", "unreadable")
    assert all((error.message, error.hint))
    assert error.retry_after is None or 0 <= error.retry_after < float("inf")
    assert_clean(error.message, error.hint)


@st.composite
def cases(draw, name):
    """A reply, with the results that it must give, or None if it may as well be an error."""
    if draw(st.booleans()):
        return response_of(draw(REPLIES), draw(STATUSES), draw(st.sampled_from(ODD))), None
    items = draw(st.permutations([draw(HITS), *draw(st.lists(HITS | UNUSABLE, max_size=4))]))
    hits, expected = [], []
    for position, item in enumerate(items, 1):
        if isinstance(item, dict) and "host" in item:
            host = f"h{item['host']}.example"
            item = {"title": item["title"], "snippet": item["snippet"], "url": f"https://{host}/p"}
            expected.append((position, item["title"], item["url"], host, item["snippet"]))
        hits.append(item)
    seen = as_seen(provider_for(name).request(ProviderQuery("tides")))
    return response_of(success(seen, hits) | draw(objects(EXTRAS, BLOCKS, 3))), expected


@pytest.mark.parametrize("name", NAMES)
@given(data=st.data())
def test_a_reply_gives_clean_results_or_a_typed_error(name, data):
    provider, (response, expected) = provider_for(name), data.draw(cases(name))
    assert (rate := provider.rate(response.headers)) is None or rate > 0
    try:
        reply = provider.interpret(response, ProviderQuery("tides"), 1.8e9)
    except WsearchError as error:
        assert_typed(error)
        if expected is not None:
            raise
        return
    assert response.status == 200
    assert reply.cost is None or 0 <= reply.cost <= 100
    assert_clean(reply.answer, *reply.related_searches, *(q.question for q in reply.questions))
    for result in reply.results:
        assert result.url.startswith(("http://", "https://"))
        assert re.fullmatch(r"\d{4}-\d\d-\d\d", result.published or "2026-01-01")
        assert_clean(result.url, result.title, result.snippet, *result.extra_snippets)
    if expected is not None:
        assert [
            (r.position, r.title, r.url, r.domain, r.snippet) for r in reply.results
        ] == expected


@pytest.mark.parametrize("name", READERS)
@given(title=WORDS, text=WORDS, noise=REPLIES, status=STATUSES)
def test_a_page_reply_gives_the_page_or_a_typed_error(name, title, text, noise, status):
    reader = provider_for(name)
    sound = extracted(as_seen(reader.page_requests(URL)[0]), title, f"About {text}")
    page = reader.interpret_page(response_of(sound), URL).download
    assert (page.url, page.body.decode()) == (URL, f"# {title}\n\nAbout {text}")
    try:
        reply = reader.interpret_page(response_of(sound | noise, status), URL)
    except WsearchError as error:
        assert_typed(error)
    else:
        assert (status, reply.download.url[:4]) == (200, "http")
        assert reply.download.body.decode().strip()
        assert reply.cost is None or 0 <= reply.cost <= 100
