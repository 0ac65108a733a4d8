"""The project's own parsers, fed anything. `--hypothesis-profile long` runs them hard."""

import json
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import websearch_cli as api
from websearch_cli.agents.tools import TOOLS
from websearch_cli.errors import WsearchError
from websearch_cli.models.http import HttpResponse
from websearch_cli.models.service import Account, ProviderQuery
from websearch_cli.pages.html import from_html
from websearch_cli.providers import PROVIDERS
from websearch_cli.research.keyword_list import read_queries
from websearch_cli.searching.shorten import fit_query
from websearch_cli.settings import values
from websearch_cli.settings.table import SETTINGS

ODD = [
    "",
    " ",
    "1e999",
    "nan",
    "٣",
    "²",
    "\ud800",
    "\x1b[0m",
    "http://[",
    "https://a.example:x",
    "9" * 5000,
]
ODD += [
    "2026-13-45",
    "999 years ago",
    "Feb 30, 2026",
    "https://www.google.com/goto?url=1",
    "&#xD800;&#0;",
]
SCALARS = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=12)
    | st.sampled_from(ODD)
)
ANYTHING = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)


def objects(names, content, most=6):
    return st.dictionaries(st.sampled_from(names.split()), content, max_size=most)


def joined(*pieces, most=14):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=most).map("".join)


ITEMS = st.lists(
    objects(
        "url link title description snippet content text highlights extra_snippets date age "
        "page_age publishedDate published_at displayed_link question answer",
        st.just("https://a.example/") | ANYTHING,
    )
    | SCALARS,
    max_size=3,
)
REPLIES = objects(
    "web faq results organic organic_results related_questions peopleAlsoAsk query ai_overview "
    "error answers unresponsive_engines credits credits_used costDollars detail",
    ITEMS | objects("results references total code meta", ITEMS | ANYTHING, 2) | SCALARS,
)


@pytest.mark.parametrize("name", PROVIDERS)
@given(
    data=REPLIES,
    status=st.sampled_from([200, 200, 200, 301, 400, 429, 500]),
    wait=st.sampled_from(ODD),
)
def test_a_reply_gives_clean_results_or_a_typed_error(name, data, status, wait):
    provider = PROVIDERS[name](Account("https://a.example", "key"))
    response = HttpResponse(
        status, {"retry-after": wait, "x-ratelimit-limit": wait}, json.dumps(data).encode()
    )
    assert provider.rate(response.headers) is None or provider.rate(response.headers) > 0
    with suppress(WsearchError):
        reply = provider.interpret(response, ProviderQuery("q"), 1.8e9)
        assert reply.cost is None or 0 <= reply.cost <= 100
        for result in reply.results:
            assert result.url.startswith(("http://", "https://"))
            assert not set(result.url + result.title + result.snippet) & set("\x1b\n\ud800\u202e")


@given(
    st.sampled_from([s.parse for s in SETTINGS.values()] + [values.freshness]),
    ANYTHING | joined("http://", "a.b", ":", "@", "[", "1", "..", "h"),
)
def test_a_value_is_refused_or_can_be_saved_and_read_again(parse, raw):
    try:
        value = parse(raw)
    except values.Invalid:
        return
    json.dumps(str(value), ensure_ascii=False).encode()
    assert parse is values.freshness or parse(value) == value


@given(joined("CALL:search(", "CALL:fetch(", "query=", "'", '"', ")", "(", "\\", "\n", ", n=1"))
def test_markers_are_distinct_and_not_blank(text):
    found = api.find_search_calls(text)
    assert len(set(found)) == len(found) <= text.count("CALL")
    assert all(query == query.strip() != "" for query in found)


@given(
    st.sampled_from(list(TOOLS)),
    objects("query num_results freshness site news country depth offset", ANYTHING, 3),
)
def test_a_tool_call_never_meets_a_bug(enable, name, arguments):
    enable("serper")
    assert json.loads(api.handle_tool_call(name, arguments).encode()).get("code") != "internal"


@given(
    joined("query", "keyword", ",", ";", '"', "\n", "\r", "\t", "\0", "a"),
    st.sampled_from(["a.csv", "a.txt"]),
)
def test_a_list_is_read_in_order_or_refused(text, name):
    with suppress(WsearchError):
        numbers = [line.number for line in read_queries(text, name)]
        assert numbers == sorted(set(numbers))


@given(
    joined(
        "word " * 30,
        " site:a.org ",
        '"a b" ',
        " -x ",
        "x" * 300,
        "\nValueError: bad\n",
        '  File "a"\n',
    )
)
def test_a_shortened_query_fits_and_keeps_its_operators(text):
    with suppress(WsearchError):
        sent = fit_query(
            PROVIDERS["brave"](Account("")), ProviderQuery(text, sites=("b.org",))
        ).sent
        assert (len(sent) <= 400, len(sent.split()) <= 50) == (True, True)
        assert sent.count("site:a.org") == text.count("site:a.org")


@given(
    joined(
        "<main>",
        "<pre>",
        "<code>",
        "<table>",
        "<tr>",
        "<td>",
        "</td>",
        "<a href=//[>",
        "<h1>",
        "<nav>",
        "<div class=toc id=x>",
        "<noscript>",
        "<frameset>",
        "</p>",
        "1",
        "x\n",
    )
)
@example("<h1><main>unclosed title")
def test_any_html_converts(html):
    with suppress(WsearchError):
        _, text, start = from_html(html.encode(), "https://a.example/", "utf-8", "x")
        assert start is None or 0 <= start <= len(text)
