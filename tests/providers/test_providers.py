"""The contract that every provider keeps. A new provider joins by its name in support/services."""

import httpx
import pytest
import respx

from tests.support.server import Reply
from tests.support.services import KEYED, NAMES, hit, key_of
from websearch_cli.providers import PROVIDERS

every_provider = pytest.mark.parametrize("name", NAMES)


@pytest.fixture
def search(wsearch, enable, no_backoff):
    def run(name, *arguments):
        enable(name)
        return wsearch("search", "--json", "-p", name, *arguments)

    return run


def test_the_contract_covers_every_provider():
    assert list(NAMES) == [name for name, provider in PROVIDERS.items() if "web" in provider.roles]


def test_a_filter_that_a_provider_does_not_declare_is_warned_of(search, monkeypatch):
    monkeypatch.delattr(PROVIDERS["exa"], "filters")
    run = search("exa", "q", "--news", "--safe", "strict", "--freshness", "day", "--country", "de")
    assert run.warnings == ["filter"] * 4


@every_provider
@pytest.mark.parametrize("flags", [[], ["--news"]])
def test_results_come_in_one_shape(search, web, name, flags):
    run = search(name, "-n", "2", *flags, "fastapi async")
    assert (run.code, run.json["provider"], run.json["count"], len(web.seen)) == (0, name, 2, 1)
    assert run.json["results"][1] == {
        "rank": 2,
        "title": "Title 2",
        "url": "https://site2.example.org/page",
        "domain": "site2.example.org",
        "snippet": "Snippet 2",
        "extra_snippets": [],
        "published": None,
        "position": 2,
    }


@every_provider
@pytest.mark.parametrize(
    "flags",
    [
        "--country de",
        "--country VN",
        "--language zh_TW",
        "--language zh-Hans --country sg",
        "--language id",
        "--freshness pw",
        "--freshness 2026-01-01..2026-06-30",
        "--safe strict",
        "--news",
        "--news --country us --freshness d --safe strict",
        "--site site1.example.org",
        "--site site1.example.org,site2.example.org --exclude-site site3.example.org",
    ],
)
def test_a_filter_is_sent_or_warned_about_and_never_refused(search, web, name, flags):
    search(name, "q")
    run = search(name, "--no-cache", *flags.split(), "q")
    plain, filtered = ((seen.target, seen.body) for seen in web.seen)
    assert run.code == 0
    assert plain != filtered or "filter" in run.warnings


@every_provider
@pytest.mark.parametrize("query", ["word " * 600, "x" * 3000, "語" * 2500, "!!g <3 :fr !important"])
def test_no_query_is_refused_for_its_length_or_syntax(search, name, query):
    run = search(name, "--site", "example.org", "--", query)
    assert (run.code, run.json["count"]) == (0, 5)
    assert ("shortened" in run.warnings) == (len(query) > 2000)


@every_provider
def test_nothing_found_is_success(search, web, name):
    web.hits = []
    run = search(name, "q")
    assert (run.code, run.json["results"]) == (0, [])


@every_provider
def test_a_bad_item_is_skipped_and_counted(search, web, name):
    web.hits = [None, hit(1, url=None), hit(2, url="javascript:x()"), hit(3, title=None, snippet=7)]
    run = search(name, "q")
    assert [(r["title"], r["snippet"]) for r in run.json["results"]] == [("site3.example.org", "")]
    assert run.json["warnings"] == [
        {"code": "skipped", "message": "Skipped 3 results with no web address."}
    ]


@every_provider
@pytest.mark.parametrize(
    "body",
    [
        "<html>Sign in to the network</html>",
        '{"results": [{"url": "https://a.example',
        "",
        "[]",
        "{}",
        "[" * 100_000,
        {"error": {"message": "boom"}, "results": [], "organic": [], "query": {}},
        {"web": 1, "results": "x", "organic": {}, "organic_results": 3, "query": {}},
        {"web": {"results": [1]}, "results": [1], "organic": [1], "organic_results": [1]},
    ],
    ids=range(9),
)
def test_nonsense_is_a_failure_and_is_not_cached(search, web, name, body):
    web.script[name] = [Reply(body)]
    run = search(name, "q")
    assert (run.code, run.json["code"]) == (5, "provider")
    assert search(name, "q").json["cached"] is False


