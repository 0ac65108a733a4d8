"""`fetch` and `search --content`. The guard is tried on loopback and as a pure function only."""

import gzip
import io
import socket

import pytest
import respx
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from tests.support.secrets import token
from tests.support.server import Reply, page
from tests.support.services import hit, key_of
from tests.support.world import in_terminal
from websearch_cli.fetching import content as reading
from websearch_cli.net import address

SECTIONS = "".join(
    f"<h2 id=s{n}>Section {n}</h2><p>{f'Sentence of part{n}. ' * 40}</p>" for n in range(30)
)
ARTICLE = page(f"<title>Guide</title><main><h1>Guide</h1>{SECTIONS}</main>")


def pdf(text):
    def names(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer, out = PdfWriter(), io.BytesIO()
    sheet, stream = writer.add_blank_page(200, 200), ContentStream(None, None)
    font = names(
        Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica")
    )
    sheet[NameObject("/Resources")] = names(Font=names(F1=font))
    stream.set_data(f"BT /F1 12 Tf 20 100 Td ({text}) Tj ET".encode())
    sheet.replace_contents(stream)
    writer.write(out)
    return out.getvalue()


def redirect(to):
    return Reply(status=302, headers={"Location": to, "Set-Cookie": "a=b"})


@pytest.fixture
def fetch(wsearch, web):
    web.pages["/guide"] = ARTICLE
    return lambda path, *flags: wsearch(
        "fetch", "--allow-private", "--json", web.url + path, *flags
    )


def test_a_page_is_markdown_asked_for_without_keys_and_cached(fetch, web, enable):
    enable("brave")
    web.pages["/old"] = redirect("/guide")
    (first,), (second,) = (fetch("/old").json["pages"] for _ in "12")
    assert (first["title"], first["final_url"], first["cached"]) == (
        "Guide",
        f"{web.url}/guide",
        False,
    )
    assert first["content"].startswith("# Guide\n\n## Section 0")
    assert second == first | {"cached": True}
    assert set(web.seen[0].headers) == {"host", "user-agent", "accept", "accept-encoding"}
    assert web.seen[1].headers["accept"].startswith("text/markdown")


def test_offsets_continue_a_long_page_without_loss(fetch):
    whole, parts, offset = fetch("/guide", "--max-tokens", 0).json["pages"][0]["content"], [], 0
    while offset is not None:
        (part,) = fetch("/guide", "--offset", offset, "--max-tokens", 1500).json["pages"]
        parts.append(part["content"])
        offset = part["next_offset"]
        assert part["truncated"] == (offset is not None)
    assert (len(parts) > 3, "".join(parts)) == (True, whole)
    assert fetch("/guide", "--offset", len(whole)).code == 2


def test_a_fragment_starts_at_its_section(fetch, web):
    web.pages["/a.md"] = page("# A\n\ntext\n\n## Set-up & use\n\nmore\n", "text/markdown")
    starts = {"/guide#s7": "## Section 7\n", "/a.md#set-up--use": "## Set-up", "/a.md#L3": "text"}
    for path, start in starts.items():
        assert fetch(path).json["pages"][0]["content"].startswith(start)
    assert "fragment" in fetch("/guide#gone").warnings


def test_a_query_keeps_the_passages_that_match(fetch):
    content = fetch("/guide", "--query", "part17").json["pages"][0]["content"]
    assert ("## Section 17" in content, "part3" in content) == (True, False)
    assert "no_match" in fetch("/guide", "--query", "zebra").warnings


@pytest.mark.parametrize(
    ("body", "kind", "content"),
    [
        ('{"a": "<b>"}', "application/json", '{"a": "<b>"}'),
        ("if x:\r\n\tpass\x1b[31m\n", "text/x-python", "if x:\n\tpass\n"),
        ("café".encode("latin-1"), "text/plain; charset=iso-8859-1", "café"),
        ("<meta charset=shift_jis>日本語".encode("shift_jis"), "text/html", "日本語"),
        ("<p>café", "text/html; charset=nonsense", "café"),
        ("a" * 70_000 + "é", "text/plain", "a" * 70_000 + "é"),
        (pdf("Hello from a PDF"), "application/octet-stream", "Hello from a PDF"),
    ],
    ids=range(7),
)
def test_other_types_are_read(fetch, web, body, kind, content):
    web.pages["/x"] = page(body, kind)
    assert fetch("/x", "--max-tokens", 0).json["pages"][0]["content"] == content


@pytest.mark.parametrize(
    ("reply", "code", "said"),
    [
        (page(b"\x89PNG\r\n", "image/png"), "unreadable", "image/png"),
        (page(b"PK\x03\x04\0\0", "text/plain"), "unreadable", "binary"),
        (page(b"%PDF-1.7 broken", "text/html"), "unreadable", "PDF"),
        (page(pdf(""), "application/pdf"), "unreadable", "scan"),
        (page("<p>Just a moment", headers={"cf-mitigated": "challenge"}), "blocked", "challenge"),
        (page("<script>window._cf_chl_opt={}</script>Wait", status=403), "blocked", "robot check"),
        (page("<div id=root></div><script src=a.js></script>"), "unreadable", "JavaScript"),
        (
            page("<noscript>You need to enable JavaScript.</noscript><script></script>"),
            "unreadable",
            "JavaScript",
        ),
        (page(b"\xff\xfd", "text/plain", {"Content-Encoding": "br"}), "unreadable", "as br"),
        (
            page("not gzip at all", headers={"Content-Encoding": "gzip"}),
            "unreadable",
            "not valid gzip",
        ),
        (
            page(gzip.compress(b" " * 21 * 2**20), headers={"Content-Encoding": "gzip"}),
            "unreadable",
            "20 MB",
        ),
        (page("<noscript>Enable JS</noscript><script></script>"), "unreadable", "JavaScript"),
        (page("Too slow", status=408), "provider", "408"),
        (page("Gone", status=404), "rejected", "404"),
        (redirect("/x"), "unreadable", "10 times"),
        (redirect("ftp://127.0.0.1/x"), "blocked", "http(s)"),
        (page("slow page", fault="drip-headers"), "network", "within"),
    ],
    ids=range(17),
)
def test_a_failure_names_its_cause_and_is_never_content(fetch, wsearch, web, reply, code, said):
    web.pages["/x"] = reply
    run = fetch("/x", "--timeout", 0.5 if reply.fault else 30)
    (found,) = run.json["pages"]
    assert (run.code != 0, found["content"], found["error"]["code"]) == (True, None, code)
    assert said in found["error"]["error"]
    assert wsearch("cache", "info", "--json").json["pages"] == 0


def test_one_failed_url_leaves_the_others_whole(fetch, web):
    run = fetch("/missing/a", f"{web.url}/guide", "ftp://x")
    assert (run.code, [bool(found["content"]) for found in run.json["pages"]]) == (
        0,
        [False, True, False],
    )
    assert fetch("/missing/a", f"{web.url}/missing/b").code == 1


def test_a_github_file_is_read_raw(wsearch, env):
    env(WSEARCH_GITHUB_BASE_URL=None)
    with respx.mock:
        respx.get("https://raw.githubusercontent.com/o/r/main/a.py").respond(text="# one\nx = 2\n")
        respx.get("https://raw.githubusercontent.com/o/r/main/b.py").respond(404)
        respx.get(host="api.github.com").respond(404)
        assert wsearch("fetch", "github.com/o/r/blob/main/a.py#L2").out.endswith("\n\nx = 2\n")
        assert "GITHUB_TOKEN" in wsearch("fetch", "https://github.com/o/r/blob/main/b.py").err


def test_a_url_with_a_secret_is_refused(fetch, web, enable):
    enable("brave")
    path = f"/guide?k={token(3)[0]}"
    web.pages["/guide"] = page("<p>text")
    assert (fetch(path).json["code"], web.seen) == ("blocked", [])
    assert fetch(path, "--no-sanitize").code == 0
    assert fetch(f"/guide?k={key_of('brave')}", "--no-sanitize").json["code"] == "blocked"


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "localhost", "LOCALHOST.", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"]
)
def test_loopback_is_refused_in_every_spelling_and_from_the_cache(fetch, wsearch, web, host):
    fetch("/guide")
    run = wsearch("fetch", "--json", web.url.replace("127.0.0.1", host) + "/guide")
    assert (run.code, run.json["code"], len(web.seen)) == (1, "blocked", 1)


