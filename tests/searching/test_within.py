"""`search --within`. The site is at a public-looking name, and the stand-in is the user's proxy."""

import json
import threading

import pytest

import websearch_cli
from tests.support.extraction import pdf_bytes, pdf_text, pdf_writer
from tests.support.indexes import SITE, inventory, redirect, search_index, serving, sitemap
from tests.support.server import Reply, Server, page
from websearch_cli.models.requests import SearchRequest

ANSWER = "Set the backoff option to wait longer after each attempt."


def article(title, text="Nothing of note is written here.", *links, head=""):
    menu = "".join(f"<a href='{link}'>{link}</a> " for link in links)
    body = f"<nav>{menu}</nav><main><h1>{title}</h1><p>An opening line.</p>"
    return page(
        f"<title>{title}</title>{head}{body}<h2 id=details>Details</h2><p>{text}</p></main>"
    )


@pytest.fixture
def site(env):
    files = {"/docs/": article("Home"), "/docs/net.html": article("Network", ANSWER)}
    with serving(env, files) as server:
        server.paths = lambda: [seen.path for seen in server.seen]
        yield server


@pytest.fixture
def ask(wsearch):
    def run(query="backoff", *options, url="/docs/"):
        found = wsearch("search", "--within", SITE + url, "--json", *options, "--", query).json
        return found | {
            "paths": [result["url"].removeprefix(SITE) for result in found.get("results", ())],
            "warnings": {each["code"]: each["message"] for each in found.get("warnings", ())},
        }

    return run


def items(root):
    others = [{"location": f"{n}.html", "title": "Other", "text": "note"} for n in range(40)]
    return json.dumps({root: [*others, {"location": "net.html", "title": "Net", "text": ANSWER}]})


SPHINX = search_index(
    {**{str(n): ("Other", "note") for n in range(40)}, "net": ("Net", "backoff attempt")}
)
TEXT_INDEXES = {
    "searchindex.js": SPHINX,
    "search/search_index.json": items("docs"),
    "search.json": items("items"),
}


@pytest.mark.parametrize("name", TEXT_INDEXES)
def test_a_text_index_leads_straight_to_the_section(site, ask, name):
    site.files[f"/docs/{name}"] = TEXT_INDEXES[name]
    found = ask("backoff", "--content")
    [result] = found["results"]
    assert (result["url"], result["snippet"]) == (f"{SITE}/docs/net.html#details", ANSWER)
    assert ANSWER in result["content"]
    assert (found["provider"], found["cost_usd"], found["warnings"]) == ("site", 0, {})
    assert found["coverage"] == {"read": 1, "known": 41}
    assert not any("backoff" in f"{seen.target}{seen.headers}" for seen in site.seen)

    site.seen.clear()
    again = ask("pause between tries", "--also", "backoff attempts")
    assert (again["paths"][0], again["cached"], site.seen) == ("/docs/net.html#details", True, [])


def test_a_word_that_the_text_index_lacks_is_no_result(site, ask):
    site.files["/docs/searchindex.js"] = SPHINX
    found = ask("zebra")
    assert (found["paths"], list(found["warnings"])) == ([], ["terms_absent"])


def test_a_page_that_only_the_index_matches_is_named(site, ask):
    site.files["/docs/searchindex.js"] = search_index({"net": ("Net", "ubertrag")})
    assert f"{SITE}/docs/net.html" in ask("Übertragung")["warnings"]["no_match"]


@pytest.mark.parametrize("query", ["8443", ":="])
def test_what_sphinx_does_not_index_is_looked_for_in_25_requests(site, ask, query):
    site.files["/docs/searchindex.js"] = SPHINX
    site.files["/docs/0.html"] = article("Ports", "Write port := 8443 in the file.")
    site.otherwise = lambda seen: article("Other") if ".html" in seen.path else endless(seen)
    assert ask(query)["paths"] == ["/docs/0.html#details"]
    assert len(site.seen) <= 25


def test_a_weak_match_reads_on_down_the_index(site, ask):
    words = "backoff jitter ceiling"
    site.files["/docs/searchindex.js"] = search_index({str(n): ("T", words) for n in range(10)})
    site.files |= {f"/docs/{n}.html": article("T", f"Backoff, part {n}.") for n in range(9)}
    site.files["/docs/9.html"] = article("T", "The backoff has jitter and a ceiling.")
    assert ask(words)["paths"][0] == "/docs/9.html#details"


