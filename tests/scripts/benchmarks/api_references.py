"""Whether one look-up gives a method's own signature and description, and nothing of another's.

    python -m tests.scripts.benchmarks.api_references SEED FOLDER... [-v]

A folder holds rustdoc's or Javadoc's pages. The right answers are read from them with lxml.
"""

import random
import re
import statistics
import sys
from pathlib import Path
from typing import NamedTuple

import lxml.html

from tests.support.reading import show
from websearch_cli.errors import WsearchError
from websearch_cli.extract.convert import to_document
from websearch_cli.models.http import Download
from websearch_cli.text import tokens_in

METHODS = 100
ALLOWANCE = 6000


class Method(NamedTuple):
    anchor: str
    name: str
    signature: str
    description: str


def letters(text):
    return re.sub(r"[\W_]+", "", re.sub(r"\]\(http[^ )]*\)", "", text))


def first_words(elements):
    return letters(elements[0].text_content())[:60] if elements else ""


def methods_of(markup):
    page = lxml.html.fromstring(markup)
    for popup in page.find_class("notable-traits"):
        popup.drop_tree()
    for item in page.xpath("//*[starts-with(@id, 'method.') or starts-with(@id, 'tymethod.')]"):
        name = re.split("[.-]", item.get("id"))[1]
        text = item.xpath("parent::summary/following-sibling::div[@class='docblock']/p")
        signature = "".join(letters(header.text_content()) for header in item.xpath("h4"))
        yield Method(item.get("id"), name, signature, first_words(text))
    for item in page.xpath("//section[@id='method-detail']//section[@class='detail']"):
        signature = letters(item.find_class("member-signature")[0].text_content())
        text = item.xpath(".//div[@class='block'][not(span[@class='descfrm-type-label'])]")
        yield Method(item.get("id"), item.findtext("h3"), signature, first_words(text))


def drawn(folder, seed):
    """Yield one described method from each of some pages, with the page's other methods."""
    chance = random.Random(seed)
    paths = sorted(path for path in folder.rglob("*.html") if "class-use" not in path.parts)
    for path in chance.sample(paths, len(paths)):
        markup = path.read_bytes()
        methods = list(methods_of(markup)) if re.search(b'id="(ty)?method', markup) else []
        if described := [method for method in methods if method.description]:
            yield path, chance.choice(described), methods


def is_right(document, method, others, **view):
    """A section holds no other method. Other places may follow the definition that is found."""
    try:
        content = show(document, ALLOWANCE, **view).content
    except WsearchError:
        return False, 0
    shown = letters(content)
    own, described = shown.find(method.signature), shown.rfind(method.description)
    if own < 0 or described < own:
        return False, 0
    end = shown.find(method.description, own) if "find" in view else len(shown)
    rest = shown[:end].replace(method.signature, "")
    return not any(other.signature in rest for other in others), tokens_in(len(content))


def score(folder, seed):
    results = {"--section ANCHOR": [], "--section NAME": [], "--find NAME": []}
    for _, (path, method, methods) in zip(range(METHODS), drawn(folder, seed), strict=False):
        document = to_document(Download("file:///page.html", "text/html", path.read_bytes()))
        others = [m for m in methods if m.signature not in method.signature]
        views = [{"section": (method.anchor,)}]
        # A name that several methods share does not say which is meant.
        if sum(m.name == method.name for m in methods) == 1:
            views += [{"section": (method.name,)}, {"find": (method.name,)}]
        for rows, view in zip(results.values(), views, strict=False):
            rows.append(is_right(document, method, others, **view))
            if "-v" in sys.argv and not rows[-1][0]:
                print("  missed", path, view)
    for way, rows in results.items():
        tokens = statistics.median([size for right, size in rows if right] or [0])
        print(f"{folder} {way}: {sum(r for r, _ in rows)} of {len(rows)}, median {tokens} tokens")


if __name__ == "__main__":
    for folder in (argument for argument in sys.argv[2:] if argument != "-v"):
        score(Path(folder), int(sys.argv[1]))
