"""Telling a page from what a site sends in its place, and following it to where it really is."""

import pytest

from tests.support.server import Reply, page
from tests.support.services import hit
from websearch_cli.errors import WsearchError
from websearch_cli.fetching.download import refresh_target
from websearch_cli.fetching.interpret import interpret
from websearch_cli.models.http import Download
from websearch_cli.urls import absolute_url

SITE = "https://example.org"
PROSE = "<p>" + "All good widgets are assembled from parts, which are checked first. " * 3 + "</p>"
FORM = "<form><label>Name <input name=user></label><input type=password><button>Go</button></form>"
CONSENT = "<p>We use cookies to personalise ads.</p><button>Accept all</button>"
MENU = "<ul>" + "".join(f"<li><a href=/{n}>Popular page {n}</a>" for n in range(30)) + "</ul>"
DENIED = "You don't have permission to access /a on this server.<p>Reference #18.2f3b.1700.9c"
SHELL = "<div id=root></div><script src=a.js></script>"


def read(body, asked="/docs/pool", final=None, content_type="text/html", link="", full=False):
    asked = absolute_url(SITE, asked)
    reply = Download(
        absolute_url(SITE, final) if final else asked, content_type, body.encode(), link
    )
    return interpret(asked, reply, "http", full, lambda: None, str)


@pytest.mark.parametrize(
    ("kind", "body", "asked", "final"),
    [
        ("sign-in", f"<h1>Acme</h1>{FORM}", "/docs/auth", "/gate"),
        ("sign-in", f"<h1>Acme Docs</h1>{FORM}", "/docs/auth", None),
        ("sign-in", f"<title>Log in · Acme</title>{PROSE}{FORM}", "/docs/login", "/login?next=x"),
        ("sign-in", "<h1>Welcome</h1><input type=email><button>Next</button>", "/", "/u/sign_in"),
        ("sign-in", f"<title>Okta</title>{SHELL}", "/wiki/x", "https://id.test/oauth2/authorize"),
        ("sign-in", "<h1>Members</h1><p>You must be logged in to view this.</p>", "/a", None),
        ("sign-in", f"<h1>Welcome back</h1>{FORM}{PROSE * 4}", "/docs/api", "/portal/entry"),
        ("sign-in", f"<h1>Log in</h1>{FORM}{PROSE * 20}", "/a", "/login?next=/a"),
        ("sign-in", f"<h1>Log in</h1>{FORM}<pre>CORP</pre>", "/a", "/login?next=/a"),
        ("sign-in", "<p>Working<form><input type=hidden name=SAMLRequest></form>", "/a", None),
        ("pass first", f"<h1>Hur gammal är du?</h1>{PROSE}", "/vin", "/port?returnUrl=%2Fvin"),
        ("not found", "<title>Acme: Page not found</title><pre>/docs/x</pre>", "/docs/x", None),
        ("front page", f"<h1>Docs</h1>{PROSE}", "/2/library/pool.html", "/3/"),
        ("front page", f"<h1>Docs</h1>{PROSE}", "/guide/pool", "/docs/"),
        ("front page", f"<h1>Acme</h1>{PROSE}", "https://docs.example.org/pool", f"{SITE}/"),
        ("robot", f"<h1>Client Challenge</h1>{PROSE}<script src=/_fs-ch-1>", "/p/captcha", None),
        ("robot", "<p>The requested URL was rejected. Your support ID is 1.", "/a", None),
        ("not found", f"<title>Page not found | Acme</title><p>Try these.</p>{MENU}", "/a", None),
        ("not found", "<h1>Oops! That page can’t be found.</h1><p>Search?</p>", "/a", None),
        ("not found", "<h1>Acme</h1><p>Sorry, the page you asked for doesn't exist.", "/a", None),
        ("not found", "<title>Error 404: Seite nicht gefunden</title><p>Zurück.", "/a", None),
        ("not found", f"<h1>404</h1>{PROSE * 4}", "/a", "/404.html"),
        ("front page", f"<h1>Acme</h1>{PROSE * 30}", "/docs/v1/x", "/"),
        ("front page", f"<h1>Docs</h1>{PROSE}", "/docs/v1/pool.html", "/docs/v2/index.html"),
        ("front page", f"<h1>Acme</h1>{PROSE}", "/a/b", "https://new.test/en-us/?utm_source=old"),
        ("robot", "<title>Client Challenge</title><script src=/_fs-ch-1/s.js></script>", "/", None),
        ("robot", "<p>Verify you are human by completing the action below.", "/a", None),
        ("robot", f"{PROSE}<script>window._cf_chl_opt={{}}</script>", "/blog/captcha", None),
        ("consent", f"<h1>Before you continue</h1>{CONSENT}", "/a", None),
        ("consent", "<h1>Acme</h1><p>We use cookies.</p><a href=/y>I agree</a>", "/a", "/consent"),
        ("consent", "<p>By going on you consent to our use of your data.", "/a", "/gate?to=%2Fa"),
        ("waiting room", "<h1>Acme</h1><p>You are now in line. Thanks for waiting.", "/a", None),
        ("not found", "<h1>Diese Seite existiert nicht</h1>", "/a", None),
        ("not found", "<h1>Whoops, that page is gone.</h1>", "/a", None),
        (
            "not found",
            f"<h1>File not found</h1><p>The file you want doesn't exist.{PROSE}",
            "/a",
            None,
        ),
        ("refusal", f"<title>Access Denied</title><h1>Access Denied</h1>{DENIED}", "/a", None),
        (
            "maintenance",
            "<title>Site Maintenance</title><h1>We will be back soon!</h1>",
            "/a",
            None,
        ),
        ("maintenance", f"<h1>We’ll be back soon!</h1>{PROSE}", "/a", None),
        ("JavaScript", SHELL, "/a", None),
        (
            "JavaScript",
            "<noscript>Please enable JavaScript.</noscript><script></script>",
            "/",
            None,
        ),
        ("JavaScript", "<p>Loading…</p><script></script>", "/a", None),
        ("JavaScript", f"<nav><a href=/>Home</a></nav>{SHELL}", "/a", None),
        ("JavaScript", "<h1>API</h1><redoc spec-url=a.json></redoc><script></script>", "/a", None),
        ("no text", "<div></div>", "/a", None),
    ],
)
@pytest.mark.parametrize("full", [False, True])
def test_a_stand_in_is_an_error_that_names_its_kind(kind, body, asked, final, full):
    with pytest.raises(WsearchError, match=kind):
        read(body, asked, final, full=full)


