"""What is particular to one provider: its filters, its refusals and its prices."""

import re

import pytest

from tests.support.server import Reply
from tests.support.services import hit, key_of
from websearch_cli.models.service import Account


@pytest.fixture
def search(wsearch, enable):
    def run(name, *arguments):
        enable(name)
        return wsearch("search", "--json", "-p", name, *arguments)

    return run


def domains(run):
    return [result["domain"] for result in run.json["results"]]


def messages(run):
    return " ".join(warning["message"] for warning in run.json["warnings"])


def test_an_account_shows_neither_its_key_nor_its_login():
    account = Account("https://bob:hunter2/p@w@a.org/x", "key-0123456789", "A_KEY", 0.5)
    assert repr(account) == str(account) == f"{account}" == "Account(key_source='A_KEY')"


def test_searxng_is_not_told_a_language_that_nobody_chose(search, web):
    search("searxng", "Wärmepumpe")
    search("searxng", "--language", "de", "Wärmepumpe")
    assert [seen.headers["accept-language"] for seen in web.seen] == ["*", "de"]
    assert "language" not in web.seen[0].fields


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("!go channels :fr <3 !!g", '"!go" channels ":fr" "<3" "!!g"'),
        ("vim :wq", 'vim ":wq"'),
        ('"color: red !important"', None),
        ("css !important a :hover ::before :not(.a) ?x <3d x!y", None),
        ('"how to :wq in vim" :de', '"how to wq in vim" ":de"'),
        ('"a ! !go b"', '"a ! go b"'),
        ("random uuid", "Random uuid"),
        ("sum 1 2.5", "Sum 1 2.5"),
        ("random forest", None),
        ("max heap", None),
    ],
)
def test_searxng_searches_for_every_word_and_obeys_none(search, web, typed, sent):
    assert (search("searxng", "--", typed).code, web.seen[0].query) == (0, sent or typed)


@pytest.mark.parametrize(
    ("query", "answer", "shown"),
    [
        (
            "ip route add",
            {"answer": "Your IP is: 203.0.113.9", "engine": "plugin: self_info"},
            None,
        ),
        ("sha256 file", {"answer": "sha256 digest: 3b9c", "engine": "plugin: hash_plugin"}, None),
        ("random color", {"answer": "#00FF00", "engine": "answerer: random"}, None),
        ("ip route add", "203.0.113.9", None),
        ("5 km to mi", {"answer": "3.1 mi", "engine": "plugin: unit_converter"}, "3.1 mi"),
        ("time of flight", {"answer": "A duration.", "engine": "duckduckgo"}, "A duration."),
        ("ipv6", "A protocol.", "A protocol."),
    ],
)
def test_searxng_shows_only_answers_to_the_query(search, web, query, answer, shown):
    web.script["searxng"] = [Reply({"results": [hit(1)], "answers": [answer]})]
    assert search("searxng", query).json["answer"] == shown


def test_a_searxng_correction_is_an_offer_and_not_the_query_that_ran(search, web):
    reply = {"results": [hit(1)], "corrections": ["tides"], "suggestions": ["tide table"]}
    web.script["searxng"] = [Reply(reply)]
    found = search("searxng", "tiedes").json
    assert (found["corrected_query"], found["related_searches"]) == (None, ["tides", "tide table"])


@pytest.mark.parametrize(
    ("flags", "sent"),
    [
        ("", {"disable_cards": True, "max_results": 5}),
        ("--site a.org,b.org", {"include_domains": ["a.org", "b.org"]}),
        ("--site edu", {"include_domains": [".edu"]}),
        ("--exclude-site a.org,co.uk", {"exclude_domains": ["a.org", ".co.uk"], "max_results": 5}),
    ],
)
def test_keenable_applies_site_filters_itself(search, web, flags, sent):
    run = search("keenable", *flags.split(), "tides")
    assert (run.code, len(web.seen), "filter" in run.warnings) == (0, 1, False)
    assert sent.items() <= web.seen[0].fields.items()


def test_keenable_finds_a_site_even_if_it_ignores_the_field(search, web):
    web.hits = [hit(number) for number in range(1, 51)]
    web.script["keenable"] = lambda seen: Reply({"results": web.hits[: seen.fields["max_results"]]})
    assert domains(search("keenable", "--site", "site40.example.org", "q")) == [
        "site40.example.org"
    ]


def keenable_error(code, status, **rest):
    return Reply({"code": code, "message": "Pay to go on", "fix": "Run `login`", **rest}, status)


