"""`fetch --via`: pages read by a provider's extraction service."""

import pytest

from tests.support.server import Reply, page
from tests.support.services import key_of, page_url
from websearch_cli.providers import PROVIDERS

URL = "https://example.org/tides"
# What the stand-ins bill for a page, with a key where one is optional.
COSTS = {"scavio": 0.005, "tavily": 0.016, "exa": 0.001, "keenable": 0.002}
every_reader = pytest.mark.parametrize("name", COSTS)


@pytest.fixture
def via(wsearch, enable, env):
    def run(name, *arguments):
        enable(name)
        env(KEENABLE_API_KEY=key_of("keenable"))
        return wsearch("fetch", "--json", "--via", name, *arguments)

    return run


def spent(wsearch):
    return wsearch("usage", "--json").json["today_usd"]


def keenable_entry(status, code, **rest):
    return Reply({"results": [{"url": URL, "error": {"status": status, "code": code, **rest}}]})


def test_the_tests_cover_every_reader():
    assert list(COSTS) == [name for name, p in PROVIDERS.items() if "reader" in p.roles]


@every_reader
def test_a_page_is_read_paid_for_once_and_then_cached(via, wsearch, web, name):
    first, second = via(name, URL).json, via(name, f"{URL}#spring-tides").json
    read = first["pages"][0]
    assert (read["title"], read["final_url"], read["via"]) == ("Tides", URL, name)
    assert read["content"].strip() == f"# Tides\n\n{web.article[1]}"
    assert second["pages"][0]["content"].startswith("## Spring tides")
    assert [page_url(seen) for seen in web.seen] == [URL]
    assert (first["cost_usd"], second["cost_usd"], spent(wsearch)) == (COSTS[name], 0, COSTS[name])


@pytest.mark.parametrize("name", ["keenable", "tavily"])
def test_two_readers_need_no_key(wsearch, name):
    found = wsearch("fetch", "--json", "--via", name, URL).json
    assert (found["pages"][0]["title"], found["cost_usd"]) == ("Tides", 0)


@pytest.mark.parametrize("name", ["exa", "scavio"])
def test_the_others_say_which_key_they_need(wsearch, web, name):
    run = wsearch("fetch", "--via", name, URL)
    assert (run.code, f"{name.upper()}_API_KEY" in run.err, web.seen) == (3, True, [])


@every_reader
def test_the_budget_stops_a_page_before_it_is_asked_for(via, web, env, name):
    env(WSEARCH_BUDGET_DAILY=COSTS[name] * 0.9)
    assert (via(name, URL).json["code"], web.seen) == ("budget", [])


@every_reader
@pytest.mark.parametrize(
    "url",
    [
        "{own}/page",
        "https://wiki.internal/page",
        "https://intranet/page",
        "https://bob:hunter2pw@example.org/",
        "https://:hunter2pw@example.org/",
        "https://example.org/?password=Zx81kqPw93Lm",
    ],
)
def test_a_provider_never_learns_a_private_address_or_a_secret(via, web, name, url):
    run = via(name, "--allow-private", "--no-sanitize", url.format(own=web.url))
    assert (run.json["code"], web.seen) == ("blocked", [])
    assert not any(secret in run.out + run.err for secret in ("hunter2pw", "Zx81kqPw93Lm"))


@pytest.mark.parametrize(
    ("name", "reply", "reason"),
    [
        ("keenable", keenable_entry(404, "page_not_found"), "page_not_found"),
        ("keenable", keenable_entry(429, "target_rate_limited", retryable=True), "target_rate"),
        ("keenable", keenable_entry(429, "public_domain_requires_api_key"), "only with a key"),
        ("keenable", Reply({"code": "public_domain_requires_api_key"}, 429), "only with a key"),
        ("keenable", Reply({"type": "target_error", "message": "A bot wall"}, 403), "A bot wall"),
        ("keenable", Reply({"code": "private_url_not_allowed"}, 403), "private_url"),
        ("keenable", Reply({"code": "target_timeout", "retryable": True}, 504), "target_timeout"),
        ("tavily", Reply({"results": [], "failed_results": [{"error": "Denied"}]}), "Denied"),
        ("tavily", Reply({"detail": {"failed_results": [{"error": "Bad URL"}]}}, 400), "Bad URL"),
        (
            "exa",
            Reply(
                {
                    "results": [],
                    "statuses": [
                        {"status": "error", "error": {"tag": "CRAWL_X", "httpStatusCode": 404}}
                    ],
                }
            ),
            "CRAWL_X (HTTP 404)",
        ),
        ("exa", Reply({"tag": "PROHIBITED_CONTENT"}, 403), "PROHIBITED_CONTENT"),
        ("scavio", Reply({"error": "No such page"}, 404), "No such page"),
        ("scavio", Reply({"error": {"message": "Fetch failed"}}, 502), "Fetch failed"),
    ],
)
def test_a_failed_page_is_free_final_and_no_outage(via, wsearch, enable, web, name, reply, reason):
    web.script[name] = [reply]
    run = via(name, URL)
    assert (run.code, run.json["code"], len(web.seen), spent(wsearch)) == (1, "unreadable", 1, 0)
    assert reason in run.json["error"]
    enable("serper")
    found = wsearch("tides", "--json", "-p", f"{name},serper")
    assert (found.json["provider"], found.warnings) == (name, [])