@pytest.mark.parametrize("name", KEYED)
def test_a_wrong_key_is_named_by_its_source_and_never_shown(search, web, env, name):
    env(**{f"WSEARCH_{name.upper()}_API_KEY": "wrong-key-0001\r\n"})
    run = search(name, "-v", "q")
    assert (run.code, len(web.seen)) == (3, 1)
    assert f"WSEARCH_{name.upper()}_API_KEY" in run.json["error"]
    assert "wrong-key" not in run.out + run.err


@pytest.mark.parametrize("name", KEYED)
def test_a_key_follows_no_redirect(search, web, name):
    web.script[name] = [Reply(status=307, headers={"Location": f"{web.url}/elsewhere"})]
    run = search(name, "q")
    assert (run.code, len(web.seen)) == (5, 1)
    assert "redirect" in run.json["error"]


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("brave", "https://api.search.brave.com/res/v1/web/search"),
        ("scavio", "https://api.scavio.dev/api/v2/google"),
        ("serper", "https://google.serper.dev/search"),
        ("tavily", "https://api.tavily.com/search"),
        ("exa", "https://api.exa.ai/search"),
        ("keenable", "https://api.keenable.ai/v1/search/public"),
    ],
)
def test_default_addresses(search, env, name, url):
    env(**{f"WSEARCH_{name.upper()}_BASE_URL": None})
    with respx.mock:
        empty = {"query": {}, "results": [], "organic": [], "organic_results": []}
        route = respx.route(url__startswith=url).mock(httpx.Response(200, json=empty))
        assert (search(name, "q").code, route.call_count) == (0, 1)


@pytest.mark.parametrize(
    ("name", "flags", "sent"),
    [
        ("brave", "--country VN", {"country": "ALL"}),
        ("brave", "--country SG", {"country": "ALL"}),
        ("brave", "--country UK", {"country": "GB"}),
        ("brave", "--language zh", {"search_lang": "zh-hans"}),
        ("brave", "--language zh-CN", {"search_lang": "zh-hans"}),
        ("brave", "--language zh_TW", {"search_lang": "zh-hant"}),
        ("brave", "--language JA", {"search_lang": "jp"}),
        ("brave", "--language pt", {"search_lang": "pt-br"}),
        ("brave", "--language en-US", {"search_lang": "en"}),
        ("brave", "--page 3 -n 7", {"offset": "2", "count": "7", "text_decorations": "false"}),
        ("brave", "--freshness 2026-01-01..2026-06-30", {"freshness": "2026-01-01to2026-06-30"}),
        ("scavio", "--page 3 --freshness m", {"start": 20, "time_period": "last_month"}),
        ("scavio", "--country uk --language en-GB", {"gl": "gb", "hl": "en"}),
        (
            "searxng",
            "--language DE --country at --safe off",
            {"language": "de-AT", "safesearch": "0"},
        ),
        ("serper", "--freshness year --page 2", {"tbs": "qdr:y", "page": 2}),
        (
            "tavily",
            "--country us --site a.org",
            {"country": "united states", "include_domains": ["a.org"]},
        ),
        (
            "exa",
            "--freshness 2026-01-01..2026-06-30",
            {"endPublishedDate": "2026-06-30T23:59:59.999Z"},
        ),
        ("keenable", "--site https://A.org/", {"site": "a.org"}),
    ],
)
def test_filters_are_translated(search, web, name, flags, sent):
    run = search(name, *flags.split(), "q")
    assert run.code == 0
    assert sent.items() <= web.seen[0].fields.items()
    assert ("filter" in run.warnings) == (sent.get("country") == "ALL")


def test_scavio_speaks_its_tutorial_form_when_asked(search, web, env):
    env(WSEARCH_SCAVIO_API="v1")
    web.questions = lambda query: ["Why?"]
    run = search("scavio", "--language", "de", "q")
    assert web.seen[0].fields == {"query": "q", "country_code": "us"}
    assert (run.json["count"], run.json["related_questions"], run.warnings) == (
        5,
        ["Why?"],
        ["filter"],
    )


