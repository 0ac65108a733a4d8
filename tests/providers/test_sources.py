"""Sources at the level of request and reply: what is sent, and what a reply is read as."""

import json
import time
from datetime import UTC, date, datetime, timedelta
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support import site_data as data
from tests.support.server import Reply
from tests.support.site_data import PAGE, SHA
from tests.support.sites import SOURCE_NAMES, event_stream
from websearch_cli.errors import WsearchError
from websearch_cli.models.http import HttpResponse
from websearch_cli.models.service import Account, ProviderQuery
from websearch_cli.providers import PROVIDERS
from websearch_cli.searching.shorten import fit_query

JUNE = (date(2025, 6, 1), date(2025, 6, 30))


def source(name, key=None):
    return PROVIDERS[name](Account("https://api.example", key, "a test"))


def sent(name, text="pool hang", **options):
    url = source(name).request(ProviderQuery(text, **options)).url
    return {field: " & ".join(values) for field, values in parse_qs(urlsplit(url).query).items()}


def response(body, status=200, headers=None):
    return HttpResponse(status, headers or {}, Reply(body).bytes)


def read(name, body, status=200, headers=None, text="pool hang"):
    return source(name).interpret(response(body, status, headers), ProviderQuery(text), 0)


def failure(name, body, status=200, headers=None):
    with pytest.raises(WsearchError) as caught:
        read(name, body, status, headers)
    return caught.value


def stream(*events):
    return event_stream(*events).body


def test_sources_are_keyless_free_and_not_web_search():
    sources = [provider for provider in PROVIDERS.values() if "source" in provider.roles]
    assert [provider.name for provider in sources] == list(SOURCE_NAMES)
    assert {(p.roles, p.needs_key, p.default_price) for p in sources} == {(("source",), False, 0)}


@pytest.mark.parametrize(
    ("typed", "added"),
    [
        ("pool hang", " is:issue"),
        ("this:issue hang", " is:issue"),
        ("hang is:pr", ""),
        ("hang TYPE:issue", ""),
        ("hang (is:issue OR is:pull-request)", ""),
        ("hang is:merged", " is:pull-request"),
        ("hang review:approved", " is:pull-request"),
        ("error in base: class", " is:issue"),
    ],
)
def test_github_is_always_told_issues_or_pull_requests(typed, added):
    assert sent("github", typed)["q"] == typed + added


@pytest.mark.parametrize(
    ("name", "field", "value"),
    [
        ("github", "q", "pool hang is:issue created:2025-06-01..2025-06-30"),
        ("github-repos", "q", "pool hang pushed:2025-06-01..2025-06-30"),
        ("stackoverflow", "fromdate", "1748736000"),
        ("stackoverflow", "todate", "1751327999"),
        ("hackernews", "numericFilters", "created_at_i>=1748736000,created_at_i<=1751327999"),
    ],
)
def test_a_date_range_includes_both_days(name, field, value):
    assert sent(name, dates=JUNE)[field] == value


def test_a_period_has_no_end():
    week_ago = datetime.now(UTC).date() - timedelta(7)
    assert sent("github", period="week")["q"].endswith(f" created:>={week_ago}")
    assert "todate" not in sent("stackoverflow", period="week")


@pytest.mark.parametrize("name", SOURCE_NAMES)
@pytest.mark.parametrize("freshness", [{"period": "week"}, {"dates": JUNE}])
def test_freshness_is_either_sent_or_warned_of(name, freshness):
    warnings = source(name).filter_notices(ProviderQuery("q", **freshness))
    assert (sent(name, **freshness) != sent(name)) == (not warnings)


def test_site_chooses_among_stack_exchange_sites():
    assert sent("stackoverflow")["site"] == "stackoverflow"
    assert sent("stackoverflow", sites=("www.askubuntu.com",))["site"] == "askubuntu.com"
    assert sent("stackoverflow", sites=("example.org",))["site"] == "stackoverflow"


@pytest.mark.parametrize(
    ("typed", "fields"),
    [
        ("routing library:next.js version:15", ("routing", "next.js", "15")),
        ("library:a library:b stream", ("stream", "a & b", None)),
        ("library:httpx", ("httpx", "httpx", None)),
        ("compose version:3", ("compose version:3", None, None)),
    ],
)
def test_context7_takes_library_and_version_from_the_query(typed, fields):
    assert tuple(map(sent("context7", typed).get, ("query", "library", "version"))) == fields