@pytest.mark.parametrize(
    ("reply", "code", "hint"),
    [
        (keenable_error("public_domain_requires_api_key", 429), "rejected", "KEENABLE_API_KEY"),
        (
            keenable_error("public_rate_limit_hourly", 429, retry_after_seconds=1800),
            "rate_limit",
            "Try again in 30 minutes, or get a free key",
        ),
        (keenable_error("billing_account_not_found", 500, retryable=False), "provider", "another"),
        (keenable_error("target_blocked", 403, type="target_error"), "rejected", "query"),
    ],
)
def test_keenable_refusals_go_by_their_code(search, web, reply, code, hint):
    web.script["keenable"] = lambda seen: reply
    run = search("keenable", "q")
    assert (run.json["code"], len(web.seen)) == (code, 1)
    assert hint in run.json["hint"]
    assert "login" not in run.out


def test_keenable_is_asked_again_after_its_own_422(search, web):
    web.script["keenable"] = [keenable_error("search_failed_upstream", 422, retryable=True)]
    assert (search("keenable", "q").json["count"], len(web.seen)) == (5, 2)


@pytest.mark.parametrize(
    ("usage", "cost"),
    [
        ({"total": {"amount": "0"}}, 0),
        ({"total": {"amount": "0.003"}}, 0.003),
        ({"credits": 1, "paid": False}, 0),
        ({"credits": 2, "paid": True}, 0.008),
        ({"total": {"amount": "1e9"}}, 0.004),
        (None, 0.004),
    ],
)
def test_a_keyed_keenable_search_costs_what_the_reply_says(search, web, env, usage, cost):
    env(KEENABLE_API_KEY=key_of("keenable"))
    web.script["keenable"] = [Reply({"results": [], "usage": usage})]
    assert search("keenable", "q").json["cost_usd"] == cost


@pytest.mark.parametrize(
    ("arguments", "sent"),
    [
        ("tides", {"include_published_date": True, "filter_by_published_date": None}),
        ("tides --freshness week", {"filter_by_published_date": True}),
        ("tides --freshness 2026-01-01..2026-02-01", {"filter_by_published_date": True}),
        ("tides --language fr-CA --safe strict", {"language": "fr", "safe_search": True}),
        ("tides --language zh-Hant --safe off", {"language": "zh-tw", "safe_search": None}),
        ("R", {"query": '"R"'}),
        ("site:example.org", {"query": "example.org", "include_domains": ["example.org"]}),
        ("site:a.org OR site:b.org/x", {"include_domains": ["a.org", "b.org/x"]}),
        ("site:edu", {"query": "edu site:edu", "include_domains": None}),
        ("tides site:example.org", {"query": "tides site:example.org", "include_domains": None}),
        ("tides --site edu,a.org", {"query": "tides site:edu OR site:a.org"}),
    ],
)
def test_tavily_is_sent_what_it_accepts(search, web, arguments, sent):
    run = search("tavily", *arguments.split())
    assert (run.code, len(web.seen), "filter" in run.warnings) == (0, 1, False)
    assert {field: web.seen[0].fields.get(field) for field in sent} == sent


def test_tavily_takes_a_bare_suffix_in_the_query(search, web):
    web.hits = [hit(1), hit(2, url="https://ocean.mit.edu/tides")]
    run = search("tavily", "tides", "--site", "edu")
    assert (web.seen[0].query, domains(run)) == ("tides site:edu", ["ocean.mit.edu"])
    for flags in (["x" * 399, "--site", "edu"], ["tides", "--exclude-site", "org"]):
        run = search("tavily", *flags)
        assert (domains(run), run.warnings) == (["ocean.mit.edu"], ["filter", "dropped"])


@pytest.mark.parametrize(
    ("code", "named"),
    [("hourly_cap_reached", "hourly limit"), ("monthly_cap_reached", "monthly"), ("new", "limit")],
)
def test_any_keyless_tavily_cap_points_to_a_key(wsearch, web, code, named):
    error = {"code": code, "message": "Pay via x402", "retry_after_seconds": 900}
    web.script["tavily"] = lambda seen: Reply({"error": error}, 429)
    run = wsearch("tides", "--json", "-p", "tavily")
    assert (run.json["code"], len(web.seen), "x402" in run.out) == ("quota", 1, False)
    assert named in run.json["error"]
    assert "in 15 minutes, or get a free key" in run.json["hint"]


def test_a_query_that_exa_blocks_leaves_exa_in_use(wsearch, enable, web):
    enable("exa", "serper")
    web.script["exa"] = [Reply({"error": "Blocked", "tag": "PROHIBITED_CONTENT"}, 403)]
    blocked = wsearch("bad", "--json", "-p", "exa").json
    assert (blocked["code"], "content policy" in blocked["hint"]) == ("rejected", True)
    assert wsearch("good", "--json", "-p", "exa,serper").json["provider"] == "exa"


@pytest.mark.parametrize(
    ("withdrawn", "warned"), [(["site"], False), (["site", "include_domains"], True)]
)
def test_keenable_works_without_its_site_fields(search, web, withdrawn, warned):
    web.withdrawn["keenable"] = withdrawn
    run = search("keenable", "--site", "site7.example.org", "q")
    assert (domains(run), "filter" in run.warnings) == (["site7.example.org"], warned)
    assert web.seen[1].fields["include_domains"] == ["site7.example.org"]
    assert len(web.seen) == len(withdrawn) + 1


