"""Site readers and sources when a service fails, limits or redirects, and what a key can reach."""

import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support import site_data as data
from tests.support.server import Reply, Server, page
from tests.support.services import hit
from tests.support.site_data import PAGE, REPO
from tests.support.sites import ACCOUNTS, READABLE, SOURCE_NAMES, exchange_error, serving, token_of
from tests.support.world import finish, start, stored_bytes, together
from websearch_cli import Client
from websearch_cli import sites as registry

# Plain HTTP, so that the stand-in proxy can answer for the page's HTML.
ISSUE = f"http://github.com/{REPO}/issues/1"
QUESTION = "http://stackoverflow.com/q/100"
URLS = {
    "github": ISSUE,
    "stackoverflow": QUESTION,
    "hackernews": "http://news.ycombinator.com/item?id=500",
}
API = f"/repos/{REPO}"
FAULTS = {
    "empty": Reply(""),
    "cut JSON": Reply('{"items": [{"id"'),
    "a web page": page("<html>Welcome to this network"),
    "null": Reply("null"),
    "an empty object": Reply({}),
    "wrong types": Reply({"items": "none", "hits": 7, "codeSnippets": 1, "title": [], "id": "x"}),
    "deep nesting": Reply("[" * 100_000),
    "500": Reply("Oops", 500),
    "503": Reply({"message": "Down"}, 503),
    "reset": Reply({}, fault="reset"),
    "truncated": Reply({"items": [], "hits": []}, fault="truncate"),
    "stall": Reply({}, fault="stall"),
}
QUOTA_SPENT = exchange_error(
    502, "throttle_violation", "too many requests, more requests available in 17524 seconds"
)


@pytest.fixture(autouse=True)
def sites(env, web):
    for path in (f"/{REPO}/issues/1", "/q/100", "/item"):
        web.pages[path] = page("<title>As HTML</title><p>The first few posts.")
    with serving(env) as served:
        yield served


@pytest.fixture
def token(env):
    env(GITHUB_TOKEN=token_of("github"))
    return token_of("github")


def account(name):
    return name.removesuffix("-repos")


def fell_back(run):
    """Return the warnings of a fetch that read the HTML instead."""
    (found,) = run.json["pages"]
    assert (run.code, found["via"], found["title"]) == (0, "http", "As HTML")
    return " ".join(warning["message"] for warning in run.json["warnings"])


def via(run):
    return run.json["pages"][0]["via"]


@pytest.mark.parametrize("name", SOURCE_NAMES)
def test_a_source_answers_when_named_redacts_and_is_cached(wsearch, sites, web, name):
    arguments = ("-p", name, "pool hang password=hunter2secret9", "-n", 3, "--json")
    arguments += ("--freshness", "2025-01-01..2025-12-31")
    run = wsearch(*arguments)
    assert (run.code, run.json["provider"], run.json["cost_usd"]) == (0, name, 0)
    assert [result["position"] for result in run.json["results"]] == [1, 2, 3]
    assert ("filter" in run.warnings) == (name in ("sourcegraph", "context7"))
    assert wsearch(*arguments).json == run.json | {"cached": True}
    (seen,) = sites.seen
    assert "hunter2" not in seen.target
    assert not web.seen


@pytest.mark.parametrize("name", ["github", "github-repos", "stackoverflow", "hackernews"])
def test_a_sources_second_page_follows_its_first(wsearch, name):
    eight = wsearch("-p", name, "pool", "-n", 8, "--json").json["results"]
    second = wsearch("-p", name, "pool", "-n", 4, "--page", 2, "--json").json["results"]
    assert [(r["url"], r["position"]) for r in second] == [
        (r["url"], r["position"]) for r in eight[4:]
    ]