def test_sourcegraph_keeps_the_users_own_count():
    assert sent("sourcegraph", "retry count:7")["q"] == "retry count:7"
    assert sent("sourcegraph", "account:7")["q"] == "account:7 count:100"


@pytest.mark.parametrize(
    ("changes", "state"),
    [
        ({}, "issue, closed as completed"),
        ({"state_reason": "not_planned"}, "issue, closed as not planned"),
        ({"state": "open", "state_reason": "reopened"}, "issue, open"),
        ({"pull_request": {"merged_at": data.iso(1)}}, "pull request, merged"),
        ({"pull_request": {"merged_at": None}}, "pull request, closed without merging"),
        ({"pull_request": {}, "state": "open", "draft": True}, "pull request, draft"),
    ],
)
def test_a_github_snippet_opens_with_the_state(changes, state):
    (found,) = read("github", {"items": [data.issue(comments=1, **changes)]}).results
    assert found.snippet == f"{state} · 1 comment · The pool hangs after `os.fork()`."
    assert found.published == "2025-03-01"


def test_a_match_in_a_comment_is_shown_and_a_literal_tag_survives():
    matches = [
        {"property": "title", "fragment": "Escape"},
        {"property": "body", "fragment": "The pool hangs"},
        {"property": "body", "fragment": "Call\nreset() first"},
    ]
    item = data.issue(title="Escape <b>bold</b>", text_matches=matches)
    (found,) = read("github", {"items": [item]}).results
    assert (found.title, found.extra_snippets) == ("Escape <b>bold</b>", ["Call reset() first"])


@pytest.mark.parametrize(
    ("name", "body", "url", "title", "snippet"),
    [
        (
            "github-repos",
            {"items": [data.repository(archived=True)]},
            PAGE,
            "acme/widget",
            "archived · 1200 stars · Python · MIT · last push 2025-03-01 · A pool of widgets",
        ),
        (
            "stackoverflow",
            {"items": [data.question(closed_date=1, closed_reason="Duplicate")]},
            "https://stackoverflow.com/questions/100/why",
            'Why does "Vec<T>" not grow?',
            "score 42 · 3 answers, one accepted · closed: Duplicate · [rust] · "
            "My Vec<T> stays empty.",
        ),
        (
            "hackernews",
            {"hits": [data.story_hit(7, story_text="One<p>two &amp; three")]},
            "https://news.ycombinator.com/item?id=7",
            "Widgets considered useful",
            "321 points · 3 comments · https://blog.example.org/widgets · One two & three",
        ),
        (
            "sourcegraph",
            stream(("matches", [data.code_match(1, path="a b.py")]), ("done", {})),
            f"{PAGE}/blob/{SHA}/a%20b.py#L10",
            "acme/widget a b.py",
            "1200 stars · Python · 10: retries = 3",
        ),
        (
            "sourcegraph",
            stream(("matches", [data.code_match(1, repository="git.example/a")]), ("done", {})),
            f"https://api.example/git.example/a@{SHA}/-/blob/src/pool1.py?L10",
            "git.example/a src/pool1.py",
            "1200 stars · Python · 10: retries = 3",
        ),
        (
            "context7",
            {"codeSnippets": [data.code_snippet(1)]},
            "https://docs.example.org/pool1",
            "Example 1",
            "/acme/widget · Opens a pool.",
        ),
    ],
)
def test_a_result_carries_what_helps_to_choose(name, body, url, title, snippet):
    (found,) = read(name, body).results
    assert (found.url, found.title, found.snippet, found.position) == (url, title, snippet, 1)


def test_context7_alternates_prose_and_code_and_keeps_indentation():
    prose = {"libraryId": "/acme/widget", "breadcrumb": "Guide", "content": "Read me."}
    code = [data.code_snippet(number) for number in range(1, 7)]
    found = read("context7", {"codeSnippets": code, "infoSnippets": [prose] * 2}).results
    assert [r.title for r in found[:5]] == ["Guide", "Example 1", "Guide", "Example 2", "Example 3"]
    assert found[0].url == "https://context7.com/acme/widget"
    assert found[1].extra_snippets == ["with Pool() as pool: ⏎     pool.run()"]


