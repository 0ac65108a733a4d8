"""`fetch --map`. The site is at a public-looking name, and the stand-in is the user's proxy."""

import gzip
import json
import sys

import pytest

from tests.scripts.benchmarks import site_maps
from tests.support.indexes import (
    SITE,
    inventory,
    redirect,
    search_index,
    serving,
    sitemap,
    sitemap_index,
)
from tests.support.server import Reply, Server, page
from websearch_cli.fetching.sitemap import files as index_files

HOME = page("<!doctype html><h1>Example</h1><p>Welcome.</p>")
INVENTORY = inventory(
    "jobs.run py:function 1 api/jobs.html#$ -",
    "running std:label -1 api/jobs.html#$ How to run jobs",
    "api/jobs std:doc -1 api/jobs.html Jobs",
    "intro std:doc -1 intro.html Introduction",
)


@pytest.fixture
def site(env):
    with serving(env, {"/": HOME}) as server:
        yield server


@pytest.fixture
def mapped(wsearch):
    def run(path="/", *options):
        result = wsearch("fetch", SITE + path, "--map", "--json", *options)
        found = result.json["pages"][0]
        return found | {
            "paths": [link["url"].removeprefix(SITE) for link in found.get("links") or ()],
            "warnings": {each["code"]: each["message"] for each in result.json["warnings"]},
        }

    return run


def test_an_inventory_lists_pages_and_a_query_finds_anchors(site, mapped):
    site.files |= {"/v2/": HOME, "/v2/objects.inv": INVENTORY}
    assert mapped("/v2/")["links"] == [
        {"url": f"{SITE}/v2/api/jobs.html", "title": "Jobs"},
        {"url": f"{SITE}/v2/intro.html", "title": "Introduction"},
    ]
    found = mapped("/v2/", "-q", "jobs.run")
    assert (found["paths"][0], found["warnings"]) == ("/v2/api/jobs.html#jobs.run", {})


@pytest.mark.parametrize("path", ["/v2/api/", "/v2/api", "/v2/api/jobs.html#x", "/v2/api/?a=b"])
def test_an_index_above_the_url_gives_only_the_pages_under_it(site, mapped, path):
    site.files |= {"/v2/api/jobs.html": HOME, "/v2/objects.inv": INVENTORY}
    assert mapped(path)["paths"] == ["/v2/api/jobs.html"]


@pytest.mark.parametrize("path", ["/", "/latest/", "/en/intro"])
def test_the_index_is_looked_for_where_the_page_redirects(site, mapped, path):
    site.files |= {path: redirect("/en/v2/intro.html"), "/en/v2/intro.html": HOME}
    site.files["/en/v2/objects.inv"] = INVENTORY
    found = mapped(path)
    assert found["paths"] == ["/en/v2/api/jobs.html", "/en/v2/intro.html"]
    assert found["final_url"] == f"{SITE}/en/v2/intro.html"


def test_mkdocs_text_is_searched_together_with_the_inventory(site, mapped):
    docs = [
        {"location": "guide/", "title": "Guide", "text": ""},
        {"location": "guide/#limits", "title": "Limits", "text": "<p>Set a timeout.</p>"},
    ]
    site.files["/search/search_index.json"] = json.dumps({"docs": docs})
    site.files["/objects.inv"] = inventory("jobs.run py:function 1 api/#$ -")
    assert mapped()["paths"] == ["/guide/", "/api/"]
    assert mapped("/", "-q", "timeouts")["paths"] == ["/guide/#limits"]
    assert mapped("/", "-q", "jobs.run")["paths"] == ["/api/#jobs.run"]


def test_the_sitemap_adds_the_pages_that_llms_txt_leaves_out(site, mapped):
    site.files |= {
        "/llms.txt": "- [A](a.md)\n- [Source](https://example.com/src)\n- [B](b/llms.txt)",
        "/b/llms.txt": "# B\n- [C](c/index.md)",
        "/sitemap.xml": sitemap(f"{SITE}/a/", f"{SITE}/b/c/", f"{SITE}/d/"),
    }
    assert mapped()["paths"] == [
        "/a.md",
        "https://example.com/src",
        "/b/llms.txt",
        "/b/c/index.md",
        "/d/",
    ]


def test_sitemaps_are_followed_from_robots_txt_through_loops(site, mapped):
    site.files |= {
        "/docs/": HOME,
        "/robots.txt": f"User-agent: *\nSITEMAP: {SITE}/all.xml\n",
        "/all.xml": sitemap_index(f"{SITE}/all.xml", f"{SITE}/one.xml.gz"),
        "/one.xml.gz": gzip.compress(
            sitemap("https://www.example.org/docs/a", f"{SITE}/docs-old/b", f"{SITE}/blog/c")
        ),
    }
    found = mapped("/docs/")
    assert (found["paths"], found["warnings"]) == (["https://www.example.org/docs/a"], {})