def test_scavio_resolves_an_opaque_link_only_for_the_same_title_and_host(search, web):
    def opaque(title, host):
        link = f"https://www.google.com/goto?url={host[0]}"
        snippet = "Jul 11, 2024 — Text ...Read more"
        return {
            "title": title,
            "link": link,
            "displayed_link": f"https://{host} › x",
            "snippet": snippet,
        }

    references = [
        {"title": "Alpha guide - A", "link": "https://a.example/guide"},
        {"title": "Beta guide", "link": "https://mirror.example/beta"},
    ]
    found = [opaque("Alpha guide ...", "a.example"), opaque("Beta guide", "b.example")]
    web.script["scavio"] = [
        Reply({"organic_results": found, "ai_overview": {"references": references}})
    ]
    first, second = search("scavio", "q").json["results"]
    assert (first["url"], first["published"], first["snippet"]) == (
        "https://a.example/guide",
        "2024-07-11",
        "Text ...",
    )
    assert (second["url"], second["domain"]) == ("https://www.google.com/goto?url=b", "b.example")


def test_a_key_wins_over_the_keyless_route(wsearch, web, env):
    env(KEENABLE_API_KEY=key_of("keenable"))
    assert wsearch("q").code == 0
    env(TAVILY_API_KEY=key_of("tavily"))
    assert wsearch("q").code == 0
    assert [seen.path for seen in web.seen] == ["/keenable/v1/search", "/tavily/search"]
    assert "x-tavily-access-mode" not in web.seen[1].headers


def test_searxng_with_every_engine_down_is_not_no_results(search, web):
    web.script["searxng"] = [Reply({"results": [], "unresponsive_engines": [["bing", "CAPTCHA"]]})]
    run = search("searxng", "q")
    assert run.code == 5
    assert "bing (CAPTCHA)" in run.json["error"]


def test_searxng_without_json_says_how_to_turn_it_on(search, web):
    web.script["searxng"] = [Reply("<h1>Forbidden</h1>", 403)]
    run = search("searxng", "q")
    assert run.json["code"] == "rejected"
    assert "search.formats" in run.json["hint"]


@pytest.mark.parametrize(
    ("name", "reply", "code"),
    [
        ("brave", Reply({"error": {"code": "QUOTA_LIMITED"}}, 429), "quota"),
        ("tavily", Reply({"detail": {"error": "plan limit"}}, 432), "quota"),
        ("tavily", Reply({"detail": [{"msg": "wrong type"}]}, 422), "rejected"),
        ("scavio", Reply({"error": "a plain string"}, 402), "quota"),
        ("exa", Reply({"error": "Pay here", "tag": "X402_PAYMENT_REQUIRED"}, 402), "auth"),
        ("exa", Reply({"tag": "NO_MORE_CREDITS"}, 402), "quota"),
    ],
)
def test_lasting_refusals_are_not_retried(search, web, name, reply, code):
    web.script[name] = lambda seen: reply
    assert (search(name, "q").json["code"], len(web.seen)) == (code, 1)


def test_brave_markup_goes_and_code_stays(search, web):
    text = "<strong>a</strong> &#x27;b&#x27; Vec<T> Box&lt;b&gt; list[int]\n\t?x=1&copy=2"
    web.hits = [hit(1, snippet=text)]
    snippet = search("brave", "q").json["results"][0]["snippet"]
    assert snippet == "a 'b' Vec<T> Box<b> list[int] ?x=1&copy=2"


def positions(run):
    return [result["position"] for result in run.json["results"]]


@every_provider
def test_skipped_and_filtered_results_keep_their_positions(search, web, name):
    web.hits = [hit(1), None, hit(3), hit(4)]
    run = search(name, "--exclude-site", "site3.example.org", "q")
    assert ([result["rank"] for result in run.json["results"]], positions(run)) == ([1, 2], [1, 4])


@pytest.mark.parametrize(
    ("name", "expected"),
    [("brave", [5, 6]), ("scavio", [21, 22]), ("serper", [21, 22]), ("searxng", [None, None])],
)
def test_positions_go_on_from_earlier_pages_if_their_size_is_known(search, web, name, expected):
    web.hits = [hit(1, position=1), hit(2, position=2)]
    assert positions(search(name, "--page", "3", "-n", "2", "q")) == expected
    assert positions(search(name, "--page", "1", "-n", "2", "q")) == [1, 2]
