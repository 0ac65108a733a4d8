"""A site, date or safe-search filter is applied, or the search says that it could not be."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.support.server import Reply
from tests.support.services import NAMES, hit
from websearch_cli.searching.filters import covers
from websearch_cli.settings.parsers import sites

REPOSITORIES = ["psf/requests/issues/1", "psf/requests-html", "PSF/Requests", "x/y"]
SPRING = "2026-03-01..2026-05-31"


def urls(run):
    return [result["url"] for result in run.json["results"]]


def asked(web):
    return [seen.path.split("/")[1] for seen in web.seen]


@pytest.mark.parametrize(
    ("typed", "place", "covered"),
    [
        ("a.org", "docs.a.org/x", True),
        ("a.org", "nota.org/", False),
        ("a.org", "a.org.evil.example/", False),
        ("www.a.org", "docs.a.org/", False),
        ("https://a.org/3/library/?q=1#top", "a.org/3/library/os.html", True),
        ("a.org/3/*", "a.org/3.9/", False),
        ("a.org/*/issues", "a.org/psf/requests/issues/1", True),
        ("a.org/*/issues", "a.org/psf/requests/pulls", False),
        ("a.org/3/*.html", "a.org/3/os.html", True),
        ("a.org/app/[id]", "a.org/app/%5Bid%5D/page", True),
        ("a.org/guide", "a.org/guide.html", True),
        ("a.org/vercel/next", "a.org/vercel/next.js", False),
        ("a.org/wiki/München", "a.org/wiki/M%C3%BCnchen", True),
    ],
)
def test_a_site_covers_its_subdomains_and_whole_path_segments(typed, place, covered):
    assert covers(sites(typed), place) == covered


@pytest.mark.parametrize("name", NAMES)
def test_a_path_counts_at_every_provider(wsearch, web, enable, name):
    def found(*flags):
        run = wsearch("q", "-p", name, "--json", *flags)
        return [url.removeprefix("https://github.com/") for url in urls(run)]

    enable(name)
    web.hits = [hit(1, url=f"https://github.com/{path}") for path in REPOSITORIES]
    assert found("--site", "github.com/psf/requests") == REPOSITORIES[::2]
    assert found("--exclude-site", "github.com/x") == REPOSITORIES[:3]
    wanted, unwanted = web.seen
    assert "requests" in str(wanted.fields)
    assert "github.com" not in unwanted.fields.get("exclude_domains", ())


def test_the_settings_exclusions_apply_unless_the_site_is_asked_for(wsearch, web, env):
    env(WSEARCH_EXCLUDE_SITES="a.org/old")
    web.hits = [hit(1, url=f"https://{place}") for place in ("a.org/old/1", "a.org/new", "b.org/")]
    run = wsearch("q", "--site", "a.org", "--json")
    assert (urls(run), "dropped 2 results" in run.out) == (["https://a.org/new"], True)
    assert urls(wsearch("q", "--site", "a.org/old/1", "--json")) == ["https://a.org/old/1"]


def test_a_link_that_hides_its_path_is_judged_by_its_host(wsearch, web, enable):
    enable("scavio")
    web.hits = [hit(1, url="https://www.google.com/goto?url=x", displayed_link="a.org › docs")]
    assert wsearch("q", "--site", "a.org/docs", "--json").json["count"] == 1


@pytest.mark.parametrize(
    ("enabled", "flags", "answered"),
    [
        ("serper tavily", f"--freshness {SPRING}", "tavily"),
        ("serper tavily", f"--freshness {SPRING} --merge", "tavily"),
        ("serper tavily", "--freshness week", "serper"),
        ("scavio exa", "--freshness week --news", "exa"),
        ("serper exa", "--safe moderate", "exa"),
        ("serper exa", "--safe off", "serper"),
        ("serper exa", "--safe strict -p serper", "serper"),
        ("", "--safe strict", "tavily"),
    ],
)
def test_a_provider_that_lacks_a_filter_is_passed_over(
    wsearch, web, enable, enabled, flags, answered
):
    enable(*enabled.split())
    assert (wsearch("q", *flags.split()).code, asked(web)) == (0, [answered])


def test_results_dated_outside_the_period_are_dropped(wsearch, web, enable):
    enable("serper")
    recent = str(datetime.now(UTC).date() - timedelta(2))
    days = ["Jul 11, 2019", "2026-05-31", "2026-06-01", "", recent]
    web.hits = [hit(number, date=day) for number, day in enumerate(days)]

    def found(freshness):
        run = wsearch("q", "--freshness", freshness, "--json")
        return [result["published"] for result in run.json["results"]], run.warnings

    assert found(SPRING) == (["2026-05-31", None], ["filter", "dropped"])
    assert found("week") == ([None, recent], ["dropped"])


def test_a_refused_site_filter_that_leaves_nothing_is_not_no_results(wsearch, web, enable):
    enable("serper")
    web.script["serper"] = [Reply({"message": "Query pattern not allowed for free accounts"}, 400)]
    run = wsearch("q", "--site", "a.org")
    assert (run.code, run.out) == (1, "")
    assert "serper gave 8 results, but none within the site filter" in run.err


@pytest.mark.parametrize("flags", [[], ["--merge"]])
def test_results_that_are_all_too_old_are_not_no_results(wsearch, web, enable, flags):
    enable("serper")
    web.hits = [hit(1, date="2019-07-11")]
    error = wsearch("q", "--freshness", SPRING, "--json", *flags).json
    assert (error["code"], "date filter" in error["error"]) == ("rejected", True)


def test_the_next_provider_answers_when_the_filters_leave_nothing(wsearch, web, enable):
    enable("searxng", "exa")
    web.script["searxng"] = [Reply({"results": [hit(1)]})]
    run = wsearch("q", "--site", "a.org", "--json")
    assert (run.json["provider"], run.json["count"], run.warnings) == ("exa", 5, ["fallback"])