def test_the_address_really_connected_to_is_checked(wsearch, web, env, monkeypatch):
    real = socket.getaddrinfo
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *rest, **named: real("127.0.0.1", *rest, **named)
    )
    env(ALL_PROXY=None)
    web.pages["/guide"] = ARTICLE
    url = web.url.replace("127.0.0.1", "innocent.example") + "/guide"
    assert wsearch("fetch", "--allow-private", url).code == 0  # Leaves a connection open.
    run = wsearch("fetch", url)
    assert (run.code, len(web.seen), "leads to 127.0.0.1" in run.err) == (1, 1, True)


def test_behind_a_proxy_each_redirect_is_judged_by_its_url(wsearch, web):
    web.pages |= {"/public": page("<p>text"), "/hop": redirect(f"{web.url}/guide")}
    assert wsearch("fetch", "http://only-the-proxy-knows.example/public").code == 0
    assert (
        wsearch("fetch", "--json", "http://only-the-proxy-knows.example/hop").json["code"]
        == "blocked"
    )
    assert [seen.path for seen in web.seen] == ["/public", "/hop"]


def test_which_hosts_are_public():
    private = (
        "10.0.0.1 172.16.0.1 192.168.1.1 169.254.0.9 100.64.0.1 0.0.0.0 0 224.0.0.1 012.0.0.1 10.1 "
        "１０.０.０.１ %31%30.0.0.1 ::1 :: fe80::1 fd00::1 ::ffff:a00:1 ::10.0.0.1 64:ff9b::a00:1 "
        "2002:a00:1:: intranet printer.local db.internal a.localhost 08.0.0.1"
    )
    public = "example.org 93.184.216.34 2606:2800:220:1::1 64:ff9b::5db8:d822 bücher.example"
    assert list(filter(address.is_public_host, private.split())) == []
    assert list(filter(address.is_public_host, public.split())) == public.split()