@pytest.mark.parametrize("name", SOURCE_NAMES)
def test_a_long_query_is_shortened_and_keeps_its_qualifier(wsearch, sites, name):
    query = "word " * 500 + ("library:acme" if name == "context7" else "repo:acme")
    run = wsearch("-p", name, query, "--freshness", "2025-01-01..2025-12-31", "--json")
    assert run.code == 0, run.out
    assert "shortened" in run.warnings
    # The others have no qualifiers, so there it is one more word.
    assert ("acme" in sites.seen[0].target) == (name not in ("stackoverflow", "hackernews"))


def faults_for(names):
    """Each service parses its own replies, but all of them share the transport."""
    transport = ("503", "reset", "truncated", "stall", "deep nesting", "cut JSON")
    return [(n, f) for n in names for f in FAULTS if n == "github" or f not in transport]


@pytest.mark.parametrize(("name", "fault"), faults_for(SOURCE_NAMES))
def test_a_sources_fault_is_an_error_and_is_not_cached(wsearch, sites, no_backoff, name, fault):
    sites.script[account(name)] = lambda seen: FAULTS[fault]
    run = wsearch("-p", name, "pool", "--json", "--timeout", 0.3 if fault == "stall" else 30)
    assert (run.code, name in run.json["error"]) == (5, True)
    sites.script.clear()
    assert wsearch("-p", name, "pool", "--json").json["count"] == 5


@pytest.mark.parametrize(("name", "fault"), faults_for(URLS))
def test_a_reader_that_fails_gives_way_to_the_html(wsearch, sites, no_backoff, name, fault):
    sites.script[name] = lambda seen: FAULTS[fault]
    run = wsearch("fetch", URLS[name], "--json", "--timeout", 4 if fault == "stall" else 30)
    assert name in fell_back(run)
    sites.script.clear()
    assert via(wsearch("fetch", URLS[name], "--json")) == name


def test_a_failure_half_way_is_not_shown_as_the_whole_thread(wsearch, sites, no_backoff):
    sites.add_comments([data.comment(number) for number in range(1, 131)])
    sites.script["github"] = lambda seen: seen.fields.get("page") == "2" and Reply("", 502)
    assert "502" in fell_back(wsearch("fetch", ISSUE, "--json"))
    sites.script.clear()
    sites.seen.clear()
    assert "number 130." in wsearch("fetch", ISSUE).out
    assert len(sites.seen) == 1


def test_full_reads_the_html_and_no_cache_asks_again(wsearch, sites):
    assert not fell_back(wsearch("fetch", ISSUE, "--full", "--json"))
    assert not sites.seen
    wsearch("fetch", ISSUE)
    sites.add_comments([data.comment(7)])
    assert "number 7." in wsearch("fetch", ISSUE, "--no-cache").out


def test_a_private_repository_without_a_token_names_the_remedy(wsearch, web):
    web.pages["/acme/secret"] = page("Not Found", status=404)
    run = wsearch("fetch", "http://github.com/acme/secret")
    assert run.code == 1
    assert "GITHUB_TOKEN" in run.out + run.err


def test_a_spent_limit_names_the_token_to_every_later_reader(wsearch, web, sites):
    sites.github_remaining["core"] = 0
    web.pages["/acme/other"] = page("Forbidden", status=403)
    hints = [wsearch("fetch", "http://github.com/acme/other", "--json").json["hint"] for _ in "12"]
    hint = "Try again in 50 minutes. A key in GH_TOKEN or GITHUB_TOKEN raises the limit."
    assert hints == [hint] * 2
    assert len(sites.seen) == 1


def test_reddit_is_said_to_be_closed_and_nothing_is_sent(wsearch, web):
    run = wsearch("fetch", "http://old.reddit.com/r/python/comments/1abc2d/title/", "--json")
    error = run.json["pages"][0]["error"]
    assert (run.code, error["code"], web.seen) == (1, "blocked", [])
    assert "closed" in error["error"]
    assert "https://www.reddit.com/comments/1abc2d/.rss" in error["hint"]


