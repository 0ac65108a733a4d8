"""Page downloads: pacing by host, retries, redirects, encodings and the address guard."""

import gzip
import socket
import zlib
from http import HTTPStatus
from http.server import DEFAULT_ERROR_MESSAGE
from types import SimpleNamespace

import httpcore
import pytest

from tests.support.server import Reply, Server, page
from tests.support.world import stored_bytes
from websearch_cli.net import proxy
from websearch_cli.net.http import decode_headers


@pytest.fixture
def fetch(wsearch, web):
    return lambda *paths: wsearch(
        "fetch", "--allow-private", "--json", *(web.url + p for p in paths)
    )


def content(run):
    return run.json["pages"][0]["content"]


def test_one_host_gets_a_few_requests_at_a_time(wsearch):
    with Server(lambda seen: page("<p>Text", delay=0.3)) as server:
        run = wsearch("fetch", "--allow-private", *(f"{server.url}/{n}" for n in range(13)))
    times = sorted(seen.at for seen in server.seen)
    assert (run.code, len(times)) == (0, 13)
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


@pytest.mark.parametrize(
    ("attributes", "sent_to"),
    [("", ["www"]), ("; Domain=a.example", ["www", "docs"]), ("; Domain=b.example", [])],
)
def test_cookies_follow_a_browsers_rules_for_one_chain(wsearch, env, attributes, sent_to):
    chain = ["www.a.example/0", "www.a.example/1", "docs.a.example/2", "b.example/3"]

    def answer(seen):
        if (step := int(seen.path[1:])) == 3:
            return page("<p>Arrived")
        cookies = (
            {"Set-Cookie": f"a=b{attributes}\r\nSet-Cookie: c=d; Max-Age=0"} if not step else {}
        )
        return Reply(status=302, headers={"Location": f"http://{chain[step + 1]}", **cookies})

    with Server(answer) as server:
        env(ALL_PROXY=server.url)
        assert [wsearch("fetch", f"http://{start}").code for start in chain[:2]] == [0, 0]
    told = [(s.headers["host"], s.headers["cookie"]) for s in server.seen if "cookie" in s.headers]
    assert told == [(f"{host}.a.example", "a=b") for host in sent_to]


@pytest.mark.parametrize(
    ("locations", "url"),
    [([b"/ok", b"/ok"], "/ok"), ([b"/caf\xe9?a=b"], "/caf%E9?a=b"), (["/é".encode()], "/é")],
)
def test_a_location_is_read_as_browsers_read_it(locations, url):
    assert decode_headers((b"Location", value) for value in locations) == {"location": url}


def test_html_is_asked_for_at_doi_org_and_after_a_406(wsearch, env):
    def answer(seen):
        if not seen.headers["accept"].startswith("text/html"):
            return Reply({"metadata": 1}, 200 if seen.headers["host"].endswith("doi.org") else 406)
        return page("<p>The paper")

    with Server(answer) as server:
        env(ALL_PROXY=server.url)
        for host in ("doi.org", "dx.doi.org", "journal.example"):
            assert content(wsearch("fetch", "--json", f"http://{host}/10.1/x")) == "The paper"
    assert len(server.seen) == 4


MISSING_FILE = {"code": 404, "message": "File not found", "explain": HTTPStatus(404).description}


@pytest.mark.parametrize(
    ("reply", "said", "offers_browser"),
    [
        (page("This host is not on the allow list", "text/plain", status=403), "allow list", False),
        (page("<h1>Denied</h1><p>Not in your \x1b[2Jregion.", status=403), "your region.", False),
        (Reply({"message": "The API was retired."}, 410), '"The API was retired."', False),
        (Reply({"error": {"message": "No quota."}}, 403), 'saying: "No quota."', False),
        (page("Only *.a.org -> yes", "text/plain", status=403), '"Only *.a.org -> yes"', False),
        (page(f"<style>{'a{}' * 90_000}</style>Not allowed.", status=403), "Not allowed.", False),
        (page("Authentication required: token expired.", status=401), "token expired", False),
        (page("<h1>403 Forbidden</h1><hr>nginx/1.25", status=403), "HTTP 403.", True),
        (page("<p>" + "A long page of the site. " * 90, status=404), "HTTP 404.", False),
        (page(DEFAULT_ERROR_MESSAGE % MISSING_FILE, status=404), "HTTP 404.", False),
        (
            page("The requested URL /x was not found on this server.", status=404),
            "HTTP 404.",
            False,
        ),
        (page("<h1>Access denied</h1><p>Your plan has ended.", status=403), "has ended.", False),
    ],
    ids=range(12),
)
def test_an_error_quotes_a_short_explanation(fetch, web, reply, said, offers_browser):
    web.pages["/x"] = reply
    error = fetch("/x").json
    assert (said in error["error"], "--render" in error["hint"]) == (True, offers_browser)


@pytest.mark.parametrize(
    ("host", "body"), [("en.wikipedia.org", ""), ("a.example", "Please set a user-agent.")]
)
def test_a_site_that_wants_a_contact_gets_the_users(wsearch, env, host, body):
    def answer(seen):
        is_known = seen.headers["user-agent"].endswith("(ann@example.org)")
        return page("<p>Text") if is_known else page(body, "text/plain", status=403)

    with Server(answer) as server:
        env(ALL_PROXY=server.url)
        assert "config set contact" in wsearch("fetch", f"http://{host}/wiki/Pool").err
        env(WSEARCH_CONTACT="ann@example.org")
        assert wsearch("fetch", f"http://{host}/wiki/Pool").code == 0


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


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (b"Text", {"Content-Encoding": "aws-chunked"}),
        (gzip.compress(b"Text") + b"\n", {"Content-Encoding": "gzip"}),
        (zlib.compress(b"Text", wbits=-15), {"Content-Encoding": "deflate"}),
        (zlib.compress(b"Text"), {"Content-Encoding": "deflate"}),
        (b"Text", {"Refresh": "5; url=myapp://open"}),
        (b"Text" * 500, {"Refresh": "9; url=/other"}),
    ],
    ids=range(6),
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