def test_markdown_may_be_a_stand_in_but_a_file_may_not():
    with pytest.raises(WsearchError, match="not found"):
        read("# Page Not Found\n\nSee the index.", content_type="text/markdown")
    assert read("# Page Not Found\n\nSee the index.", "/a.md", content_type="text/plain").document


@pytest.mark.parametrize(
    ("body", "asked", "final"),
    [
        (f"<h1>Sign in</h1><p>All good.</p>{FORM}", "/login", None),
        (f"<h1>Sign in</h1><p>All good.</p>{FORM}", "/account/login", "/sso/signin"),
        (f"<h1>Sign in</h1>{PROSE}", "/docs/access", None),
        (f"<h1>Sign in</h1>{PROSE}<pre>acme login</pre>", "/docs/auth", "/docs/sign-in"),
        (f"<header>{FORM}</header><h1>Status</h1><p>All good.</p>", "/status", None),
        ("<h1>Login</h1><p>All good: run <code>acme login</code>.</p>", "/cli/auth", None),
        (f"<h1>Single sign-on</h1>{PROSE}", "/docs/sso", "/docs/admin/sso"),
        (f"<input><h1>Sign in with X</h1><p>Let users sign in to your account.{PROSE}", "/x", None),
        (f"<h1>Sign in with X</h1><p>They choose Continue with SSO.{PROSE}", "/x", None),
        (f"<h1>File not found</h1>{PROSE}", "/errors/E1002", None),
        (f"<h1>Access denied</h1>{PROSE}", "/errors/E1003", None),
        (
            f"<h1>Maintenance</h1><p>We will be down for maintenance on Sunday.{PROSE}",
            "/news/7",
            None,
        ),
        ("<h1>Database maintenance</h1><p>All good.", "/manual/7", None),
        (f"<h1>Security check</h1>{PROSE}", "/docs/security", None),
        ("<h1>File not found</h1><p>All good once <code>HOME</code> is set.", "/kb/E1002", None),
        (f"<h1>Acme</h1>{PROSE}", "/old/name", "/1"),
        (f"<h1>Acme</h1>{PROSE}", "/go/docs", "/docs/"),
        (f"<h1>Acme</h1>{PROSE}", "/old", "/new?redirected_from=/old"),
        (f"<h1>Cakes</h1>{PROSE * 8}{FORM}<p>Forgot your password?", "/x7Yq", "/cakes"),
        (f"<h1>Forum</h1>{PROSE}{FORM}", "/forum", "/forum/index.php"),
        ("<h1>404 Not Found</h1><p>All good servers send it.</p>", "/http/status/404", None),
        (f"<h1>Page not found</h1>{PROSE * 8}", "/kb/1234", None),
        ("<h1>Errors</h1><p>All good. It fails if the page does not exist.</p>", "/errors", None),
        (f"<h1>Acme</h1>{PROSE}", "/en/index.html", "/"),
        (f"<h1>Acme</h1>{PROSE}", "/docs/introduction", "/docs/"),
        (f"<h1>Acme</h1>{PROSE}", "/questions/123/slug", "/questions/123"),
        (f"<h1>Acme</h1>{PROSE}", "/pricing", "/#pricing"),
        (f"<h1>Acme</h1>{PROSE}", "/wiki/Pool", "/index.php?title=Pool"),
        (f"<h1>Acme</h1>{PROSE}", "https://short.test/x7Yq", f"{SITE}/"),
        (f"<h1>Acme</h1>{PROSE}", "/projects/widget", "https://widget.test/"),
        (f"<h1>Package</h1>{PROSE}<script src=/_fs-ch-1/s.js></script>", "/a", None),
        (f"<h1>Status</h1><p>All good.</p><div>{CONSENT}</div>", "/a", None),
        (f"<h1>Status</h1><p>All good.</p><div>{CONSENT}</div>", "/a", "/status"),
        ("<h1>Cookies</h1><p>We use cookies. All good.</p>", "/a", None),
        (f"<article><h1>Cookies</h1><p>All good cookies expire.</article>{CONSENT}", "/a", None),
        ("<p>All good. JavaScript is a language.</p><script></script>", "/a", None),
        ("<p>All good.</p><iframe src=https://www.youtube.com/embed/x></iframe>", "/a", None),
        (f"{PROSE}{SHELL}", "/a", None),
        (
            "<p>All good.</p><object data=/logo.svg></object><embed src=/a type=video/mp4>",
            "/a",
            None,
        ),
        (f"<h1>Demo</h1>{PROSE}<iframe src=/demo></iframe>", "/a", None),
        ("<p>All good.</p><noscript><iframe src=/ns.html></iframe></noscript>", "/a", None),
    ],
)
def test_a_page_about_such_things_or_asked_for_by_its_own_url_is_read(body, asked, final):
    assert "All good" in read(body, asked, final).document.text


