"""Suggestions for a wrong URL."""

import pytest

from tests.scripts.benchmarks import site_suggestions
from tests.support.data import needs_data
from tests.support.indexes import SITE, inventory, redirect, serving, sitemap, sitemap_index
from tests.support.server import Reply, page
from websearch_cli.fetching.sitemap import suggestions
from websearch_cli.fetching.sitemap.paths import closest_paths

PATHS = [
    "/",
    "/guide/",
    "/guide/install.html",
    "/guide/configuration.html",
    "/guide/rate-limits.html",
    "/api/TaskGroup.html",
    "/api/TaskList.html",
    "/api/v1/users",
    "/api/v2/users",
    "/blog/2019/hello",
]


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("/install", "/guide/install.html"),
        ("/docs/v3/guide/installation/", "/guide/install.html"),
        ("/guide/config.md", "/guide/configuration.html"),
        ("/guide/confgiuration.html", "/guide/configuration.html"),
        ("/guide/limit_rate", "/guide/rate-limits.html"),
        ("/api/task-group/index.html", "/api/TaskGroup.html"),
        ("/api/Taskgroup.html", "/api/TaskGroup.html"),
        ("/v2/user", "/api/v2/users"),
    ],
)
def test_the_path_that_was_meant_comes_first(wrong, right):
    assert closest_paths(wrong, PATHS)[0] == right


def test_a_folder_is_its_index_page():
    assert closest_paths("/libary/", ["/library/intro.html", "/library/index.html"]) == [
        "/library/index.html"
    ]


@pytest.mark.parametrize("wrong", ["/", "/zebra", "/guide/zebra.html", "/api/v2/my-holiday-photos"])
def test_a_path_like_no_other_gets_nothing(wrong):
    assert closest_paths(wrong, PATHS) == []


@needs_data
def test_real_wrong_urls_mostly_lead_to_their_page():
    right, cases = site_suggestions.score(slice(1, None, 2))
    assert right / cases >= 0.72


@pytest.fixture
def site(env):
    with serving(env, {}) as server:
        yield server


@pytest.fixture
def suggested(wsearch):
    def run(path):
        result = wsearch("fetch", SITE + path, "--json")
        error = result.json["pages"][0]["error"]
        assert (result.code, error["code"]) == (1, "rejected")
        return [(s["url"].removeprefix(SITE), s["title"]) for s in error.get("suggestions", ())]

    return run


RETRIES = inventory("retries std:doc -1 topics/retries.html Retrying")


@pytest.mark.parametrize(
    "files",
    [
        {"/en/v2/objects.inv": RETRIES},
        {"/en/": redirect("/en/v2/"), "/en/v2/": page("<a href=topics/retries.html>Retrying</a>")},
        {"/llms.txt": "- [Retrying](/en/v2/topics/retries.html)\n- [X](http://example.com/retry)"},
    ],
    ids=["inventory", "links", "llms.txt"],
)
def test_suggestions_come_from_the_sites_indexes_or_folders(site, suggested, files):
    site.files |= files
    assert suggested("/en/v2/retry.html") == [("/en/v2/topics/retries.html", "Retrying")]


def test_the_look_keeps_to_its_requests_and_to_robots_txt(site, suggested, monkeypatch):
    monkeypatch.setattr(suggestions, "MAX_SECONDS", 30)
    site.files["/robots.txt"] = f"User-agent: *\nDisallow: /*.inv\nSitemap: {SITE}/all.xml"
    site.files["/all.xml"] = sitemap_index(*(f"{SITE}/{n}.xml" for n in range(40)))
    site.files |= {f"/{n}.xml": sitemap(f"{SITE}/part{n}/retries") for n in range(40)}
    assert len(suggested("/a/b/c/d/retry")) == 5
    assert len(site.seen) == 1 + suggestions.MAX_REQUESTS


def test_a_stalled_index_leaves_what_the_others_gave(site, suggested, monkeypatch):
    monkeypatch.setattr(suggestions, "MAX_SECONDS", 1.5)
    site.files |= {"/llms.txt": Reply(fault="stall"), "/sitemap.xml": sitemap(f"{SITE}/retries")}
    assert suggested("/retry") == [("/retries", "")]


@pytest.mark.parametrize("wrong", ["/retries", "/retries/", "/retries.md"])
def test_a_page_that_differs_only_in_its_ending_comes_first(site, suggested, wrong):
    site.files["/sitemap.xml"] = sitemap(f"{SITE}/retry-policy.html", f"{SITE}/retries.html")
    assert suggested(wrong)[0] == ("/retries.html", "")