def test_context7_says_when_a_version_is_not_the_one_asked_for():
    body = {"codeSnippets": [data.code_snippet(1)], "version": {"status": "unverified"}}
    assert "version" in read("context7", body).notices[0].message
    assert not read("context7", body | {"version": {"status": "verified"}}).notices


def test_a_match_in_minified_code_is_shown_with_its_surroundings():
    line = {"line": f"{'a;' * 5000}needle(){';b' * 5000}", "lineNumber": 0}
    match = data.code_match(1, lineMatches=[line | {"offsetAndLengths": [[10_000, 6]]}])
    (found,) = read("sourcegraph", stream(("matches", [match]), ("done", {}))).results
    assert "needle()" in found.snippet
    assert len(found.snippet) < 300


@pytest.mark.parametrize(
    ("name", "body", "status"),
    [
        ("github-repos", {"items": [], "incomplete_results": False}, 200),
        ("stackoverflow", {"items": []}, 200),
        ("hackernews", {"hits": []}, 200),
        ("sourcegraph", stream(("progress", {"done": True}), ("done", {})), 200),
        ("context7", {"error": "no_documentation_found"}, 404),
    ],
)
def test_a_true_empty_reply_is_no_error(name, body, status):
    reply = read(name, body, status)
    assert (reply.results, list(reply.notices)) == ([], [])


@pytest.mark.parametrize(
    ("query", "searched"),
    [
        (ProviderQuery("zip", sites=("superuser.com", "askubuntu.com")), "superuser.com"),
        (ProviderQuery("zip", sites=("stackexchange.com",)), "stackoverflow.com"),
        (ProviderQuery("site:superuser.com zip"), "stackoverflow.com"),
    ],
)
def test_a_stack_exchange_site_that_was_not_searched_is_warned_of(query, searched):
    (notice,) = source("stackoverflow").interpret(response({"items": []}), query, 0).notices
    assert notice.message.startswith(f"Only {searched} was searched.")


@pytest.mark.parametrize(
    ("name", "restrictions"),
    [
        ("stackoverflow", "[r] score:10"),
        ("github", "assignee:ann milestone:v2 closed:>2026-01-01 comments:>5"),
        ("github-repos", "license:mit archived:false"),
    ],
)
def test_shortening_keeps_a_sources_restrictions(name, restrictions):
    fitted = fit_query(source(name), ProviderQuery("word " * 100 + restrictions))
    words = fitted.text.removesuffix(f" {restrictions}")
    assert (200 < len(words) <= 256, set(words.split())) == (True, {"word"})


@pytest.mark.parametrize("name", ["github", "github-repos"])
def test_githubs_qualifiers_do_not_count_toward_its_limit(name):
    text = "word " * 51 + " ".join(f"repo:acme/widget-{number}" for number in range(20))
    assert fit_query(source(name), ProviderQuery(text)) == (text, text, [])


def test_a_site_filter_with_a_path_becomes_githubs_qualifier():
    query = ProviderQuery("q", sites=("github.com/psf",), excluded_sites=("github.com/psf/black",))
    assert fit_query(source("github"), query).sent == "q user:psf -repo:psf/black"


def skipping(reason, matches=()):
    progress = ("progress", {"skipped": [{"reason": reason}]})
    return stream(("matches", list(matches)), progress, ("done", {}))


@pytest.mark.parametrize("reason", ["repository-missing", "repository-cloning", "repository-limit"])
def test_a_repository_that_sourcegraph_skipped_is_never_no_results(reason):
    assert reason in failure("sourcegraph", skipping(reason)).message
    (notice,) = read("sourcegraph", skipping(reason, [data.code_match(1)])).notices
    assert notice.code == "incomplete"


@pytest.mark.parametrize(
    ("reason", "cure"), [("excluded-archive", "archived:yes"), ("repository-fork", "fork:yes")]
)
def test_sourcegraph_says_how_to_include_what_it_left_out(reason, cure):
    (notice,) = read("sourcegraph", skipping(reason)).notices
    assert cure in notice.message


