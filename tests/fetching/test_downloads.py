"""Page downloads: pacing by host, retries, redirects, encodings and the address guard."""

import gzip
import socket
import sys
from types import SimpleNamespace

import httpcore
import pytest

from tests.support.server import Reply, Server, certified, page
from tests.support.world import stored_bytes
from websearch_cli.net import proxy, tls


@pytest.fixture
def fetch(wsearch, web):
    return lambda *paths: wsearch(
        "fetch", "--allow-private", "--json", *(web.url + p for p in paths)
    )


def content(run):
    return run.json["pages"][0]["content"]


def test_one_host_gets_a_few_requests_at_a_time(wsearch):
    with Server(lambda seen: page("<p>Text", delay=0.3)) as server:
        run = wsearch("fetch", "--allow-private", *(f"{server.url}/{n}" for n in range(30)))
    times = sorted(seen.at for seen in server.seen)
    assert (run.code, len(times)) == (0, 30)
    assert all(later - earlier >= 0.29 for earlier, later in zip(times, times[6:], strict=False))


def test_several_fragments_of_a_page_are_one_download(fetch, web):
    web.pages["/a"] = page("".join(f"<h2 id={name}>{name}</h2><p>Text." for name in "xyz"))
    pages = fetch("/a#x", "/a#y", "/a#z").json["pages"]
    assert ([found["content"][:4] for found in pages], len(web.seen)) == (
        ["## x", "## y", "## z"],
        1,
    )


def test_every_member_of_a_gzip_body_is_read(fetch, web):
    body = gzip.compress(b"first half\n") + gzip.compress(b"second half\n")
    web.pages["/x"] = page(body, "text/plain", {"Content-Encoding": "gzip"})
    assert content(fetch("/x")) == "first half\nsecond half\n"


@pytest.mark.parametrize(
    "moved",
    [
        page("Redirecting...", headers={"Refresh": "0; url=/ok"}),
        page('<meta http-equiv="refresh" content="0; url=/ok">Redirecting...'),
    ],
    ids=["header", "meta"],
)
def test_a_refresh_is_followed_like_any_redirect(fetch, web, moved):
    web.pages = {"/old": moved, "/ok": page("<p>Arrived")}
    (found,) = fetch("/old").json["pages"]
    assert (found["content"], found["final_url"]) == ("Arrived", f"{web.url}/ok")


def test_a_refresh_cannot_lead_past_the_guard(wsearch, web):
    web.pages["/old"] = page("Moved", headers={"Refresh": f"0; url={web.url}/private"})
    assert wsearch("fetch", "--json", "http://a.example/old").json["code"] == "blocked"
    assert [seen.path for seen in web.seen] == ["/old"]


def test_a_cookie_lives_for_one_chain_on_its_own_host(wsearch, web):
    def answer(seen):
        if seen.headers.get("cookie") == "a=b; c=d":
            return Reply(status=302, headers={"Location": f"{web.url}/ok"})
        cookies = "a=b; Path=/\r\nSet-Cookie: c=d; Expires=Thu, 01 Jan 2099 00:00:00 GMT"
        return Reply(status=302, headers={"Location": seen.path, "Set-Cookie": cookies})

    web.pages["/ok"] = page("<p>Arrived")
    with Server(answer) as server:
        runs = [wsearch("fetch", "--allow-private", "--json", server.url + p) for p in ("/1", "/2")]
    assert list(map(content, runs)) == ["Arrived"] * 2
    assert ["cookie" in seen.headers for seen in server.seen + web.seen] == [0, 1, 0, 1, 0, 0]


@pytest.mark.parametrize("status", [429, 503])
def test_a_page_that_asks_for_a_short_wait_is_tried_once_more(wsearch, status):
    def answer(seen):
        busy = seen.path == "/never" or len(server.seen) == 1
        return page("Busy", status=status, headers={"Retry-After": 1}) if busy else page("<p>Text")

    with Server(answer) as server:
        assert (
            content(wsearch("fetch", "--allow-private", "--json", f"{server.url}/soon")) == "Text"
        )
        assert server.seen[1].at - server.seen[0].at >= 1
        assert wsearch("fetch", "--allow-private", f"{server.url}/never").code in (4, 5)
    assert len(server.seen) == 4