@pytest.mark.parametrize("named", [["news.xml"], ["news.xml", "sitemap.xml"]])
def test_the_usual_sitemap_is_read_once_whether_or_not_robots_txt_names_it(site, mapped, named):
    site.files |= {
        "/robots.txt": "".join(f"Sitemap: {SITE}/{name}\n" for name in named),
        "/news.xml": sitemap(f"{SITE}/news"),
        "/sitemap.xml": sitemap(f"{SITE}/guide"),
    }
    assert mapped("/", "--no-cache")["paths"] == ["/news", "/guide"]
    assert [seen.path for seen in site.seen if "sitemap" in seen.path] == ["/sitemap.xml"]


@pytest.mark.parametrize("status", [403, 404])
def test_a_refused_index_is_not_called_absent(site, mapped, status):
    site.files |= {"/": page("<a href=/a>A</a>"), "/sitemap.xml": page("", status=status)}
    warning = mapped()["warnings"]["no_index"]
    assert (f"The site refused {SITE}/sitemap.xml" in warning) == (status == 403)


def test_a_mirror_lists_the_pages_of_its_main_host(site, mapped):
    site.files["/sitemap.xml"] = sitemap("https://example.com/docs/a", "https://example.com/b")
    assert mapped("/docs/")["paths"] == ["https://example.com/docs/a"]


@pytest.mark.parametrize(
    "otherwise",
    [HOME, page("", status=403), redirect("/")],
    ids=["soft 404", "403", "redirect"],
)
def test_with_no_index_the_pages_own_links_are_given(site, mapped, otherwise):
    links = [
        "a",
        "a#part",
        "#top",
        "#/route",
        "/blog/",
        "mailto:a@example.org",
        "//example.com/docs/b",
    ]
    site.files["/docs/"] = page("".join(f"<a href='{link}'>Link</a>" for link in links))
    site.files["/"] = page("# Home\n\n- [Docs](/docs/other)", "text/markdown")
    site.otherwise = otherwise
    found = mapped("/docs/")
    assert found["paths"] == ["/docs/a", "/docs/#/route"]
    assert list(found["warnings"]) == ["no_index"]


@pytest.mark.parametrize(
    ("name", "index"), [("/llms.txt", "# A\n\n- [Home](/)"), ("/sitemap.xml", f"{SITE}/")]
)
def test_the_pages_own_links_add_to_an_index_that_may_be_a_selection(site, mapped, name, index):
    site.files |= {name: index, "/": page("<a href=/webhooks>Webhooks</a>")}
    assert mapped()["paths"] == ["/", "/webhooks"]


def test_an_empty_map_says_why(site, mapped):
    site.files |= {"/objects.inv": INVENTORY, "/other/": HOME}
    assert "2 pages" in mapped("/other/")["warnings"]["no_index"]
    assert mapped("/typo/")["error"]["code"] == "rejected"
    found = mapped("/", "-q", "zebra")
    assert (found["paths"], list(found["warnings"])) == ([], ["no_match"])
    assert "jobs.walk" in mapped("/", "-q", "jobs.walk")["warnings"]["terms_absent"]


def test_indexes_and_their_absence_are_cached(site, mapped):
    site.files["/sitemap_index.xml"] = sitemap_index(f"{SITE}/one.xml")
    site.files["/one.xml"] = sitemap(f"{SITE}/a", f"{SITE}/b")
    assert not mapped()["cached"]
    site.seen.clear()
    again = mapped("/", "-q", "b")
    assert (again["paths"], again["cached"], site.seen) == (["/b"], True, [])
    site.files["/one.xml"] = sitemap(f"{SITE}/c")
    assert mapped("/", "--no-cache")["paths"] == ["/c"]


@pytest.mark.parametrize("failure", [Reply(status=500), Reply(fault="stall")], ids=["500", "stall"])
def test_a_failed_index_is_reported_and_not_remembered(site, mapped, failure):
    site.files |= {"/objects.inv": failure, "/sitemap.xml": sitemap(f"{SITE}/a")}
    found = mapped("/", "--timeout", "8")
    assert found["paths"] == ["/a"]
    assert "objects.inv was not read" in found["warnings"]["map_incomplete"]
    site.files["/objects.inv"] = INVENTORY
    assert mapped()["paths"] == ["/api/jobs.html", "/intro.html"]