def test_an_exclusion_that_keenable_refuses_is_applied_here(search, web):
    web.hits = [hit(1, url="https://203.0.113.9/"), hit(2)]
    run = search("keenable", "--exclude-site", "203.0.113.9", "q")
    assert (domains(run), run.warnings) == (["site2.example.org"], ["filter", "dropped"])


def test_a_tavily_plan_without_safe_search_gives_a_warning(search, web):
    reason = "Safe search is only available on enterprise plans."
    web.script["tavily"] = [Reply({"detail": {"error": reason}}, 403)]
    run = search("tavily", "--safe", "strict", "tides")
    assert ["safe_search" in seen.fields for seen in web.seen] == [True, False]
    assert (run.json["count"], "cannot apply --safe" in messages(run)) == (5, True)


def test_a_refused_field_that_was_not_sent_is_no_reason_to_ask_again(search, web):
    web.script["tavily"] = lambda seen: Reply({"detail": {"error": "Unknown language."}}, 400)
    assert (search("tavily", "tides").json["code"], len(web.seen)) == ("rejected", 1)


@pytest.fixture
def free_serper(web):
    refusal = Reply({"message": "Query pattern not allowed for free accounts."}, 400)
    web.script["serper"] = lambda seen: refusal if re.search('site:|"| OR ', seen.query) else None


def test_a_free_serper_account_gets_site_filters_applied_here(search, web, free_serper):
    run = search("serper", "--site", "site3.example.org", "--exclude-site", "a.org", "tides")
    assert [seen.query for seen in web.seen][1:] == ["tides site3.example.org"]
    assert (domains(run), run.warnings) == (["site3.example.org"], ["filter", "dropped"])
    assert run.json["cost_usd"] == 0.001


def test_a_free_serper_account_gets_typed_operators_as_words(search, web, free_serper):
    typed = '"spring tide" (site:a.org OR site:b.org) -moon -"neap tide" std::chrono'
    run = search("serper", "--", typed)
    assert [seen.query for seen in web.seen] == [typed, "spring tide a.org b.org std::chrono"]
    assert "results may not obey them" in messages(run)


def test_exa_results_above_ten_are_reserved_in_the_budget(search, web, env):
    plans = [search("exa", "--dry-run", "-n", count, "q").json for count in (10, 20)]
    assert [plan["cost_usd"] for plan in plans] == [0.007, 0.017]
    env(WSEARCH_BUDGET_DAILY="0.01")
    assert (search("exa", "-n", 20, "q").json["code"], web.seen) == ("budget", [])


@pytest.mark.parametrize(("name", "language"), [("scavio", "zh-TW"), ("serper", "pt-BR")])
def test_a_language_that_loses_its_region_is_warned_of(search, name, language):
    run = search(name, "--language", language, "q")
    assert messages(run) == f"{name} takes only {language[:2]} of --language {language}."


def test_tavily_is_asked_for_one_day_as_two_and_the_second_is_dropped(search, web):
    web.hits = [hit(1, published_date="2026-04-01"), hit(2, published_date="2026-03-31")]
    run = search("tavily", "--freshness", "2026-03-31..2026-03-31", "q")
    assert (web.seen[0].fields["end_date"], domains(run)) == ("2026-04-01", ["site2.example.org"])


def test_keenables_deprecations_are_logged_and_not_warned_of(search, web):
    warning = {"code": "deprecated", "path": "site", "message": "Use include_domains."}
    web.script["keenable"] = [Reply({"results": [], "warnings": [warning]})]
    run = search("keenable", "-v", "q")
    assert ("keenable says: Use include_domains." in run.err, run.warnings) == (True, [])


def test_with_both_keyless_limits_spent_every_search_points_to_a_free_key(wsearch, web):
    hourly = keenable_error("public_rate_limit_hourly", 429, retry_after_seconds=1800)
    daily = Reply({"error": {"code": "daily_cap_reached"}}, 429)
    web.script = {"keenable": lambda seen: hourly, "tavily": lambda seen: daily}
    hints = [wsearch(query, "--json").json["hint"] for query in ("first", "while paused")]
    assert ["get a free key at keenable.ai" in hint for hint in hints] == [True, True]


@pytest.mark.parametrize(
    ("name", "body", "said"),
    [
        ("serper", "<html><h1>Blocked by policy</h1></html>", "(HTTP 403)."),
        ("exa", "Host not in allowlist", "(HTTP 403: Host not in allowlist)."),
    ],
)
def test_a_firewalls_refusal_is_not_blamed_on_the_key(search, web, name, body, said):
    web.script[name] = [Reply(body, 403)]
    error = search(name, "q").json
    assert (error["code"], error["error"].endswith(said)) == ("rejected", True)
    assert "this network may reach" in error["hint"]