def test_a_stand_in_is_not_stored_and_is_no_results_content(wsearch, web):
    web.pages["/docs/auth"] = Reply(status=302, headers={"Location": "/login"})
    web.pages["/login"] = page(f"<h1>Sign in</h1>{FORM}")
    web.hits = [hit(1, url=f"{web.url}/docs/auth")]
    (result,) = wsearch("auth", "--content", "--allow-private", "--json").json["results"]
    assert (result["content"], "sign-in form" in result["content_error"]["error"]) == (None, True)
    wsearch("fetch", "--allow-private", "--map", f"{web.url}/docs/auth")  # It keeps the links.
    web.pages["/docs/auth"] = page(PROSE)
    assert "All good" in wsearch("fetch", "--allow-private", f"{web.url}/docs/auth").out


@pytest.mark.parametrize(
    "outer",
    [
        '<h1>API</h1><iframe src="/inner"></iframe>',
        "<h1>API</h1><iframe data-src=/inner src=about:blank></iframe>",
        "<h1>Datasheet</h1><embed src=/inner type=application/pdf>",
        "<h1>Spec</h1><object data=/inner>Your browser cannot show this.</object>",
        "<frameset><frame name=body src=/inner><frame name=menu src=/menu></frameset>",
    ],
)
def test_a_page_that_is_only_a_frame_gives_the_frames_page_or_its_address(wsearch, web, outer):
    web.pages |= {"/outer": page(outer), "/inner": page("", status=500)}
    command = ("fetch", "--allow-private", "--json", f"{web.url}/outer")
    assert f"a frame, {web.url}/inner" in wsearch(*command).json["error"]
    web.pages["/inner"] = page(PROSE)
    run = wsearch(*command)
    assert ("All good" in run.json["pages"][0]["content"], run.warnings) == (True, ["frame"])


