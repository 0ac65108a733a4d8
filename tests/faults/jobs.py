"""The ways out: for each, something to ask for and what its whole answer holds."""

import gzip
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlsplit

from tests.faults.internet import PAGE_PRICES, PAGES, SITE
from tests.fuzz.documents import DOCUMENTS, topic
from tests.support import site_data as data
from tests.support.indexes import inventory, search_index, sitemap, sitemap_index
from tests.support.server import Reply, page
from tests.support.services import NAMES
from tests.support.sites import READABLE

_CODE = "rejected|blocked|unreadable|auth|rate_limit|quota|budget|network|provider"
# How each format reports that one page or line failed.
ITEM_FAILED = rf'"code": "({_CODE})"|(error|Failed) \(({_CODE})\)|[,"]({_CODE}): |[Nn]ot read: '
PROSE = "The pool keeps its workers alive, and hands each of them one job at a time. " * 3


@dataclass
class Job:
    """`options` are named as in Python. Several `inputs` to a search are a batch."""

    command: str
    inputs: list
    # Each route is a set of services that can give an answer without any other.
    routes: list
    # Text that every answer holds.
    core: list = field(default_factory=list)
    # Text that may be missing after a fault, if the output matches `admission`.
    parts: list = field(default_factory=list)
    admission: str = ITEM_FAILED
    options: dict = field(default_factory=dict)
    settings: dict = field(default_factory=dict)
    is_ordered: bool = True
    # Text that no output may hold.
    wrong: list = field(default_factory=list)
    # Whether the right answer is an error. Its `parts` may be missing after any fault.
    is_error: bool = False
    # If set, the call is first made without faults, to fill the cache, and then this is run.
    after_caching: Callable | None = None


def _asking(names, command, inputs, **rest):
    routes = [{name} for name in names]
    return Job(command, inputs, routes, settings={"providers": ",".join(names)}, **rest)


def _article(name):
    return page(f"<title>Pool</title><h1>Pool</h1><p>Topic1 Start{name}. {PROSE} End{name}.")


def search(chance, web, secret):
    names = chance.sample(NAMES, chance.randint(1, 3))
    return _asking(names, "search", [f"Topic1 {secret}"], core=["Hit1Topic1", "Hit2Topic1"])


def merge(chance, web, secret):
    names = chance.sample(NAMES, chance.randint(2, 3))
    return _asking(
        names,
        "search",
        [f"Topic1 {secret}"],
        core=["Hit1Topic1", "Hit2Topic1"],
        parts=[f"Only{name}" for name in names],
        admission="Merged without it|was passed over",
        options={"merge": True},
        is_ordered=False,
    )


def content(chance, web, secret):
    job = search(chance, web, secret)
    web.pages |= {f"/{name}": _article(name) for name in (1, 2, *NAMES)}
    job.routes = [route | {PAGES} for route in job.routes]
    job.parts, job.options = ["Start1", "Start2"], {"content": True}
    return job


def batch(chance, web, secret):
    topics = ["Topic1", "Topic2", "Topic3"]
    return _asking(
        chance.sample(NAMES, chance.randint(1, 2)),
        "search",
        [f"{topic} {secret}" for topic in topics],
        core=topics,
        parts=[f"Hit{number}{topic}" for topic in topics for number in (1, 2)],
    )


def questions(chance, web, secret):
    return _asking(
        chance.choice([["brave"], ["scavio"], ["serper"], *[["scavio", "serper"]] * 2]),
        "paa",
        [f"Topic1 {secret}"],
        core=["Topic1a", "Topic1b"],
        parts=["Topic1aa", "Topic1ab", "Topic1ba", "Topic1bb"],
        admission="could not be followed",
        options={"depth": 2},
        is_ordered=False,
    )


_SOURCE_HITS = {
    "github": [f"issues/{number}" for number in range(1, 6)],
    "github-repos": [f"acme/widget{number}" for number in range(1, 6)],
    "sourcegraph": [f"src/pool{number}" for number in range(1, 6)],
    "stackoverflow": [f"questions/{number}" for number in (100, *range(201, 205))],
    "hackernews": [f"id={number}" for number in range(500, 505)],
    "context7": [f"org/pool{number}" for number in range(1, 6)],
}


def source(chance, web, secret):
    name = chance.choice(list(_SOURCE_HITS))
    job = _asking([name], "search", [f"Topic1 {secret}"], core=_SOURCE_HITS[name])
    job.routes = [{name.removesuffix("-repos")}]
    return job


