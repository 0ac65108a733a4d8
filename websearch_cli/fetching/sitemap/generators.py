"""The indexes that documentation generators write: Sphinx, MkDocs, Zensical, rustdoc, Javadoc.

Each parser takes a file's bytes and URL, and returns None for content that is not its format.
"""

import html
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from urllib.parse import quote, urljoin

from ...text import printable
from ...urls import absolute_url
from .entries import DAMAGED, MAX_ENTRIES, TOO_MANY, IndexEntry, SiteIndex, WordIndex, index_of
from .parsers import unpack

_MAX_INVENTORY_LINE = 2000
# So many words are enough to tell the pages' sizes.
_SAMPLED_WORDS = 6000
# Sphinx generates these pages for every site.
_SPHINX_GENERATED = ("genindex", "modindex", "py-modindex", "search")
# A word of searchindex.js and its pages. Older versions leave most keys unquoted.
_POSTING = r'\s*+(?:"([^"\\]*+(?:\\.[^"\\]*+)*+)"|([\w$]++)):\s*+(?:\[([0-9, ]*+)\]|([0-9]++)),?'
# What reading JSON of another shape raises.
_WRONG_SHAPE = (ValueError, TypeError, LookupError, AttributeError, RecursionError)


class Generator(NamedTuple):
    name: str
    # Matches the HTML of its pages. The groups, joined, are the way to the folder of its files.
    mark: bytes
    files: tuple[str, ...]


GENERATORS = (
    Generator(
        "Sphinx", rb'(?:src|href)="([^"\s]{0,200}?)\b_static/', ("objects.inv", "searchindex.js")
    ),
    Generator(
        "MkDocs and Zensical",
        rb"""(?:var base_url = |"base": ?)["']([./]*)["']""",
        ("search/search_index.json", "search.json", "objects.inv"),
    ),
    Generator(
        "rustdoc",
        rb'data-root-path="([./]*)"[^<>]{0,300}?data-current-crate="(\w+)"',
        ("all.html",),
    ),
    Generator("Javadoc", rb'pathtoroot = "([./]*)"', ("package-search-index.js",)),
)


def announced_files(body: bytes, url: str) -> tuple[str, ...]:
    """Return the folder and then the names of the indexes of the page's generator, if it shows."""
    for generator in GENERATORS:
        if found := re.search(generator.mark, body):
            way = b"".join(found.groups()).decode(errors="replace")
            if root := absolute_url(url, way.rstrip("/") + "/" if way else "./"):
                return root, *generator.files
    return ()


def parse_inventory(body: bytes, url: str) -> SiteIndex | None:
    """Read Sphinx's objects.inv."""
    *header, packed = body.split(b"\n", 4)
    if len(header) < 4 or header[0].strip() != b"# Sphinx inventory version 2":
        return None
    data, problem = unpack(packed)
    *lines, rest = data.decode(errors="replace").split("\n", MAX_ENTRIES)
    if len(lines) == MAX_ENTRIES and rest:
        problem = TOO_MANY
    whole_lines = lines if problem else [*lines, rest]
    return index_of(_inventory_entries(whole_lines), urljoin(url, "."), problem)


def _inventory_entries(lines: list[str]) -> Iterator[IndexEntry]:
    # The name and the title may hold spaces, and the location may be empty.
    fields = re.compile(r" ([^\s:]++):(\S++) (-?\d++) (\S*+) ")
    for line in lines:
        if len(line) > _MAX_INVENTORY_LINE or not (found := fields.search(line)):
            continue
        name, title = line[: found.start()], line[found.end() :].strip()
        domain, role, _, location = found.groups()
        if location.endswith("$"):
            location = location[:-1] + name
        if title in ("-", "<no title>"):
            title = name
        if domain != "std" or role not in ("doc", "label"):
            yield IndexEntry(location, title, name)
        elif role == "doc" or name not in _SPHINX_GENERATED:
            yield IndexEntry(location, title)