def test_a_backoff_holds_other_processes(sites):
    sites.backoff = 3
    assert finish(start("-p", "stackoverflow", "pool")).code == 0
    fetched, searched = together(("fetch", QUESTION, "--json"), ("-p", "stackoverflow", "hang"))
    assert (via(fetched), searched.code, sites.violations) == ("stackoverflow", 0, 0)


def test_a_spent_daily_quota_holds_other_processes(sites):
    sites.script["stackoverflow"] = [QUOTA_SPENT]
    first = finish(start("-p", "stackoverflow", "pool", "--json"))
    assert (first.code, first.json["code"]) == (4, "quota")
    assert "5 hours" in first.json["hint"]
    fetched, searched = together(("fetch", QUESTION, "--json"), ("-p", "stackoverflow", "hang"))
    assert "stackoverflow" in fell_back(fetched)
    assert (searched.code, len(sites.seen)) == (4, 1)


def test_githubs_spent_read_limit_holds_other_readers_but_not_searches(sites):
    sites.github_remaining["core"] = 0
    warning = fell_back(finish(start("fetch", ISSUE, "--json")))
    assert "rate limit" in warning
    assert "192.0.2.1" not in warning
    fetched, searched = together(("fetch", ISSUE, "--json"), ("-p", "github", "pool"))
    assert (via(fetched), searched.code) == ("http", 0)
    assert [seen.path for seen in sites.seen[1:]] == ["/github/search/issues"]


def test_githubs_spent_search_limit_holds_both_searches_but_not_readers(wsearch, sites):
    sites.github_remaining["search"] = 1
    assert finish(start("-p", "github", "pool")).code == 0
    assert finish(start("-p", "github-repos", "pool", "--timeout", "10")).code == 4
    assert len(sites.seen) == 1
    assert via(wsearch("fetch", ISSUE, "--json")) == "github"


def test_processes_that_read_one_issue_together_spend_its_requests_once(sites):
    sites.script["github"] = lambda seen: time.sleep(0.5)
    runs = together(*[("fetch", ISSUE, "--json")] * 4)
    assert ([via(run) for run in runs], len(sites.seen)) == (["github"] * 4, 2)


@pytest.mark.parametrize("variable", ["GITHUB_TOKEN", "GH_TOKEN"])
def test_a_token_changes_nothing_about_a_web_search(wsearch, env, web, sites, variable):
    without = wsearch("pool", "--no-cache", "--merge", "--json")
    sent = {(seen.target, seen.body, str(seen.headers)) for seen in web.seen}
    web.seen.clear()
    env(**{variable: token_of("github")})
    assert wsearch("pool", "--no-cache", "--merge", "--json") == without
    assert {(seen.target, seen.body, str(seen.headers)) for seen in web.seen} == sent
    assert (without.code, sites.seen) == (0, [])
    wsearch("-p", "github-repos", "pool")
    assert sites.seen[0].headers["authorization"] == f"Bearer {token_of('github')}"


def test_each_key_reaches_its_own_service_and_nothing_else(wsearch, env, enable, web, sites, home):
    keyed = [name for name in ACCOUNTS if name != "hackernews"]
    env(**{f"WSEARCH_{name.upper()}_API_KEY": token_of(name) for name in keyed})
    enable("brave")
    web.hits = [hit(number, url=url) for number, url in enumerate(URLS.values())]
    runs = [
        wsearch("-p", ",".join(("brave", *SOURCE_NAMES)), "--merge", "pool", "-v"),
        wsearch("fetch", *READABLE, "-v"),
        wsearch("fetch", *URLS.values(), "--full", "-v"),
    ]
    assert [run.code for run in runs] == [0, 0, 0]
    for name in keyed:
        told = [s for s in web.seen + sites.seen if token_of(name) in f"{s.target} {s.headers}"]
        assert {seen.path.split("/")[1] for seen in told} == {name}
        assert token_of(name) not in str(runs)
        assert token_of(name).encode() not in stored_bytes(home)