def test_context7_names_a_library_that_has_moved():
    body = {"error": "library_redirected", "redirectUrl": "/acme/gadget"}
    error = failure("context7", body, 301)
    assert (error.code, "library:/acme/gadget" in error.hint) == ("rejected", True)


def test_an_empty_reply_says_what_might_find_more():
    notices = read("github", {"items": []}, text="why does my pool hang after fork").notices
    assert [notice.code for notice in notices] == ["keywords", "filter"]
    assert "is:pr" in notices[1].message


TIMED_OUT = ("progress", {"skipped": [{"reason": "shard-timeout", "title": "9 timed out"}]})


@pytest.mark.parametrize(
    ("name", "body", "status", "code", "words"),
    [
        ("github", {"items": [], "incomplete_results": True}, 200, "provider", "timed out"),
        ("github", {"errors": [{"message": "No such repo"}]}, 422, "rejected", "No such repo"),
        ("github", {"message": "a secondary rate limit"}, 403, "rate_limit", "rate limit"),
        ("stackoverflow", {"error_id": 503, "error_message": "Down"}, 400, "provider", "Down"),
        ("stackoverflow", {"error_id": 400, "error_message": "site"}, 400, "rejected", "site"),
        ("stackoverflow", "<html>Just a moment", 403, "rejected", "403"),
        ("stackoverflow", "<html>Slow down", 429, "rate_limit", "limiting"),
        ("sourcegraph", stream(("alert", {"title": "Bad"}), ("done", {})), 200, "rejected", "Bad"),
        ("sourcegraph", stream(("error", {"message": "Oh"}), ("done", {})), 200, "provider", "Oh"),
        ("sourcegraph", stream(TIMED_OUT, ("done", {})), 200, "provider", "9 timed out"),
        ("sourcegraph", stream(("filters", [])), 200, "provider", "missing"),
        ("sourcegraph", stream(("matches", 7), ("done", {})), 200, "provider", "no sense"),
        ("context7", {"error": "library_not_finalized"}, 202, "provider", "indexing"),
        ("context7", {"error": "version_not_found"}, 404, "rejected", "version_not_found"),
        ("context7", "<html>Not found", 404, "rejected", "404"),
    ],
)
def test_a_failure_is_never_passed_off_as_no_results(name, body, status, code, words):
    error = failure(name, body, status)
    assert error.code == code
    assert words in error.message


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("github", {"items": [data.issue()], "incomplete_results": True}),
        ("sourcegraph", stream(("matches", [data.code_match(1)]), TIMED_OUT, ("done", {}))),
        ("sourcegraph", stream(("matches", [data.code_match(1)])) + 'event: matches\ndata: [{"ty'),
    ],
)
def test_results_of_an_unfinished_search_come_with_a_warning(name, body):
    reply = read(name, body)
    assert (len(reply.results), [notice.code for notice in reply.notices]) == (1, ["incomplete"])


def spent(seconds, remaining="0"):
    return {"x-ratelimit-remaining": remaining, "x-ratelimit-reset": str(1_800_000_000 + seconds)}


@pytest.mark.parametrize(
    ("name", "body", "status", "headers", "seconds"),
    [
        ("github", {}, 200, spent(40), 41),
        ("github", {}, 403, spent(2000), 2001),
        ("github", {}, 403, spent(-500), 1),
        ("github", {}, 403, spent(10**6), 3600),
        ("github", {}, 200, spent(40, remaining="1"), None),
        ("github", {}, 403, spent(2000, remaining="9") | {"retry-after": "7"}, 7),
        ("github", {"message": "a secondary rate limit"}, 403, spent(2000, remaining="9"), 60),
        ("github", {"message": "Resource not accessible"}, 403, {}, None),
        ("stackoverflow", {"items": [], "backoff": 10}, 200, {}, 10),
        ("stackoverflow", {"items": [], "backoff": "soon"}, 200, {}, None),
        ("stackoverflow", {"error_id": 502, "error_message": "Violation"}, 400, {}, 30),
        ("context7", {}, 429, {"retry-after": "90"}, 90),
    ],
)
def test_how_long_a_reply_stops_every_caller(monkeypatch, name, body, status, headers, seconds):
    monkeypatch.setattr(time, "time", lambda: 1_800_000_000)
    assert source(name).pause(HttpResponse(status, headers, json.dumps(body).encode())) == seconds