def parse_sphinx_index(body: bytes, url: str) -> SiteIndex | None:
    """Read Sphinx's searchindex.js. Decoding all of it would take ten times its size in memory."""
    text = body.decode("utf-8-sig", "replace")
    if not re.match(r"\s*Search\.setIndex\(", text):
        return None
    try:
        links = [f"./{quote(name)}.html" for name in _json_value(text, "docnames", r"\[")]
        titles = [_without_tags(title) for title in _json_value(text, "titles", r'\[\s*"')]
        entries = [IndexEntry(*page) for page in zip(links, titles, strict=True)]
        entries += [
            IndexEntry(f"{links[number]}#{anchor}", title)
            for title, places in _json_value(text, "alltitles", r"\{", {}).items()
            for number, anchor in places
            if anchor and title != titles[number]
        ]
        words = _postings(text)
    except _WRONG_SHAPE:
        return SiteIndex(problem=DAMAGED)
    index = index_of(entries, url)
    pages = [entry.url for entry in index.entries[: len(links)] if "#" not in entry.url]
    if len(pages) < len(links):
        return index._replace(problem=index.problem or DAMAGED)
    sample = list(words.values())[:: len(words) // _SAMPLED_WORDS + 1]
    counts = Counter(",".join(sample).split(","))
    sizes = [counts[str(number)] for number in range(len(pages))]
    return index._replace(has_text=True, words=WordIndex(pages, sizes, words))


def _json_value(text: str, key: str, start: str, default: object = None) -> Any:
    """Decode the value of the key that begins with the pattern `start`."""
    if not (found := re.search(rf'{key}(?<=[{{,\s"]{key})"?:\s*(?={start})', text)):
        return default
    return json.JSONDecoder().raw_decode(text, found.end())[0]


def _postings(text: str) -> dict[str, str]:
    """Return the words of the text and of the titles together, in lower case."""
    words: dict[str, str] = {}
    posting = re.compile(_POSTING)
    for key in ("terms", "titleterms"):
        starts = re.finditer(rf'{key}(?<=[{{,\s"]{key})"?:\s*\{{', text)
        # An earlier one is a module of that name.
        place = max(start.end() for start in starts)
        while found := posting.match(text, place):
            word = found[1] or found[2] or ""
            numbers = (found[3] or found[4] or "").replace(" ", "")
            word = (json.loads(f'"{word}"') if "\\" in word else word).lower()
            words[word] = f"{words[word]},{numbers}" if word in words else numbers
            place = found.end()
        if not text[place : place + 100].lstrip().startswith("}"):
            raise ValueError
    return words


def _without_tags(title: str) -> str:
    return html.unescape(re.sub(r"<[^<>]*+>", "", title))


def with_folder_addresses(index: SiteIndex, links: Iterable[IndexEntry]) -> SiteIndex:
    """Turn `a.html` into `a/` if the site links to its pages so. searchindex.js does not tell."""
    if not index.words:
        return index
    guessed = set(index.words.pages)
    folders = {page: page.removesuffix(".html").removesuffix("/index") + "/" for page in guessed}
    # The first entries are the inventory's, if there is one. An index page may go by either.
    known = {entry.url.partition("#")[0] for entry in (*links, *index.entries[:50])}
    if not any(folders[page] in known for page in guessed if not page.endswith("/index.html")):
        return index

    def moved(url: str) -> str:
        page, mark, fragment = url.partition("#")
        return folders.get(page, page) + mark + fragment

    return index._replace(
        entries=tuple(entry._replace(url=moved(entry.url)) for entry in index.entries),
        words=index.words._replace(pages=list(map(moved, index.words.pages))),
    )


def parse_mkdocs_index(body: bytes, url: str) -> SiteIndex | None:
    """Read MkDocs' search/search_index.json, or Zensical's search.json."""
    try:
        data = json.loads(body)
        # Locations start from the root of the docs, and MkDocs puts its index one folder down.
        items, root = (data["docs"], "..") if "docs" in data else (data["items"], ".")
        entries = [
            IndexEntry(item["location"], _plain(item.get("title")), text=_plain(item.get("text")))
            for item in items
            if isinstance(item, dict) and isinstance(item.get("location"), str)
        ]
    except _WRONG_SHAPE:
        return None
    index = index_of(entries, urljoin(url, root))
    return index._replace(has_text=not index.problem and any(entry.text for entry in entries))


def _plain(value: object) -> str:
    """Remove the few tags that the Material theme keeps. Other angle brackets are text."""
    if not isinstance(value, str):
        return ""
    value = re.sub(r"</?(?:p|pre|li|ol|ul)>", " ", value)
    return printable(html.unescape(re.sub(r"</?(?:code|sub|sup|small)>", "", value)))


def parse_rustdoc_items(body: bytes, url: str) -> SiteIndex | None:
    """Read a crate's all.html. The form of rustdoc's own search index changes too often."""
    if b'content="rustdoc"' not in body:
        return None
    crate = url.split("/")[-2]
    item = r"""<li><a href=["']([\w/]++\.\w++\.html)["']>([\w:]++)</a>"""
    items = re.findall(item, body.decode(errors="replace"))
    modules = dict.fromkeys(link.rpartition("/")[0] for link, _ in items)
    items += [(f"./{path}/index.html", path.replace("/", "::")) for path in modules if path]
    entries = (IndexEntry(link, f"{crate}::{name}", f"{crate}::{name}") for link, name in items)
    return index_of(entries, url) if items else None


def parse_javadoc_index(body: bytes, url: str) -> SiteIndex | None:
    """Read Javadoc's index of packages, types or members. The first lists the other two."""
    text = body.decode("utf-8-sig", "replace")
    if not (found := re.match(r"(package|type|member)SearchIndex\s*=\s*", text)):
        return None
    try:
        items = json.JSONDecoder().raw_decode(text, found.end())[0]
        index = index_of(filter(None, (_javadoc_entry(found[1], item) for item in items)), url)
    except _WRONG_SHAPE:
        return SiteIndex(problem=DAMAGED)
    others = (urljoin(url, f"{kind}-search-index.js") for kind in ("type", "member"))
    return index._replace(children=tuple(others)) if found[1] == "package" else index


def _javadoc_entry(kind: str, item: dict[str, str]) -> IndexEntry | None:
    """The keys are m for module, p for package, c for class, l for label and u for URL."""
    label, package = item["l"], item.get("p", "").replace("<Unnamed>", "")
    folder = f"./{package.replace('.', '/')}/".replace("//", "/")
    if kind == "member":
        title = f"{package}.{item['c']}.{label}".lstrip(".")
        link = f"{folder}{item['c']}.html#{item.get('u') or item.get('url') or label}"
        return IndexEntry(link, title, title.partition("(")[0])
    if "u" in item or "url" in item:  # A list of all packages or types.
        return None
    if kind == "type":
        name = f"{package}.{label}".lstrip(".")
        return IndexEntry(f"{folder}{label}.html", name, name)
    path = f"{item.get('m', '.')}/{label.replace('.', '/')}"
    return IndexEntry(f"./{path}/package-summary.html", label, label)


def with_module_addresses(index: SiteIndex, root: str) -> SiteIndex:
    """Move Javadoc's types into their modules' folders, which only its packages name."""
    folders = {
        root + entry.name.replace(".", "/"): entry.url.rpartition("/")[0]
        for entry in index.entries
        if entry.url.endswith("/package-summary.html")
    }

    def moved(entry: IndexEntry) -> IndexEntry:
        folder = entry.url.rpartition("/")[0]
        return IndexEntry(folders.get(folder, folder) + entry.url[len(folder) :], *entry[1:])

    return index._replace(entries=tuple(map(moved, index.entries))) if folders else index


PARSERS = {
    "objects.inv": parse_inventory,
    "searchindex.js": parse_sphinx_index,
    "search/search_index.json": parse_mkdocs_index,
    "search.json": parse_mkdocs_index,
    "all.html": parse_rustdoc_items,
    "package-search-index.js": parse_javadoc_index,
}