def test_a_frame_leads_neither_past_the_guard_nor_round_in_circles(wsearch, web):
    web.pages["/private"] = page(f"<iframe src={web.url}/inner></iframe>")
    web.pages["/loop"] = page("<iframe src=/loop></iframe>")
    assert wsearch("fetch", "--json", "http://a.example/private").json["code"] == "blocked"
    assert wsearch("fetch", "--json", "http://a.example/loop").json["code"] == "unreadable"
    assert [seen.path for seen in web.seen] == ["/private", "/loop"]


@pytest.mark.parametrize(
    "shell",
    [
        page(f"<link rel=alternate type=text/markdown href=/a.md>{SHELL}"),
        page(SHELL, headers={"Link": "</b>; rel=up, </a.md>; rel=alternate; type=text/markdown"}),
    ],
    ids=["element", "header"],
)  # fmt: skip
def test_a_shell_is_read_through_its_markdown_version(wsearch, web, shell):
    web.pages |= {"/a": shell, "/a.md": page("# Pool\n\nAll good.", "text/markdown")}
    assert "All good" in wsearch("fetch", "http://a.example/a").out
    web.pages["/a.md"] = shell
    assert "without JavaScript" in wsearch("fetch", "http://a.example/a", "--no-cache").err


@pytest.mark.parametrize(
    ("url", "following", "warns"),
    [
        ("/thread/7", "?page=2", True),
        ("/thread/pool.7/page-2", "page-3", True),
        ("/news/", "/news/page/2/", True),
        ("/list.html", "/list_2.html", True),
        ("/thread/7/2", "/thread/7/3", True),
        ("/library/asyncio.html", "socket.html", False),
        ("/releases/3.2.html", "3.1.14.html", False),
        ("/releases/3.1.html", "3.2.html", False),
        ("/peps/pep-0008/", "/peps/pep-0010/", False),
    ],
)
def test_a_next_page_is_warned_of_but_a_next_chapter_is_not(url, following, warns):
    address = absolute_url(SITE + url, following)
    in_markup = read(f'<link rel="next" href="{following}">{PROSE}', url)
    in_header = read("[1]", url, content_type="application/json", link=f"<{address}>; rel=next")
    for reading in (in_markup, in_header):
        told = [(notice.code, notice.message.split()[-1]) for notice in reading.notices]
        assert told == ([("next_page", address)] if warns else [])


@pytest.mark.parametrize(
    "feed",
    [
        '<feed xmlns="{}"><title>News</title><link {}/></feed>',
        '<rss xmlns:a="{}"><channel><title>News</title><a:link {}/></channel></rss>',
    ],
)
def test_a_feeds_next_page_is_warned_of(feed):
    body = feed.format("http://www.w3.org/2005/Atom", 'href="/older?a=1&amp;b=2" rel="next"')
    (notice,) = read(body, "/feed", content_type="application/xml").notices
    assert (notice.code, notice.message.split()[-1]) == ("next_page", f"{SITE}/older?a=1&b=2")


@pytest.mark.parametrize(
    ("content", "body", "target"),
    [
        ("0; url=/v2/guide", "Redirecting...", f"{SITE}/v2/guide"),
        ("5;URL='next'", "This page has moved.", f"{SITE}/docs/next"),
        ("5; url=/next", PROSE * 6, None),
        ("900; url=/logout", "Your account", None),
        ("0", "Reloading", None),
        ("0; url=page#top", "Same", None),
        ("0; url=javascript:x()", "Script", None),
        ("0; url=file:///notes.txt", "File", None),
    ],
    ids=range(8),
)
def test_a_refresh_is_a_redirect_only_if_it_leaves_at_once(content, body, target):
    url, meta = f"{SITE}/docs/page", f'<meta HTTP-EQUIV=Refresh content="{content}">'
    assert refresh_target(Download(url, "text/html", (meta + body).encode())) == target
    assert refresh_target(Download(url, "text/html", body.encode()), content) == target
    assert not refresh_target(Download(url, "text/plain", meta.encode()))
    assert not refresh_target(Download(url, "text/html", f"<noscript>{meta}</noscript>".encode()))
