"""Retries, deadlines, size limits, TLS and proxies, on real sockets."""

import gzip
import time
from email.utils import formatdate

import pytest

from tests.support.proxy import tunnel
from tests.support.server import Reply, Server, certified
from tests.support.services import success
from websearch_cli.net.proxy import proxy_for
from websearch_cli.net.retry import retry_after


@pytest.mark.parametrize(
    "headers",
    [{"Retry-After": 1}, {"X-RateLimit-Remaining": "0, 900", "X-RateLimit-Reset": "1, 99999"}],
)
def test_a_429_is_retried_after_the_advertised_wait(wsearch, web, enable, headers):
    enable("brave")
    web.script["brave"] = [Reply({}, 429, headers)]
    assert wsearch("q", "--json").json["cost_usd"] == 0.005
    assert web.seen[1].at - web.seen[0].at >= 1


def test_a_wait_past_the_deadline_fails_at_once_and_holds_other_calls(wsearch, web, enable):
    enable("brave")
    web.script["brave"] = [Reply({}, 429, {"Retry-After": 900})]
    assert (wsearch("q").code, wsearch("other").code, len(web.seen)) == (4, 4, 1)


def test_waits_are_read_in_every_form():
    soon = time.time() + 30
    forms = [
        "30",
        str(int(soon)),
        formatdate(soon, usegmt=True),
        time.strftime("%FT%TZ", time.gmtime(soon)),
    ]
    assert [retry_after(429, {"retry-after": f}) for f in forms] == pytest.approx([30] * 4, abs=5)
    assert [retry_after(429, {"retry-after": f}) for f in ("soon", "-1", "nan", "")] == [None] * 4
    assert retry_after(429, {"x-ratelimit-remaining": "700", "x-ratelimit-reset": "3000"}) is None


@pytest.mark.parametrize(
    "first", [Reply("", 503), Reply(fault="reset"), Reply("{...}", fault="truncate")]
)
def test_what_is_temporary_is_retried(wsearch, web, first, no_backoff):
    web.script["keenable"] = [first]
    assert wsearch("q", "--json").json["provider"] == "keenable"


@pytest.mark.parametrize("fault", ["stall", "drip", "drip-headers"])
def test_the_deadline_is_total_and_a_paid_timeout_is_spent_once(wsearch, web, enable, fault):
    enable("brave")
    web.script["brave"] = lambda seen: Reply(success(seen, []), fault=fault)
    run = wsearch("q", "--json", "--timeout", 1)
    assert (run.code, run.json["code"], len(web.seen)) == (5, "network", 1)
    assert wsearch("usage", "--json").json["today_usd"] == 0.005


@pytest.mark.parametrize("packed", [False, True])
def test_a_reply_over_10_mb_is_refused(wsearch, web, packed):
    body = b'{"results": []' + b" " * (10 * 2**20) + b"}"
    reply = (
        Reply(gzip.compress(body), headers={"Content-Encoding": "gzip"}) if packed else Reply(body)
    )
    web.script["keenable"] = [reply]
    run = wsearch("q", "-p", "keenable")
    assert run.code == 5
    assert "10 MB" in run.err


def test_no_connection_costs_nothing_and_names_codex_sandbox(
    wsearch, enable, env, closed_port, no_backoff
):
    enable("brave")
    env(WSEARCH_BRAVE_BASE_URL=closed_port)
    assert "Cannot connect" in wsearch("q").err
    env(CODEX_SANDBOX_NETWORK_DISABLED=1)
    assert "network_access = true" in wsearch("q").err
    assert wsearch("usage", "--json").json["providers"] == []


def test_a_key_is_not_sent_in_clear(wsearch, web, enable, env):
    enable("brave")
    env(WSEARCH_BRAVE_BASE_URL="http://search.example")
    assert (wsearch("q").code, web.seen) == (2, [])


def test_a_login_in_the_address_is_sent_but_never_shown(wsearch, web, env):
    env(SEARXNG_URL=web.url.replace("//", "//ann:open-sesame@") + "/searxng/")
    shown = [wsearch("q", "-v"), wsearch("config"), wsearch("config", "check")]
    assert web.seen[0].headers["authorization"] == "Basic YW5uOm9wZW4tc2VzYW1l"
    assert [(run.code, "sesame" in run.out + run.err) for run in shown] == [(0, False)] * 3


@pytest.mark.parametrize("kind", ["http", "socks"])
def test_a_proxy_is_used_without_local_dns(wsearch, web, enable, env, tmp_path, kind):
    context, authority = certified(tmp_path, "search.invalid")
    with Server(web, context) as secure, tunnel(kind, secure.server_port) as (proxy, names):
        enable("brave")
        env(WSEARCH_BRAVE_BASE_URL="https://search.invalid/brave", ALL_PROXY=proxy)
        env(REQUESTS_CA_BUNDLE=authority, NO_PROXY="[::1],fe80::/10")
        assert (wsearch("q").code, names) == (0, ["search.invalid"])


def test_a_dead_proxy_is_named_without_its_password(wsearch, env, closed_port, no_backoff):
    env(
        WSEARCH_KEENABLE_BASE_URL="https://search.invalid",
        HTTPS_PROXY=closed_port.replace("http://", "me:p4ss@"),
    )
    run = wsearch("q", "-p", "keenable")
    assert closed_port.replace("http://", "through the proxy ") in run.err
    assert "p4ss" not in run.err


@pytest.mark.parametrize(
    ("no_proxy", "host", "direct"),
    [
        ("", "localhost", True),
        ("", "::1", True),
        ("*", "a.example", True),
        ("x.org, .a.example", "b.a.example", True),
        ("*.a.example", "b.a.example", True),
        ("a.example", "nota.example", False),
        ("a.example:443", "a.example", True),
        ("a.example:8080", "a.example", False),
        ("192.0.2.0/24", "192.0.2.7", True),
        ("[2001:db8::1]", "2001:db8::1", True),
        ("fe80::/10,<local>", "a.example", False),
    ],
)
def test_no_proxy_forms(env, no_proxy, host, direct):
    env(NO_PROXY=no_proxy)
    assert (proxy_for("https", host, 443) is None) == direct