def test_the_guard_does_not_depend_on_trace_events(wsearch, web, env, monkeypatch):
    real = socket.getaddrinfo
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda _, *rest, **named: real("127.0.0.1", *rest, **named)
    )
    monkeypatch.setattr(httpcore._trace.Trace, "trace", lambda *_: None)
    env(ALL_PROXY=None)
    run = wsearch("fetch", "--json", web.url.replace("127.0.0.1", "docs.example.test"))
    assert (run.json["code"], web.seen) == ("blocked", [])


def test_a_login_in_a_url_is_sent_but_shown_nowhere(wsearch, web, home):
    web.pages["/h"] = page("<p>See <a href=/other>this</a>.")
    url = web.url.replace("//", "//alice:hunter2secret@") + "/h#nope"
    run = wsearch("fetch", "--allow-private", "--no-sanitize", "-v", url, f"{url}2")
    assert (run.code, "authorization" in web.seen[0].headers, "no section" in run.err) == (0, 1, 1)
    assert "hunter2" not in run.out + run.err + stored_bytes(home).decode("latin-1")


def test_by_itself_is_advised_only_among_several(wsearch, web):
    web.pages = dict.fromkeys(["/a", "/b"], page("", fault="stall"))

    def hint(*paths):
        urls = [web.url + path for path in paths]
        return wsearch("fetch", "--allow-private", "--json", "--timeout", 0.3, *urls).json["hint"]

    assert ("by itself" in hint("/a"), "by itself" in hint("/a", "/b")) == (False, True)


def test_the_systems_proxy_exceptions_are_honoured(env, monkeypatch):
    env(ALL_PROXY=None)
    monkeypatch.setattr("urllib.request.getproxies", lambda: {"https": "http://proxy.example:8080"})
    monkeypatch.setattr("urllib.request.proxy_bypass", lambda host: host == "search.corp.example")
    monkeypatch.setattr(proxy, "sys", SimpleNamespace(platform="darwin"))
    chosen = [proxy.proxy_for("https", host, 443) for host in ("search.corp.example", "a.example")]
    assert chosen == [None, "http://proxy.example:8080"]


@pytest.mark.skipif(sys.platform != "linux", reason="it stands in for Linux's store")
@pytest.mark.parametrize("platform", ["linux", "other"], ids=["openssl", "truststore"])
def test_a_ca_in_the_systems_store_is_trusted(wsearch, web, env, tmp_path, monkeypatch, platform):
    context, authority = certified(tmp_path)
    monkeypatch.setattr(tls, "sys", SimpleNamespace(platform=platform))
    # OpenSSL finds the system's store through this variable, which wsearch is kept from seeing.
    monkeypatch.setattr(tls, "_BUNDLE_VARIABLES", ())
    with Server(web, context) as secure:
        env(WSEARCH_KEENABLE_BASE_URL=f"{secure.url}/keenable")
        codes = []
        for store in (None, authority):
            monkeypatch.setattr(tls, "_contexts", {})
            env(SSL_CERT_FILE=store)
            codes.append(wsearch("q", "-p", "keenable").code)
    assert codes == [5, 0]


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (b"Text", {"Content-Encoding": "aws-chunked"}),
        (gzip.compress(b"Text") + b"\n", {"Content-Encoding": "gzip"}),
        (b"Text", {"Refresh": "5; url=myapp://open"}),
        (b"Text" * 500, {"Refresh": "9; url=/other"}),
    ],
    ids=range(4),
)
def test_a_harmless_oddity_does_not_cost_the_page(fetch, web, body, headers):
    web.pages["/x"] = page(body, "text/plain", headers)
    assert content(fetch("/x")).startswith("Text")


def test_a_public_name_for_a_private_address_is_not_given_to_a_provider(
    wsearch, web, env, monkeypatch
):
    real = socket.getaddrinfo
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda _, *rest, **named: real("127.0.0.1", *rest, **named)
    )
    env(ALL_PROXY=None, WSEARCH_FETCH_FALLBACK="keenable")
    web.pages["/x"] = page("No", status=403)
    run = wsearch(
        "fetch", "--allow-private", web.url.replace("127.0.0.1", "wiki.example.test") + "/x"
    )
    assert ([seen.path for seen in web.seen], "not given to keenable" in run.err) == (["/x"], True)
