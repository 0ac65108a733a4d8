"""`--location`: each provider is sent it in its own form, or warns that it is not."""

import pytest

from tests.support.services import NAMES

AUSTIN = "Austin, Texas, United States"


@pytest.fixture
def near(wsearch, enable):
    def run(name, location, *arguments, command="search"):
        enable(name)
        return wsearch(command, "--json", "-p", name, "--location", location, *arguments, "plumber")

    return run


def location_headers(seen):
    return {name[6:]: value for name, value in seen.headers.items() if name.startswith("x-loc-")}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("flags", [[], ["--news"]])
def test_a_location_is_sent_or_warned_about(near, web, name, flags):
    run = near(name, AUSTIN, *flags)
    sent = "Austin" in f"{web.seen[0].fields} {web.seen[0].headers}"
    warned = any("cannot apply --location" in w["message"] for w in run.json["warnings"])
    takes_it = name == "serper" or (name in ("brave", "scavio") and not flags)
    assert (run.code, sent, warned) == (0, takes_it, not takes_it)


@pytest.mark.parametrize("name", ["brave", "scavio", "serper"])
def test_two_places_do_not_share_a_cache_entry(near, env, name):
    env(WSEARCH_BRAVE_CACHE_TTL="1h")
    places = ["Austin,USA", "Dallas,USA", "Austin,USA"]
    assert [near(name, place).json["cached"] for place in places] == [False, False, True]


@pytest.mark.parametrize(
    ("location", "flags", "headers"),
    [
        (AUSTIN, "", {"city": "Austin", "state-name": "Texas", "country": "US"}),
        ("San Jose, CA", "--country us", {"city": "San Jose", "state": "CA", "country": "US"}),
        ("Gießen, Germany", "", {"city": "Giessen", "country": "DE"}),
        ("Łódź", "--country pl", {"city": "Lodz", "country": "PL"}),
        ("São  Paulo,,Brazil", "", {"city": "Sao Paulo", "country": "BR"}),
        ("France", "", {"country": "FR"}),
    ],
)
def test_brave_gets_ascii_headers(near, web, location, flags, headers):
    run = near("brave", location, *flags.split())
    assert (location_headers(web.seen[0]), run.warnings) == (headers, [])
    assert web.seen[0].fields["country"] == headers["country"]


def test_brave_is_not_sent_a_place_that_no_header_can_hold(near, web):
    run = near("brave", "東京", "--country", "jp")
    assert (run.code, location_headers(web.seen[0])) == (0, {})
    assert "Latin letters" in run.json["warnings"][1]["message"]


@pytest.mark.parametrize(
    ("location", "flags", "sent", "warnings"),
    [
        ("Köln, Germany", "", ("Köln,Germany", "de"), []),
        ("Köln, Germany", "--country at", ("Köln,Germany", "at"), []),
        ("Köln", "", ("Köln", None), ["location"]),
    ],
)
def test_a_location_implies_its_country(near, web, location, flags, sent, warnings):
    run = near("serper", location, *flags.split())
    fields = web.seen[0].fields
    assert ((fields["location"], fields.get("gl")), run.warnings) == (sent, warnings)


def test_scavio_gives_a_local_ranking_or_questions_and_says_which(near, web):
    web.questions = lambda query: ["How much?"]
    ranking, asked = near("scavio", AUSTIN), near("scavio", AUSTIN, command="paa")
    assert [seen.fields.get("web_only") for seen in web.seen] == [True, None]
    assert {seen.fields["location"] for seen in web.seen} == {"Austin,Texas,United States"}
    assert "no related questions" in ranking.json["warnings"][0]["message"]
    assert (asked.json["count"], asked.warnings) == (1, ["location"])
    assert "whole country" in asked.json["warnings"][0]["message"]