def one_page(chance, web, secret):
    markdown = f"# Pool\n\nStart1. {PROSE}\n\nEnd1.\n"
    packed = gzip.compress(_article(1).bytes)
    forms = [page(markdown, "text/markdown"), page(packed, headers={"Content-Encoding": "gzip"})]
    web.pages["/1"] = chance.choice([_article(1), *forms])
    web.pages["/old"] = page("Moved", status=301, headers={"Location": "/1"})
    return Job("fetch", [SITE + chance.choice(["/1", "/old"])], [{PAGES}], ["Start1", "End1"])


def pages(chance, web, secret):
    web.pages |= {f"/{number}": _article(number) for number in (1, 2, 3)}
    urls = [f"{SITE}/{number}" for number in (1, 2, 3)]
    parts = [f"{end}{number}" for number in (1, 2, 3) for end in ("Start", "End")]
    return Job("fetch", urls, [{PAGES}], core=urls, parts=parts)


def _through_reader(web, url, parts):
    # Plain HTTP, so that the proxy can answer for the page's HTML.
    url = url.replace("https:", "http:")
    web.pages["/" + url.split("/", 3)[3].partition("?")[0]] = _article("Html")
    account = next((name for name in ("github", "stackoverflow") if name in url), "hackernews")
    admission = r"(?s)^(?=.*HTML was read instead).*StartHtml.*EndHtml"
    return Job("fetch", [url], [{account}, {PAGES}], parts=parts, admission=admission)


def thread(chance, web, secret):
    """A conversation that takes several requests to read."""
    posts = [f"Post{number}x" for number in range(1, 104)]
    web.sites.add_comments([data.comment(number, text) for number, text in enumerate(posts, 1)])
    web.sites.answers = [data.answer(1000 + n, -n, body=text) for n, text in enumerate(posts, 1)]
    repo = f"/repos/{data.REPO}"
    web.sites.github |= {
        f"{repo}/pulls/2": data.pull(comments=1, review_comments=1),
        f"{repo}/issues/2/comments": [data.comment(1, "Remark", on=2)],
        f"{repo}/pulls/2/reviews": [data.review(2, "APPROVED", "Verdict")],
        f"{repo}/pulls/2/comments": [data.line_comment(9, "Nitpick")],
    }
    threads = {
        f"{data.PAGE}/issues/1": ["os.fork", *posts],
        f"{data.PAGE}/pull/2": ["Fixes", "Remark", "Verdict", "Nitpick", "modified"],
        "https://stackoverflow.com/q/100": ["stays", *posts],
        "https://news.ycombinator.com/item?id=500": [f"Remark {n}" for n in (501, 502, 503)],
    }
    return _through_reader(web, *chance.choice(list(threads.items())))


def site_page(chance, web, secret):
    # A file's fallback is an HTTPS address, which the proxy does not serve.
    url = chance.choice([url for url in READABLE if "/blob/" not in url])
    return _through_reader(web, url, [READABLE[url]])


def site_map(chance, web, secret):
    urls = [f"{SITE}/listed{number}" for number in range(4)]
    layouts = [
        {
            "/robots.txt": f"Sitemap: {SITE}/all.xml\n",
            "/all.xml": sitemap_index(f"{SITE}/a.xml", f"{SITE}/b.xml.gz"),
            "/a.xml": sitemap(*urls[:2]),
            "/b.xml.gz": gzip.compress(sitemap(*urls[2:])),
        },
        {
            "/llms.txt": f"# Pool\n\n- [First]({urls[0]})\n",
            "/objects.inv": inventory(*(f"p{n} std:doc -1 listed{n} Page" for n in (1, 2, 3))),
        },
        {"/sitemap.xml": sitemap(*urls)},
    ]
    web.pages |= {path: page(body, "text/plain") for path, body in chance.choice(layouts).items()}
    web.pages["/"] = _article("Home")
    admission = "Pages may be missing"
    return Job("fetch", [f"{SITE}/"], [{PAGES}], [], urls, admission, options={"map": True})


def document(chance, web, secret):
    name = chance.choice(list(DOCUMENTS))
    content_type, make = DOCUMENTS[name]
    web.pages[f"/{name}"] = page(make("Start1", "End1"), content_type)
    return Job("fetch", [f"{SITE}/{name}"], [{PAGES}], ["Start1", "End1"])


def forum(chance, web, secret):
    posts = [f"Post{number}x" for number in range(1, 131)]
    head = '<meta name="generator" content="Discourse 3.4"><link rel="next" href="?page=2">'

    def more(seen):
        return Reply(topic(posts, map(int, parse_qs(urlsplit(seen.target).query)["post_ids[]"])))

    web.pages["/t/pool/42"] = page(f"{head}<h1>Pool hangs</h1><p>Post1x {PROSE}")
    web.pages |= {"/t/42.json": Reply(topic(posts, range(1, 21))), "/t/42/posts.json": more}
    admission = r"HTML was read instead|Only \d+ of the topic"
    return Job("fetch", [f"{SITE}/t/pool/42"], [{PAGES}], posts[:1], posts[1:], admission)