def test_a_deep_url_with_many_matches_takes_at_most_25_requests(site, ask):
    site.files["/searchindex.js"] = search_index({f"a/b/{n}": ("T", "note") for n in range(40)})
    site.files |= {f"/a/b/{n}.html": article("T", f"A note, number {n}.") for n in range(40)}
    assert len(ask("note", "-n", "20", url="/a/b/")["results"]) >= 4
    assert len(site.seen) <= 25


def test_a_page_shows_where_its_generator_keeps_the_index(site, ask):
    head = '<script src="../../_static/doctools.js"></script>'
    site.files["/docs/a/b/"] = article("B", "Text.", "../../a/b/net/", head=head)
    site.files["/docs/a/b/net/"] = article("Network", ANSWER)
    site.files["/docs/searchindex.js"] = search_index(
        {"a/b/net": ("N", "backoff"), "x": ("X", "backoff")}
    )
    assert ask(url="/docs/a/b/")["paths"] == ["/docs/a/b/net/#details"]
    assert len(site.seen) == 6


@pytest.mark.parametrize(
    ("index", "is_named"),
    [
        (SPHINX[:-40], True),
        (Reply(status=500), True),
        (search_index({"gone": ("Gone", "backoff")}), False),
    ],
    ids=["cut", "500", "out of date"],
)
def test_a_damaged_index_falls_back_to_the_links(site, ask, index, is_named, no_backoff):
    site.files |= {"/docs/searchindex.js": index, "/docs/": article("Home", "Hi.", "net.html")}
    found = ask()
    assert found["paths"] == ["/docs/net.html#details"]
    assert ("searchindex.js" in found["warnings"].get("site_incomplete", "")) == is_named


RUSTDOC = '<meta content="rustdoc"><div data-root-path="../" data-current-crate="docs"></div>'
NAME_INDEXES = {
    "inventory": ("net.html", {"objects.inv": inventory("n std:doc -1 net.html Backoff")}),
    "sitemap": ("backoff", {"sitemap.xml": sitemap(f"{SITE}/docs/a", f"{SITE}/docs/backoff")}),
    "rustdoc": (
        "net/struct.Backoff.html",
        {
            "": article("Crate", head=RUSTDOC),
            "all.html": f'{RUSTDOC}<li><a href="net/struct.Backoff.html">net::Backoff</a>',
        },
    ),
    "javadoc": (
        "core/org/net/Client.html",
        {
            "": article("API", head='<script>var pathtoroot = "./";</script>'),
            "package-search-index.js": 'packageSearchIndex = [{"m":"core","l":"org.net"}];go();',
            "type-search-index.js": 'typeSearchIndex = [{"p":"org.net","l":"Client"}];',
            "member-search-index.js": (
                'memberSearchIndex = [{"p":"org.net","c":"Client","l":"backoff()"}]'
            ),
        },
    ),
}


@pytest.mark.parametrize("kind", NAME_INDEXES)
def test_an_index_of_names_chooses_the_page(site, ask, kind):
    path, files = NAME_INDEXES[kind]
    site.files |= {f"/docs/{name}": body for name, body in files.items()}
    site.files[f"/docs/{path}"] = article("Network", ANSWER)
    assert ask("backoff", "--max-requests", "2")["paths"] == [f"/docs/{path}#details"]


def test_a_name_that_the_index_lists_reads_only_its_pages(site, ask):
    others = (f"{n} std:doc -1 {n}.html Other" for n in range(30))
    site.files["/docs/objects.inv"] = inventory("backoff py:data 1 net.html#details -", *others)
    site.otherwise = lambda seen: article("Other") if ".html" in seen.path else endless(seen)
    found = ask()
    assert (found["paths"], found["coverage"]["read"]) == (["/docs/net.html#details"], 1)


def test_a_rust_method_is_looked_for_on_its_types_page(site, ask):
    items = (f'<li><a href="struct.T{n}.html">T{n}</a>' for n in range(40))
    site.files["/docs/"] = article("Crate", head=RUSTDOC)
    site.files["/docs/all.html"] = RUSTDOC + "".join(items)
    site.files |= {f"/docs/struct.T{n}.html": article(f"T{n}", "Calls retry.") for n in range(40)}
    found = ask("T30::retry")
    assert (found["paths"][0], found["coverage"]["read"]) == ("/docs/struct.T30.html#details", 1)