@pytest.mark.parametrize("command", [("fetch", ISSUE), ("-p", "github", "pool")])
def test_what_a_token_read_is_not_served_without_it(wsearch, env, sites, token, command):
    private = data.issue(title="Private plans")
    sites.github |= {f"{API}/issues/1": private, "/search/issues": [private]}
    assert "Private plans" in wsearch(*command).out
    sites.github |= {f"{API}/issues/1": None, "/search/issues": []}
    assert "Private plans" in wsearch(*command).out
    for other in (None, "another-token-0123456789"):
        env(GITHUB_TOKEN=other)
        assert "Private plans" not in wsearch(*command).out


def model_fetch(url):
    with Client() as client:
        return str(client.handle_tool_call("web_fetch", {"url": url}))


@pytest.mark.parametrize("url", [f"{PAGE}/blob/main/src/pool.py", f"{PAGE}/issues/1"])
def test_a_model_reads_nothing_private_with_the_environments_token(wsearch, env, sites, token, url):
    sites.private, sites.github[API] = (API,), data.repository(private=True)
    assert READABLE[url] in wsearch("fetch", url).out
    told = model_fetch(url)
    assert (READABLE[url] in told, "github.private" in told) == (False, True)
    env(WSEARCH_GITHUB_PRIVATE="true")
    assert READABLE[url] in model_fetch(url)


def test_a_model_has_the_tokens_limit_in_a_public_repository_but_not_beyond_it(sites, token):
    assert "Comment number 2." in model_fetch(ISSUE)
    assert all("authorization" in seen.headers for seen in sites.seen)
    sites.private = ("/repositories/77",)
    sites.github["/repositories/77/issues/1"] = data.issue(title="Private plans")
    moved = {"Location": f"{sites.url}/repositories/77/issues/1"}
    sites.github[f"{API}/issues/9"] = Reply({}, 301, moved)
    assert "Private plans" not in model_fetch(ISSUE.replace("/1", "/9"))
    assert sites.seen[-1].path.endswith("/77/issues/1")


def test_a_stand_in_from_an_api_is_named(wsearch, sites):
    sites.script["stackoverflow"] = [page("<title>Just a moment...</title>", status=403)]
    assert "robot check" in fell_back(wsearch("fetch", QUESTION, "--json"))


@pytest.mark.parametrize("start", [f"{PAGE}/blob", f"https://raw.githubusercontent.com/{REPO}"])
def test_a_link_to_a_folder_is_read_without_a_token(wsearch, env, respx_mock, start):
    env(WSEARCH_GITHUB_BASE_URL=None)
    respx_mock.get(f"https://raw.githubusercontent.com/{REPO}/main/docs").respond(404)
    api = respx_mock.get(f"https://api.github.com{API}/contents/docs?ref=main")
    api.respond(json=[{"type": "file", "name": "guide.md", "size": 9}])
    assert "guide.md" in wsearch("fetch", f"{start}/main/docs").out


def test_an_expired_token_is_reported_and_does_not_stop_a_public_page(wsearch, env):
    env(GH_TOKEN="expired-token-0123456789")
    run = wsearch("fetch", ISSUE, "--json")
    assert (via(run), run.warnings) == ("github", ["auth"])
    assert "GH_TOKEN" in run.json["warnings"][0]["message"]
    search = wsearch("-p", "github", "pool")
    assert (search.code, "GH_TOKEN" in search.err) == (3, True)


def test_a_wrong_stack_exchange_key_is_named_as_the_cause(wsearch, env):
    env(STACKEXCHANGE_KEY="wrong-key-0123456789")
    run = wsearch("-p", "stackoverflow", "pool")
    assert (run.code, "STACKEXCHANGE_KEY" in run.err) == (3, True)


def test_a_moved_repository_is_asked_for_at_the_same_api(wsearch, sites, token):
    with Server(lambda seen: Reply({})) as elsewhere:
        location = f"{elsewhere.url}/repositories/77/issues/1"
        sites.github["/repos/old/name/issues/9"] = Reply({}, 301, {"Location": location})
        sites.github["/repositories/77/issues/1"] = data.issue(comments=2)
        run = wsearch("fetch", "https://github.com/old/name/issues/9")
    assert "acme/widget issue #1" in run.out
    assert "Comment number 2." in run.out
    assert (len(sites.seen), elsewhere.seen) == (3, [])