def test_past_the_file_limit_the_likeliest_sitemaps_are_read_and_the_rest_named(site, mapped):
    names = [*map(str, range(index_files.MAX_LISTED_FILES + 4)), "recipes"]
    site.files["/sitemap.xml"] = sitemap_index(*(f"{SITE}/{name}.xml" for name in names))
    site.files |= {f"/{name}.xml": sitemap(f"{SITE}/{name}/page") for name in names}
    found = mapped("/", "-q", "recipes")
    assert found["paths"] == ["/recipes/page"]
    assert f"5 files unread, such as {SITE}/19.xml" in found["warnings"]["map_incomplete"]
    assert mapped("/19.xml")["paths"] == ["/19/page"]


def test_endless_nesting_stops_with_a_warning(site, mapped):
    site.files |= {f"/{n}.xml": sitemap_index(f"{SITE}/{n + 1}.xml") for n in range(9)}
    site.files["/sitemap.xml"] = sitemap_index(f"{SITE}/0.xml")
    assert f"such as {SITE}/3.xml" in mapped()["warnings"]["map_incomplete"]


def test_an_index_cannot_lead_to_a_private_address(site, mapped, wsearch):
    with Server(lambda _: page(sitemap(f"{SITE}/private"))) as private:
        site.files["/robots.txt"] = f"Sitemap: {private.url}/sitemap.xml"
        assert mapped("/", "--allow-private")["paths"] == ["/private"]
        private.seen.clear()
        found = mapped()
        assert found["paths"] == []
        assert "not a public address" in found["warnings"]["map_incomplete"]
        assert (
            wsearch("fetch", private.url, "--map", "--json").json["pages"][0]["error"]["code"]
            == "blocked"
        )
        assert not private.seen


@pytest.mark.parametrize("root", ["/", "/docs/"])
def test_zensical_headings_are_found(site, mapped, root):
    items = [
        {"location": "deps/", "title": "Dependencies", "text": "<p>Intro</p>", "level": 1},
        {"location": "deps/#yield", "title": "With yield", "text": "<p>Cleanup</p>", "level": 2},
    ]
    site.files |= {root: HOME, f"{root}search.json": json.dumps({"items": items})}
    assert mapped(root, "-q", "with yield")["paths"] == [f"{root}deps/#yield"]


@pytest.mark.parametrize("query", ["retry failed requests", "throttle requests"])
def test_a_query_with_an_unknown_word_gives_few_links_and_the_way_on(site, mapped, query):
    site.files["/sitemap.xml"] = sitemap(*(f"{SITE}/failed-requests/{n}" for n in range(150)))
    found = mapped("/", "-q", query)
    assert len(found["paths"]) == 5
    assert f"--within {SITE}/" in found["warnings"]["terms_absent"]


def test_a_name_written_as_words_beats_a_page_full_of_them(site, mapped):
    site.files["/objects.inv"] = inventory("db.QuerySet.filter py:method 1 api.html#$ -")
    pages = {"guide": ("QuerySet filter guide", "queryset filter"), "api": ("API", "other")}
    site.files["/searchindex.js"] = search_index(pages)
    assert mapped("/", "-q", "queryset filter")["paths"][0] == "/api.html#db.QuerySet.filter"


def test_one_pages_members_do_not_fill_the_list(site, mapped):
    members = [f"Request.f{n} py:method 1 api.html#$ -" for n in range(20)]
    site.files["/objects.inv"] = inventory("api std:doc -1 api.html API", *members)
    assert len(mapped("/", "-q", "a request")["paths"]) == 5


def test_a_query_is_ranked_by_the_text_index_and_its_other_wordings(site, mapped):
    pages = {"a": ("First", "backoff attempt"), "b": ("Second", "color")}
    site.files["/searchindex.js"] = search_index(pages)
    assert mapped("/", "-q", "retry")["paths"] == []
    assert mapped("/", "-q", "retry", "--also", "attempts")["paths"] == ["/a.html"]
    assert mapped("/", "-q", "colors", "-q", "backoff")["paths"] == ["/a.html", "/b.html"]


@pytest.mark.parametrize("index", [None, "/sitemap.xml"])
def test_a_missing_html_parser_is_named(site, mapped, monkeypatch, index):
    for name in [name for name in sys.modules if name.startswith("websearch_cli.extract.html")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.delattr("websearch_cli.extract.html", raising=False)
    monkeypatch.setitem(sys.modules, "turbohtml", None)
    site.files |= {"/": page("<a href=/a>A</a>"), index: sitemap(f"{SITE}/b")}
    found = mapped()
    said = found["warnings"]["map_incomplete"] if index else found["error"]["error"]
    assert "needs the turbohtml package" in said


@pytest.mark.parametrize("manual", site_maps.MANUALS)
def test_an_api_name_leads_to_its_anchor_in_a_real_manual(manual):
    if not site_maps.MANUALS[manual].exists():
        pytest.skip(f"{manual}'s Debian manual is not installed")
    assert site_maps.misses(manual, count=10, seed=0, forms=["as written"]) == {"as written": []}