def test_the_words_beside_a_link_say_where_it_leads(site, ask):
    rows = [f"<li><a href={n}>Part {n}</a>: more notes" for n in range(30)]
    rows[20] = "<li><a href=net.html>Part 20</a>: all about backoff"
    site.files["/docs/"] = page(f"<main><h1>Home</h1><ul>{''.join(rows)}</ul></main>")
    assert "/docs/net.html#details" in ask("backoff", "--max-requests", "2")["paths"]


def test_a_walk_takes_the_most_promising_link_first(site, ask):
    site.files["/docs/"] = article("Home", "Hi.", *map(str, range(30)), "backoff")
    site.files["/docs/backoff"] = article("Network", ANSWER)
    found = ask("backoff", "--max-requests", "2")
    assert found["paths"] == ["/docs/backoff#details"]
    assert found["warnings"]["site_incomplete"].startswith("Read 2 of 32 known pages.")


def test_a_walk_stays_under_its_url_and_obeys_robots_txt(site, ask):
    outside = ["/", "/docs-old/a", "//example.com/docs/a", f"{SITE}/docs/%2e%2e/a", "logo.png"]
    inside = ["private/a", "b?print=1", "out", "sneak", "dead", "net.html", "net.html#details"]
    site.files |= {
        "/robots.txt": "User-agent: wsearch\nDisallow: /docs/private/\nDisallow: /*?print=",
        "/docs/": article("Home", "Hi.", *outside, *inside),
        "/docs/out": redirect("/blog/"),
        "/docs/sneak": redirect("/docs/private/b"),
    }
    found = ask()
    assert found["paths"] == ["/docs/net.html#details"]
    assert "robots.txt disallows 2" in found["warnings"]["site_incomplete"]
    pages = [seen.target for seen in site.seen if "." not in seen.path.removesuffix(".html")]
    assert sorted(pages) == [f"{SITE}/docs/{p}" for p in ("", "dead", "net.html", "out", "sneak")]


def test_no_link_is_followed_while_robots_txt_fails(site, ask, no_backoff):
    site.files |= {"/robots.txt": Reply(status=500), "/docs/": article("Home", "Hi.", "net.html")}
    assert "robots.txt was not read" in ask()["warnings"]["site_incomplete"]
    assert set(site.paths()) == {"/docs/", "/robots.txt"}


def endless(seen):
    if "." in seen.path or not seen.path.startswith("/docs/"):
        return page("Not found", status=404)
    return article(seen.path, f"This is {seen.path}.", "a/", "b/")


def test_a_walk_of_endless_links_ends_and_does_not_claim_that_there_is_nothing(site, wsearch):
    site.files, site.otherwise = {}, endless
    result = wsearch("search", "--within", f"{SITE}/docs/", "--max-requests", "20", "zebra")
    assert sum(path.endswith("/") for path in site.paths()) == 20
    assert "Read 20 of 41 known pages" in result.out + result.err
    assert "No results" not in result.out + result.err


def test_a_walk_of_a_large_site_stops_once_nothing_better_turns_up(site, ask):
    site.files["/docs/"] = article("Home", ANSWER, *(f"{n}/" for n in range(200)))
    site.otherwise = endless
    found = ask()
    assert found["paths"] == ["/docs/#details"]
    assert found["coverage"]["read"] < 40


@pytest.mark.parametrize("failure", [Reply(status=500), Reply(fault="reset")], ids=["500", "reset"])
def test_a_page_that_fails_makes_the_search_incomplete(site, ask, failure, no_backoff):
    site.files |= {"/docs/": article("Home", "Hi.", "net.html"), "/docs/net.html": failure}
    found = ask()
    assert (found["paths"], found["coverage"]) == ([], {"read": 1, "known": 2})
    assert f"1 failed, such as {SITE}/docs/net.html" in found["warnings"]["site_incomplete"]
    site.files["/docs/searchindex.js"] = SPHINX
    assert ask("backoff", "--no-cache")["code"] in ("provider", "network")


def test_what_was_read_in_time_is_ranked(site, ask):
    site.files["/docs/"] = article("Home", ANSWER, "slow")
    site.files["/docs/slow"] = Reply(fault="stall")
    found = ask("backoff", "--timeout", "1.5")
    assert (found["paths"], list(found["warnings"])) == (["/docs/#details"], ["site_incomplete"])