def test_a_terminal_renders_it(web):
    web.pages["/x"] = page("<h2>Head</h2><p>Vec&lt;T&gt; &amp;#x202e;<pre>if x:\n    y()</pre>")
    screen = in_terminal("fetch", "--allow-private", f"{web.url}/x").out
    assert ("Vec<T> &#x202e;" in screen, "    y()" in screen, "```" in screen) == (
        True,
        True,
        False,
    )


def test_search_content_ranks_across_pages_and_leaves_a_slow_one_behind(wsearch, web, monkeypatch):
    monkeypatch.setattr(reading, "SLOW_PAGE_SECONDS", 2)
    web.pages = {
        "/slow": page("", fault="stall"),
        "/other": page("<p>Unrelated."),
        "/guide": ARTICLE,
    }
    web.hits = [hit(n, url=web.url + path) for n, path in enumerate(web.pages)]
    slow, other, guide = wsearch("part17", "--content", "--allow-private", "--json").json["results"]
    assert (slow["content"], slow["content_error"]["code"], other["content"]) == (
        None,
        "network",
        "Unrelated.",
    )
    assert ("part17" in guide["content"], guide["content_error"]) == (True, None)
    guarded = wsearch("part17", "--content", "--json")
    assert {r["content_error"]["code"] for r in guarded.json["results"]} == {"blocked"}
    assert guarded.warnings == ["content"]


@pytest.mark.parametrize("escaped", ["%1b[2J%1b]0;T%1b%5c", "%C2%9B2J", "%E2%80%AE"])
def test_a_pages_escape_codes_never_reach_the_terminal(web, escaped):
    web.pages["/x"] = page(f"<p>widgets &lt;http://e.org/{escaped}&gt;</p>")
    screen = in_terminal("fetch", "--allow-private", f"{web.url}/x").out
    assert "widgets" in screen
    assert [code for code in ("\x1b[2J", "\x1b]0;", "\x9b", "\u202e") if code in screen] == []