@pytest.mark.parametrize(
    ("path", "requests"),
    [("/user", 1), ("/repos/a/../../user", 1), ("/repos/a/%2E%2e/x", 1), (f"{API}/issues/1", 3)],
)
def test_any_other_redirect_ends_the_reading(wsearch, sites, token, path, requests):
    sites.script["github"] = lambda seen: Reply({}, 302, {"Location": f"{sites.url}/github{path}"})
    assert "redirect" in fell_back(wsearch("fetch", ISSUE, "--json"))
    assert len(sites.seen) == requests


def test_a_file_uses_no_quota_unless_there_is_a_token(wsearch, env, respx_mock):
    env(WSEARCH_GITHUB_BASE_URL=None)
    respx_mock.get(f"https://raw.githubusercontent.com/{REPO}/main/a.txt").respond(text="Public")
    api = respx_mock.get(f"https://api.github.com{API}/contents/a.txt?ref=main")
    api.respond(json=data.file("a.txt", "Private"))
    assert "Public" in wsearch("fetch", f"{PAGE}/blob/main/a.txt").out
    assert not api.called
    env(GITHUB_TOKEN=token_of("github"))
    assert "Private" in wsearch("fetch", f"{PAGE}/blob/main/a.txt").out


def test_sources_merge_with_the_web_and_content_reads_whole_threads(wsearch, enable, web, sites):
    enable("brave")
    web.hits = [hit(1, url="https://stackoverflow.com/a/101"), hit(2, url=f"{PAGE}/issues/1")]
    fix = data.comment(130, "Call reset() in the child.", "maria", "OWNER")
    sites.add_comments([*map(data.comment, range(1, 130)), fix])
    run = wsearch("-p", "brave,github", "--merge", "--content", "-n", 2, "reset child", "--json")
    issue, question = run.json["results"]
    assert issue["providers"] == ["brave", "github"]
    assert re.search(r"(?s)closed as.*maria \(maintainer\).*Call reset\(\)", issue["content"])
    assert question["content_error"] is None


def test_a_search_imports_no_reader_and_a_reader_imports_no_other(web):
    web.pages["/x"] = page("<p>Text")
    program = (
        "import sys; from websearch_cli.cli.main import main; assert not main(sys.argv[1:]);"
        "print(*(m for m in sys.modules if m.startswith('websearch_cli.sites')), file=sys.stderr)"
    )

    def imported(*arguments):
        command = [sys.executable, "-c", program, *arguments]
        names = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
        return {name.rpartition(".")[2] for name in names}

    assert imported("-p", "github", "pool") == set()
    assert imported("fetch", URLS["hackernews"]) == {"sites", "base", "raw_files", "hackernews"}


def test_a_reader_is_one_file_and_one_line(wsearch, web, monkeypatch):
    Path("notes.py").write_text(
        "from ..extract.build.compose import Part\n"
        "from .base import Get, SitePage, SiteReader\n"
        "def reader(url):\n"
        "    def read():\n"
        "        note = yield Get(f'http://{url.hostname}{url.path}.json')\n"
        "        return SitePage(note['title'], [Part('text', body=note['text'])])\n"
        "    return SiteReader('notes', read)\n"
    )
    monkeypatch.setattr(registry, "__path__", [*registry.__path__, str(Path.cwd())])
    monkeypatch.setattr(registry, "SITES", (registry.Site("notes", r"notes\.example"),))
    web.pages["/7.json"] = Reply({"title": "Paths", "text": "Use a venv."})
    (found,) = wsearch("fetch", "http://notes.example/7", "--json").json["pages"]
    assert (found["via"], found["content"]) == ("notes", "# Paths\n\nUse a venv.")