@pytest.mark.parametrize("reply", [page("Not found", status=404), redirect("/")])
def test_a_wrong_url_is_an_error_and_not_a_search_of_the_whole_site(site, ask, reply):
    site.files |= {"/typo/": reply, "/": article("Front", ANSWER, "/docs/net.html")}
    assert ask(url="/typo/")["code"] == "rejected"


def test_a_wrong_url_comes_with_suggestions(site, wsearch):
    site.files["/"] = article("Front", "Hi.", "/tutorial/")
    result = wsearch("search", "--within", f"{SITE}/tutorials/", "backoff")
    assert (result.code, f"{SITE}/tutorial/" in result.out + result.err) == (1, True)


def test_a_batch_downloads_each_page_once(site, wsearch, tmp_path):
    site.files["/docs/searchindex.js"] = SPHINX
    (questions := tmp_path / "questions.txt").write_text("backoff\nattempt\nbackoff attempt\n")
    result = wsearch("search", "--within", f"{SITE}/docs/", "--batch", str(questions), "--json")
    rows = map(json.loads, result.out.splitlines())
    assert [row["results"][0]["url"] for row in rows] == [f"{SITE}/docs/net.html#details"] * 3
    assert len(site.paths()) == len(set(site.paths()))


def test_a_login_reaches_the_sites_pages_but_not_the_output(site, wsearch):
    site.files["/docs/"] = article("Home", "Hi.", "net.html")
    url = "http://maria:opensesame@example.org/docs/"
    result = wsearch("search", "--within", url, "--no-sanitize", "backoff")
    assert "net.html#details" in result.out
    assert "opensesame" not in result.out + result.err
    assert all("authorization" in seen.headers for seen in site.seen)


def test_a_private_address_is_refused(wsearch):
    with Server(lambda _: article("Private", ANSWER)) as private:
        assert wsearch("search", "--within", private.url, "--json", "x").json["code"] == "blocked"
        assert not private.seen


def test_cancelling_ends_a_walk(site):
    cancel = threading.Event()

    def cancelling(seen):
        if seen.path.count("/") > 2 and seen.path.endswith("/"):
            cancel.set()
        return endless(seen)

    site.files, site.otherwise = {}, cancelling
    with (
        websearch_cli.Client() as client,
        pytest.raises(websearch_cli.WsearchError, match="cancelled"),
    ):
        client.run(SearchRequest("zebra", within=f"{SITE}/docs/"), cancel)
    assert sum(path.endswith("/") for path in site.paths()) <= 3


@pytest.mark.parametrize(
    "option", [["--site", "a.org"], ["--news"], ["-p", "brave"], ["--page", "2"]]
)
def test_an_option_for_providers_is_refused(site, ask, option):
    assert (ask("backoff", *option)["code"], site.seen) == ("usage", [])


def test_a_dry_run_requests_nothing(site, ask):
    plan = ask("backoff", "--dry-run", "--max-requests", "7")
    assert (plan["provider"], plan["cost_usd"], plan["requests"], site.seen) == ("site", 0, 7, [])


def test_a_wording_that_names_a_definition_earns_a_result(site, ask):
    topics = "".join(
        f"<h2 id=s{n}>Slow queries {n}</h2><p>Avoid slow queries.</p>" for n in range(4)
    )
    term = "<dl><dt id=join>select_related()</dt><dd>Follows keys.</dd></dl>"
    site.files["/docs/"] = page(f"<main><h1>Manual</h1>{topics}<h2>API</h2>{term}</main>")
    found = ask("avoid slow queries", "--also", "slow SQL", "--also", "select_related", "-n", "2")
    assert found["paths"] == ["/docs/#s0", "/docs/#join"]


def test_a_dotted_name_is_absent_though_the_index_has_its_parts(site, ask):
    site.files["/docs/searchindex.js"] = SPHINX
    assert '"attempt.backoff"' in ask("attempt.backoff")["warnings"]["terms_absent"]


def test_a_pdf_s_first_chapter_is_not_its_title(site, ask):
    pdf = pdf_writer(
        *(pdf_text(t, size=20) + pdf_text(s, y=650) for t, s in [("Intro", "Hi."), ("Net", ANSWER)])
    )
    for number, title in enumerate(["Intro", "Net"]):
        pdf.add_outline_item(title=title, page_number=number)
    site.files["/docs/a.pdf"] = Reply(pdf_bytes(pdf), headers={"Content-Type": "application/pdf"})
    assert [result["title"] for result in ask(url="/docs/a.pdf")["results"]] == ["Net"]