def test_an_empty_page_is_an_error_and_costs_what_was_billed(via, wsearch, web):
    web.script["scavio"] = [Reply({"data": {"content": " \n"}, "credits_used": 1})]
    assert (via("scavio", URL).json["code"], spent(wsearch)) == ("unreadable", 0.005)


def test_one_failed_page_leaves_the_others(via, web):
    gone = Reply({"results": [], "failed_results": [{"error": "Gone"}]})
    web.script["tavily"] = lambda seen: gone if page_url(seen) == URL else None
    found = via("tavily", URL, f"{URL}/2").json
    assert [read["title"] for read in found["pages"]] == [None, "Tides"]
    assert found["cost_usd"] == COSTS["tavily"]


@pytest.mark.parametrize(
    ("name", "reply", "code"),
    [
        ("keenable", keenable_entry(402, "insufficient_credits"), "quota"),
        ("keenable", Reply({"code": "invalid_api_key"}, 401), "auth"),
        ("tavily", Reply({"results": [], "failed_results": []}), "provider"),
        ("exa", Reply("<html>Sign in</html>"), "provider"),
        ("scavio", Reply("<h1>Not Found</h1>", 404), "rejected"),
    ],
)
def test_a_failure_of_the_service_is_not_blamed_on_the_page(via, web, name, reply, code):
    web.script[name] = [reply]
    assert (via(name, URL).json["code"], len(web.seen)) == (code, 1)


def test_a_limit_inside_a_200_is_waited_out_and_not_billed(via, web):
    web.script["keenable"] = [keenable_entry(429, "fetch_rate_limited", retry_after_seconds=0.01)]
    assert (via("keenable", URL).json["cost_usd"], len(web.seen)) == (COSTS["keenable"], 2)


def test_keenable_is_asked_by_get_if_it_refuses_post(via, web):
    web.withdrawn["keenable"] = ["urls"]
    assert via("keenable", URL).json["pages"][0]["title"] == "Tides"
    assert [seen.method for seen in web.seen] == ["POST", "GET"]


def test_a_cut_or_old_copy_says_so(via, web):
    copy = {"url": f"{URL}/moved", "content": "Start...", "truncated": True, "stale": True}
    web.script["keenable"] = [Reply({"results": [copy]})]
    run = via("keenable", URL)
    assert (run.warnings, run.json["pages"][0]["final_url"]) == (["via", "via"], f"{URL}/moved")
    assert "cut the page here" in via("keenable", URL).json["pages"][0]["content"]


@pytest.mark.parametrize("title", ["Vec<T> in std", "*args and *kwargs*", "[a](b) &amp; `c`", "C#"])
def test_a_title_stays_text(via, web, title):
    web.article = (title, "# Another heading\n\nText.")
    assert via("tavily", URL).json["pages"][0]["title"] == title


@pytest.mark.parametrize("file", ["setup.py", "index.rst", "data.json", "notes.txt"])
def test_the_reply_is_markdown_whatever_the_url_ends_in(via, file):
    outline = via("tavily", "--outline", f"https://example.org/{file}").json["pages"][0]["outline"]
    assert [heading["title"] for heading in outline] == ["Tides", "Spring tides"]


def test_the_fallback_is_used_only_when_it_is_set(wsearch, web, env):
    # The stand-in is also the proxy, so it answers for this host.
    web.pages["/tides"], url = page("Forbidden", status=403), "http://example.org/tides"
    refused = wsearch("fetch", url)
    assert (refused.code, "--via keenable" in refused.err, len(web.seen)) == (1, True, 1)
    env(WSEARCH_FETCH_FALLBACK="tavily,keenable")
    web.script["tavily"] = [Reply({"results": [], "failed_results": [{"error": "Denied"}]})]
    run = wsearch("fetch", "--json", url)
    assert (run.json["pages"][0]["via"], run.warnings) == ("keenable", ["fallback"])


@pytest.mark.parametrize(
    ("text", "code"),
    [("Just a moment... Verify you are human.", "blocked"), ("Enable JavaScript.", "unreadable")],
)
def test_a_wall_that_a_provider_met_is_an_error_and_not_cached(via, wsearch, web, text, code):
    web.script["scavio"] = [Reply({"data": {"content": text}, "credits_used": 1})]
    assert (via("scavio", URL).json["code"], spent(wsearch)) == (code, 0.005)
    assert via("scavio", URL).json["pages"][0]["cached"] is False
