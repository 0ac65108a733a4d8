"""Every recorded reply of the sources and the sites, whole and with its fields damaged."""

import json
import random
from contextlib import suppress

import pytest

from tests.support.data import needs_data, shared
from tests.support.server import Reply, page
from tests.support.sites import event_stream, serving
from websearch_cli.errors import WsearchError
from websearch_cli.extract.build.compose import compose
from websearch_cli.models.http import Download, HttpResponse
from websearch_cli.models.service import Account, ProviderQuery
from websearch_cli.providers import PROVIDERS
from websearch_cli.providers.parsing import ShapeError
from websearch_cli.sites import find_reader

pytestmark = needs_data

SOURCE_OF = {"github": "github", "stackexchange": "stackoverflow", "hackernews": "hackernews"}
SOURCE_OF |= {"sourcegraph": "sourcegraph", "context7": "context7"}
REPO, QUESTION = "https://github.com/a/b", "https://stackoverflow.com/q/57496168"
# File: the source, the number of results, and text of the first one's title, URL or snippet.
SEARCHES = {
    "github/search_issues.trimmed.json": ("github", 5, "issue, closed as completed · 0 comments"),
    "github/search_pulls.trimmed.json": ("github", 3, "pull request, merged · 1 comment"),
    "github/search_repositories_text_match.trimmed.json": ("github-repos", 4, "638 stars · Python"),
    "github/search_empty.json": ("github-repos", 0, ""),
    "stackexchange/search.trimmed.json": ("stackoverflow", 3, "3 answers, one accepted"),
    "hackernews/search.trimmed.json": ("hackernews", 2, "121 points · 30 comments"),
    "sourcegraph/matches_event.example.json": ("sourcegraph", 1, "search_results.go#L125"),
    "context7/context.example.json": ("context7", 2, "Routing > Middleware"),
}
# File: the error's code, and how long it stops every caller.
ERRORS = {
    "github/error_401_bad_credentials.json": ("auth", None),
    "github/error_403_rate_limit.json": ("rate_limit", 60),
    "github/error_404.json": ("rejected", None),
    "stackexchange/error_400_backoff.json": ("rate_limit", 30),
    "stackexchange/error_400_no_method.json": ("rejected", None),
    "stackexchange/error_400_quota.json": ("quota", 17524),
    "hackernews/error_400_numeric_filter.json": ("rejected", None),
}
# URL, the replies in the order asked for, and text that the page holds. `+` joins lists.
PAGES = [
    (
        f"{REPO}/issues/1136",
        "github: issue issue_comments_page1+issue_comments_page2+issue_comments_page3",
        ["PyGithub/PyGithub issue #1136, open", "stale[bot] · 2019-08-10", "engn33r · 2024-03-24"],
    ),
    (f"{REPO}/issues/3372", "github: issue_2025 issue_2025_comments", ["Did a bit of debugging"]),
    (
        f"{REPO}/pull/235",
        "github: pull pull_issue_comments pull_reviews pull_review_comments pull_files",
        ["#235, merged", "Thanks @bgilbert", "(maintainer) · 2017-03-22 · approved", "py:109"],
    ),
    (f"{REPO}/pull/235/files", "github: pull pull_files", ["release.py · modified · +2 -0"]),
    (REPO, "github: repo readme", ["7541 stars · Python · LGPL-3.0", "This is a markdown readme."]),
    (f"{REPO}/blob/main/README.md", "github: readme", ["This is a markdown readme."]),
    (f"{REPO}/tree/master", "github: contents_dir readme", [".gitignore · 2036 bytes", "github/"]),
    (f"{REPO}/releases", "github: releases", ["0.9.3", "sigmavirus24 · 2014-11-29"]),
    (f"{REPO}/releases/latest", "github: release_latest", ["0.9.3-py2.py3-none-any.whl"]),
    (f"{REPO}/commit/1292bf0", "github: commit", ["Remove completion functions", "+0 -20"]),
    (f"{REPO}/compare/v0.6...v0.7", "github: compare", ["4 commits", "three authentication"]),
    ("https://gist.github.com/6296732", "github: gist", ["Gist by jacquev6", "```lua\n-- Github"]),
    (
        QUESTION,
        "stackexchange: question_with_body answer_with_body empty_deleted_post",
        ['Use "where" and "limit"', "{{ $profile->name }}", "sudo groupadd fuse", "score 3"],
    ),
    (
        "https://news.ycombinator.com/item?id=18562744",
        "hackernews: item_2018",
        ["5 comments", "https://notebooks.rmotr.com/", "nealpatil · 2018-11-29"],
    ),
    (
        "https://news.ycombinator.com/item?id=48747976",
        "hackernews: item_2026.trimmed",
        ["Who is hiring?", "equity partnership.\n\nInvestigators", "https://smarterdx.com/careers"],
    ),
]
# Replies of endpoints or filters that are not asked for, and a page that must not accept them.
OTHER_ENDPOINTS = [
    (f"{REPO}/tree/main", "github: tree"),
    (f"{REPO}/issues/1", "github: search_code_text_match.trimmed"),
    (QUESTION, "stackexchange: post_type"),
    (QUESTION, "stackexchange: question_with_body answers_default_filter"),
]
TESTED_ALONE = {
    "github/redirect_301.json",
    "stackexchange/empty_deleted_post.json",
    "context7/libs_search.example.json",
    "reddit/thread_feed.xml",
}
DAMAGE = (None, True, -1, 10**30, 1.5, "", "\x1b[31m\ud800\n", [], [None], {}, {"x": 1})


