"""Parsers of settings, markers, tool calls and queries, fed anything.

Each property has inputs that must succeed. `--hypothesis-profile long` runs them hard.
"""

import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import websearch_cli as api
from websearch_cli import validate
from websearch_cli.models.service import Account, ProviderQuery
from websearch_cli.providers import PROVIDERS
from websearch_cli.searching.shorten import fit_query
from websearch_cli.settings.table import SETTINGS
from websearch_cli.tools.definitions import TOOLS

ODD = ["", " ", "1e999", "nan", "٣", "²", "\ud800", "\x1b[0m", "http://[", "https://a.example:x"]
ODD += ["9" * 5000, "2026-13-45", "&#xD800;&#0;"]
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
# For each kind of setting: what a user may type, and what it means.
VALID = [
    ("providers", "Exa, brave", ("exa", "brave")),
    ("num_results", " 7 ", 7),
    ("country", "UK", "gb"),
    ("language", "pt_br", "pt-BR"),
    ("safe", "Strict", "strict"),
    ("exclude_sites", "https://A.example/x; b.example", ("a.example/x", "b.example")),
    ("sanitize", True, "all"),
    ("timeout", "2m", 120),
    ("cache.ttl", "1.5h", 5400),
    ("cache.max_mb", "0.5", 0.5),
    ("state_dir", "/a/../b", "/b"),
    ("budget.daily", "$0.50", 0.5),
    ("fetch.allow_private", "YES", True),
    ("brave.api_key", "'abc'\r\n", "abc"),
    ("searxng.base_url", "http://localhost:8888/", "http://localhost:8888"),
]


@pytest.mark.parametrize(("name", "typed", "meant"), VALID)
def test_a_setting_is_read_as_users_type_it(name, typed, meant):
    assert SETTINGS[name].parse(typed) == meant


def joined(*pieces, most=14):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=most).map("".join)


@given(
    st.sampled_from([s.parse for s in SETTINGS.values()] + [validate.freshness]),
    ANYTHING | joined("http://", "a.b", ":", "@", "[", "1", "..", "h"),
)
def test_a_value_is_refused_or_can_be_saved_and_read_again(parse, raw):
    try:
        value = parse(raw)
    except validate.Invalid:
        return
    json.dumps(str(value), ensure_ascii=False).encode()
    assert parse is validate.freshness or parse(value) == value


@given(
    joined("CALL:search(", "CALL:fetch(", "query=", "'", '"', "“", ")", "(", "\\", "\n", ", n=1")
)
def test_markers_are_distinct_and_not_blank(text):
    found = api.find_search_calls(f"{text}\nCALL:search(query='the last one')")
    assert found[-1] == "the last one"
    assert len(set(found)) == len(found) <= text.count("CALL") + 1
    assert all(query == query.strip() != "" for query in found)


@given(
    st.sampled_from(list(TOOLS)),
    st.dictionaries(
        st.sampled_from(["query", "num_results", "freshness", "site", "news", "country", "depth"]),
        ANYTHING,
        max_size=3,
    ),
)
@example("web_search", {"query": "must succeed", "num_results": 2})
def test_a_tool_call_never_meets_a_bug(enable, name, arguments):
    enable("serper")
    reply = json.loads(api.handle_tool_call(name, arguments).encode())
    assert reply.get("code") in (None, "usage")
    if arguments.get("query") == "must succeed":
        assert [result["title"] for result in reply["results"]] == ["Title 1", "Title 2"]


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
    def sent(query):
        return fit_query(
            PROVIDERS["brave"](Account("")), ProviderQuery(query, sites=("b.org",))
        ).sent

    assert sent("word " * 60 + "site:a.org") == "word " * 48 + "site:a.org site:b.org"
    assert (len(sent(text)) <= 400, len(sent(text).split()) <= 50) == (True, True)
    assert sent(text).count("site:a.org") == text.count("site:a.org")
