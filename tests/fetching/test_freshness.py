"""How long a stored page is reused, and how it is revalidated."""

import subprocess
import sys
from datetime import UTC, datetime

import pytest

from tests.support.server import Reply, Server, page
from tests.support.sites import age_cache
from websearch_cli.fetching.freshness import lifetime

NOON, LATER = "Tue, 01 Jul 2025 12:00:00 GMT", "Tue, 01 Jul 2025 12:20:00 GMT"


@pytest.fixture
def fetch(wsearch):
    def run(url, *options):
        return wsearch("fetch", "--allow-private", "--json", url, *options).json["pages"][0]

    return run


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({}, 3600),
        ({"cache-control": "public, s-maxage=9, Max-Age=600"}, 600),
        ({"cache-control": "max-age=600", "age": "100", "expires": "0"}, 500),
        ({"cache-control": "max-age=600, no-cache"}, 0),
        ({"cache-control": 'no-cache="set-cookie", max-age=600'}, 600),
        ({"cache-control": "max-age=soon"}, 0),
        ({"expires": LATER, "date": NOON}, 1200),
        ({"expires": "-1", "date": NOON}, 0),
    ],
)
def test_the_lifetime_that_headers_allow(headers, seconds):
    assert max(lifetime(headers), 0) == seconds


@pytest.mark.parametrize(
    ("control", "page_ttl", "seconds"),
    [
        ("no-store", None, 300),
        ("private", None, 3600),
        ("max-age=7200", None, 7200),
        ("max-age=31536000", None, 86400),
        ("max-age=7200", "2m", 120),
    ],
)
def test_a_copy_is_reused_for_its_lifetime(fetch, web, home, env, control, page_ttl, seconds):
    env(WSEARCH_CACHE_PAGE_TTL=page_ttl)
    web.pages["/x"] = page("Old", "text/plain", {"Cache-Control": control})
    fetch(f"{web.url}/x")
    web.pages["/x"] = page("New", "text/plain")
    age_cache(home, seconds - 30)
    stored = fetch(f"{web.url}/x")
    age = datetime.now(UTC) - datetime.fromisoformat(stored["fetched_at"])
    assert (stored["content"], stored["cached"]) == ("Old", True)
    assert seconds - 30 <= age.total_seconds() < seconds
    age_cache(home, 31)
    assert fetch(f"{web.url}/x")["content"] == "New"


@pytest.mark.parametrize(
    ("header", "condition", "value"),
    [("ETag", "if-none-match", 'W/"1"'), ("Last-Modified", "if-modified-since", NOON)],
)
def test_a_stale_copy_is_revalidated(fetch, home, header, condition, value):
    def answer(seen):
        if seen.path == "/old":
            return Reply(status=301, headers={"Location": "/new"})
        if seen.headers.get(condition) == current:
            return Reply(status=304)
        return page(
            f"<main><p>As of {current}</p></main><nav>Menu</nav>", headers={header: current}
        )

    current = value
    with Server(answer) as server:
        url = f"{server.url}/old"
        first = fetch(url)
        age_cache(home, 2 * 86400)
        confirmed = fetch(url)
        assert (confirmed["content"], confirmed["cached"]) == (first["content"], True)
        assert confirmed["fetched_at"] >= first["fetched_at"]
        assert "Menu" in fetch(url, "--full")["content"]
        assert [condition in seen.headers for seen in server.seen] == [False, False, False, True]
        age_cache(home, 3601)
        current = "changed"
        assert fetch(url)["content"] == "As of changed"
        assert "As of changed" in fetch(url, "--full")["content"]


def test_a_temporary_redirect_is_followed_again(fetch, web, home):
    for version in ("one", "two"):
        web.pages["/newest"] = Reply(status=302, headers={"Location": f"/{version}"})
        web.pages[f"/{version}"] = page(version, "text/plain", {"Cache-Control": "max-age=99999"})
        assert fetch(f"{web.url}/newest")["content"] == version
        age_cache(home, 301)


def test_a_stale_copy_is_not_shown_when_the_site_fails(fetch, web, home):
    web.pages["/x"] = page("Old", "text/plain", {"ETag": '"1"'})
    fetch(f"{web.url}/x")
    age_cache(home, 3601)
    web.pages["/x"] = Reply(status=500)
    assert fetch(f"{web.url}/x")["error"]["code"] == "provider"


def test_a_copy_does_not_come_back_once_the_page_is_known_to_be_gone(fetch, web):
    web.pages["/x"] = page("Old", "text/plain")
    fetch(f"{web.url}/x")
    web.pages["/x"] = Reply(status=410)
    assert fetch(f"{web.url}/x", "--no-cache")["error"]["code"] == "rejected"
    assert fetch(f"{web.url}/x")["error"]["code"] == "rejected"


def test_a_cache_hit_imports_no_converter_and_no_http_library(fetch, web):
    web.pages["/x"] = page("<p>Text")
    fetch(f"{web.url}/x")
    program = "import sys, websearch_cli.cli.main as m; m.main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", program, "fetch", "--allow-private", f"{web.url}/x"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert {"Text", "httpcore", "turbohtml", "webencodings"} & set(printed) == {"Text"}


def test_a_file_that_no_cache_found_is_no_longer_taken_for_absent(wsearch, web):
    web.pages["/docs/"] = page("<h1>Docs</h1><p>See <a href=a>the tides</a>.")
    web.pages["/docs/a"] = page("<h1>Tides</h1><p>Spring tides are high.")
    search = ("spring", "--within", "http://a.example/docs/", "--json")
    assert wsearch(*search).json["count"] == 1
    web.pages["/robots.txt"] = page("User-agent: *\nDisallow: /docs/a", "text/plain")
    assert [wsearch(*search, *flag).json["count"] for flag in (["--no-cache"], [])] == [0, 0]