def recorded(name):
    return shared(f"recorded/sources/{name}").read_bytes()


def files_of(replies):
    folder, names = replies.split(": ")
    return [[f"{folder}/{name}.json" for name in group.split("+")] for group in names.split()]


def parsed(replies):
    groups = [[json.loads(recorded(name)) for name in group] for group in files_of(replies)]
    return [[item for part in g for item in part] if len(g) > 1 else g[0] for g in groups]


def text_of(url, replies):
    """Run a reader on these replies and no others. Return None if it asks for more."""
    steps = find_reader(url).read()
    try:
        for reply in (None, *replies):
            steps.send(reply)
    except StopIteration as finished:
        found = finished.value
        return found.body.decode() if isinstance(found, Download) else compose(*found[:2]).text
    return None


def search(name, data, status=200):
    body = event_stream(("matches", data), ("done", {})) if name == "sourcegraph" else Reply(data)
    source = PROVIDERS[name](Account("https://api.example", "key", "a test"))
    return source.interpret(HttpResponse(status, {}, body.bytes), ProviderQuery("q"), 0)


def damaged(value, chance):
    """Return a copy in which about one value in twelve, at any depth, is replaced."""
    if isinstance(value, dict):
        return dict(zip(value, damaged(list(value.values()), chance), strict=True))
    if isinstance(value, list):
        return [
            chance.choice(DAMAGE) if chance.random() < 0.08 else damaged(v, chance) for v in value
        ]
    return value


def test_every_recorded_reply_is_listed_here():
    replies = [entry[1] for entry in PAGES + OTHER_ENDPOINTS]
    listed = {name for names in replies for group in files_of(names) for name in group}
    assert listed | {*SEARCHES, *ERRORS, *TESTED_ALONE} == {
        f"{folder}/{path.name}"
        for folder in (*SOURCE_OF, "reddit")
        for path in shared(f"recorded/sources/{folder}").iterdir()
    }


@pytest.mark.parametrize("file", SEARCHES)
def test_a_recorded_search(file):
    name, count, text = SEARCHES[file]
    reply = search(name, json.loads(recorded(file)))
    assert (len(reply.results), list(reply.notices)) == (count, [])
    assert all(text in f"{r.title} {r.url} {r.snippet}" for r in reply.results[:1])
    assert not any("&#" in r.title or "&amp;" in r.title for r in reply.results)


@pytest.mark.parametrize("file", ERRORS)
def test_a_recorded_error(file):
    source = PROVIDERS[SOURCE_OF[file.split("/")[0]]](Account("https://api.example", "key"))
    response = HttpResponse(int(file.split("_")[1][:3]), {}, recorded(file))
    with pytest.raises(WsearchError) as caught:
        source.interpret(response, ProviderQuery("q"), 0)
    assert (caught.value.code, source.pause(response)) == ERRORS[file]
    assert "192.0.2.1" not in caught.value.message


@pytest.mark.parametrize(("url", "replies", "texts"), PAGES)
def test_a_recorded_page(url, replies, texts):
    text = text_of(url, parsed(replies))
    assert [piece for piece in texts if piece not in text] == []
    assert "\r" not in text


@pytest.mark.parametrize(("url", "replies"), OTHER_ENDPOINTS)
def test_another_endpoints_reply_is_not_taken_for_a_page(url, replies):
    with pytest.raises(ShapeError):
        text_of(url, parsed(replies))


def test_a_list_of_libraries_is_not_taken_for_no_results():
    with pytest.raises(WsearchError, match="makes no sense"):
        search("context7", recorded("context7/libs_search.example.json"))


def test_a_deleted_post():
    with pytest.raises(WsearchError, match="deleted"):
        text_of(QUESTION, parsed("stackexchange: empty_deleted_post empty_deleted_post"))


def test_a_renamed_repository(wsearch, env):
    moved = recorded("github/redirect_301.json")
    location = json.loads(moved)["url"]
    with serving(env) as sites:
        sites.github["/repos/a/b"] = Reply(moved, 301, {"Location": location})
        sites.github[location.removeprefix("https://api.github.com")] = parsed("github: repo")[0]
        assert "7541 stars" in wsearch("fetch", REPO).out


def test_the_feed_that_reddits_error_offers_can_be_read(wsearch, web):
    web.pages["/comments/a/.rss"] = page(recorded("reddit/thread_feed.xml"), "application/atom+xml")
    run = wsearch("fetch", "http://www.reddit.com/comments/a/.rss", "--max-tokens", 0)
    assert (run.code, run.out.count("/u/") > 33) == (0, True)


@pytest.mark.parametrize(("url", "replies"), [entry[:2] for entry in PAGES])
def test_a_damaged_page_gives_clean_text_or_a_typed_error(url, replies):
    chance, whole, texts = random.Random(url), parsed(replies), []
    for _ in range(40):
        with suppress(ShapeError, WsearchError):
            texts.append(text_of(url, [damaged(reply, chance) for reply in whole]) or "")
    assert any(texts)
    assert not set("".join(texts)) & set("\x1b\ud800")


@pytest.mark.parametrize("file", [file for file in SEARCHES if SEARCHES[file][1]])
def test_a_damaged_search_gives_clean_results_or_a_typed_error(file):
    chance, whole, found = random.Random(file), json.loads(recorded(file)), []
    for _ in range(200):
        with suppress(WsearchError):
            found += search(SEARCHES[file][0], damaged(whole, chance)).results
    assert found
    texts = (text for r in found for text in (r.title, r.url, r.snippet, *r.extra_snippets))
    assert all(text.isprintable() for text in texts)