def revalidation(chance, web, secret):
    """A stored page is stale at once, and has perhaps changed."""
    header, condition, old, new = chance.choice(
        [
            ("ETag", "if-none-match", '"1"', '"2"'),
            ("Last-Modified", "if-modified-since", *(f"0{n} Jan 2026 03:04 GMT" for n in (1, 2))),
        ]
    )

    def serve(name, version):
        def answer(seen):
            if seen.headers.get(condition) == version:
                return Reply(status=304, headers={header: version})
            return page(_article(name).body, headers={header: version})

        web.pages["/1"] = answer

    serve("Old", old)
    job = Job("fetch", [f"{SITE}/1"], [{PAGES}], settings={"cache.page_ttl": 0.001})
    if chance.random() < 0.5:
        job.core, job.after_caching = ["StartOld", "EndOld"], lambda: None
    else:
        job.core, job.wrong = ["StartNew", "EndNew"], ["StartOld"]
        job.after_caching = lambda: serve("New", new)
    return job


def _manual(chance, web):
    """Serve pages under /docs/ with one kind of index. Only `draining` has the answer."""
    texts = {"draining": "Drain a queue by Answer1.", "sizing": "Set a size.", "logs": "Log it."}
    urls = [f"{SITE}/docs/{name}.html" for name in texts]
    entries = [{"location": f"{n}.html", "title": n, "text": text} for n, text in texts.items()]
    stems = {name: (name, text.lower().strip(".")) for name, text in texts.items()}
    links = "".join(f'<a href="{url}">More</a> ' for url in urls)
    sphinx = {
        "searchindex.js": search_index(stems),
        "objects.inv": inventory(*(f"{name} std:doc -1 {name}.html {name}" for name in texts)),
    }
    mark, files = chance.choice(
        [
            ('<script src="_static/a.js"></script>', sphinx),
            ("", {"search/search_index.json": json.dumps({"docs": entries})}),
            ("", {"search.json": json.dumps({"items": entries})}),
            ("", {"llms.txt": "".join(f"- [Page]({url})\n" for url in urls)}),
            ("", {"sitemap.xml": sitemap(*urls)}),
            (links, {}),
        ]
    )
    web.pages |= {f"/docs/{name}": page(body, "text/plain") for name, body in files.items()}
    web.pages |= {f"/docs/{n}.html": page(f"<h1>{n}</h1><p>{t} {PROSE}") for n, t in texts.items()}
    web.pages["/docs/"] = page(f'<h1>Pool</h1><p>{PROSE} <a href="logs.html">Logs</a> {mark}')
    web.pages["/robots.txt"] = page("User-agent: *\nDisallow: /admin\n", "text/plain")
    return files


def within(chance, web, secret):
    _manual(chance, web)
    options, admission = {"within": f"{SITE}/docs/"}, r"Read \d+ of \d+ known page"
    parts = ["/docs/draining.html", "Answer1"]
    query = f"drain a queue {secret}"
    return Job("search", [query], [{PAGES}], [], parts, admission, options, is_ordered=False)


def suggestions(chance, web, secret):
    # Nothing on the folder's page announces these, so they are not looked for.
    while _manual(chance, web).keys() & {"search.json", "llms.txt"}:
        web.pages.clear()
    parts, wrong = ["/docs/draining.html"], ["Answer1", "sizing"]
    return Job(
        "fetch", [f"{SITE}/docs/drainig.html"], [{PAGES}], [], parts, wrong=wrong, is_error=True
    )


def via(chance, web, secret):
    name = chance.choice(list(PAGE_PRICES))
    return Job("fetch", [f"{SITE}/1"], [{name}], ["moon", "higher"], options={"via": name})


def fallback(chance, web, secret):
    names = chance.sample(list(PAGE_PRICES), 2)
    web.pages["/1"] = page("Forbidden", status=403)
    routes, settings = [{PAGES, name} for name in names], {"fetch.fallback": ",".join(names)}
    return Job("fetch", [f"{SITE}/1"], routes, ["moon", "higher"], settings=settings)


def browser(chance, web, secret):
    script = "fetch('/text').then(reply => reply.json()).then(text => root.innerHTML += text)"
    web.pages["/app"] = page(f"<div id=root><p>Start1. {PROSE}</p></div><script>{script}</script>")
    web.pages["/text"] = Reply('"<p>End1.</p>"')
    admission = "may be missing"
    return Job(
        "fetch", [f"{SITE}/app"], [{PAGES}], ["Start1"], ["End1"], admission, {"render": True}
    )


QUICK_JOBS = (
    *(search, merge, content, batch, questions, source),
    *(one_page, pages, thread, site_page, site_map, via, fallback),
    *(document, forum, revalidation, within, suggestions),
)
