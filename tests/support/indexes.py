"""Site index files, in the shapes that their generators write, and a site that serves them."""

import json
import re
import zlib
from contextlib import contextmanager

from tests.support.server import Reply, Server, page

SITE = "http://example.org"
INVENTORY_HEADER = (
    b"# Sphinx inventory version 2\n# Project: Example\n# Version: 1\n"
    b"# The remainder of this file is compressed using zlib.\n"
)


def inventory(*lines):
    return INVENTORY_HEADER + zlib.compress("".join(f"{line}\n" for line in lines).encode())


def sitemap(*urls, root="urlset", item="url"):
    items = "".join(f"<{item}><loc>{url}</loc></{item}>" for url in urls)
    namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
    return f'<?xml version="1.0"?><{root} xmlns="{namespace}">{items}</{root}>'.encode()


def sitemap_index(*urls):
    return sitemap(*urls, root="sitemapindex", item="sitemap")


def search_index(pages, sections=None, quoted=True):
    """Sphinx's searchindex.js. `pages` gives each docname's title and its stems."""
    terms = {}
    for number, (_, stems) in enumerate(pages.values()):
        for stem in stems.split():
            terms.setdefault(stem, []).append(number)
    data = {
        "docnames": list(pages),
        "terms": {stem: own if own[1:] else own[0] for stem, own in terms.items()},
        "titles": [title for title, _ in pages.values()],
        "titleterms": {},
    }
    if sections:
        data["alltitles"] = {title: [place] for title, place in sections.items()}
    text = json.dumps(data, separators=(", ", ": ") if quoted else (",", ":"))
    text = text if quoted else re.sub(r'"(\w+)":', r"\1:", text)
    return f"Search.setIndex({text})".encode()


def redirect(target):
    return Reply(status=302, headers={"Location": target})


@contextmanager
def serving(env, files):
    """Stand in for the user's proxy, and so for SITE. `.files` holds bodies or replies by path.

    `.otherwise` is the reply to any other path, or a function of the request that gives it.
    """

    def answer(seen):
        found = server.files.get(seen.path, server.otherwise)
        found = found(seen) if callable(found) else found
        return found if isinstance(found, Reply) else page(found, "text/plain")

    with Server(answer) as server:
        server.files, server.otherwise = files, page("Not found", status=404)
        env(ALL_PROXY=server.url)
        yield server
