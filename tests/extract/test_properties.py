"""What holds for generated documents of every format."""

import json
import random
import re
import textwrap

import pytest

from tests.support.extraction import (
    assert_well_formed,
    convert,
    download,
    path_to,
    pdf_bytes,
    pdf_text,
    pdf_writer,
)
from websearch_cli.extract.build.compose import Part, compose
from websearch_cli.extract.convert import to_document
from websearch_cli.extract.serialize import dumps, loads

# Pieces that are put together in any order, so most results are malformed.
HTML = [
    *(
        f"<{end}{tag}>"
        for end in ("", "", "/")
        for tag in re.findall(
            r"\w+", "h1 h3 p ul ol li dl dt dd table tr td th pre code b del blockquote br hr a"
        )
    ),
    "<a href=/x>", "<td colspan=2 rowspan=2>", "<div class=note>", "</div>", "<p id=same>",
    "<details><summary>", "</summary>", "<img src=i alt='a cat'>", "<input type=checkbox>",
    "<caption>", "<aside>", "|", "`", "# ", "\x1b", "\n",
]  # fmt: skip
MARKDOWN = [
    "\n", "\n", "\n\n", "# ", "- ", "1. ", "> ", "  ", "    ", "```", "\n===\n", "\n---\n", "|",
    "`", "\n|-|-|\n", "[a](b)", "![a](b)", "[", "]", "**b**", "\n:::note\n", "\n:::\n",
    "\n!!! tip\n", "\n: ", "<!-- -->", "-->", "> [!NOTE]\n", "\n[r]: /u\n", "\r", "\f",
    "<a id='x'></a>",
]  # fmt: skip
RST = [
    "\n", "\n", "\n\n", "   ", "\n====\n", "\n----\n", "- ", "::", ".. note::", ".. function:: f",
    "\n.. _x:\n", "\n+--+\n", "\n+==+\n", "\n==  ==\n", "`a <b>`_", ".. code::", "\t",
]  # fmt: skip
SOURCE = ["\n", "\n\n", "    ", "def f():\n", "class A {\n", "}", '"""', "# ", "\f"]
JSON = ["{", "}", "[", "]", ",", ",", '"', "\\", '"k":', "\n", " ", "1" * 300, "//", "/*"]
YAML = ["\n", "\n", "\n  ", "\n- ", ": ", ": ", ":\n  ", "[", "]", "{", "}", ", ", " # ", " &a "]
YAML += [" *a ", ": |\n  ", "\n---\n", "? ", "'", " !t ", "😀"]
SOUPS = {
    "page.html": ("text/html", HTML),
    "a.md": ("text/plain", MARKDOWN),
    "a.rst": ("text/plain", RST),
    "a.py": ("text/plain", SOURCE),
    "a.json": ("text/plain", JSON),
    "a.yaml": ("text/plain", YAML),
    "a.txt": ("text/plain", RST),
}


def soup(rng, pieces):
    """Pieces with numbered words among them, and those words."""
    count = rng.randrange(1, 14)
    words = [f"word{n}x" for n in range(count)]
    return "".join("".join(rng.choices(pieces, k=rng.randrange(5))) + w for w in words), words


@pytest.mark.parametrize("name", SOUPS)
def test_any_input_gives_a_well_formed_document_with_all_its_words(name):
    rng = random.Random(name)
    content_type, pieces = SOUPS[name]
    for _ in range(400):
        body, words = soup(rng, pieces)
        document = convert(body, content_type, name)
        assert set(re.findall(r"word\d+x", document.text)) == set(words), body
        assert loads(dumps(document)) == document
        if content_type != "text/html":
            assert document.text == re.sub(r"\r\n?", "\n", body.replace("\f", "")) or "<!--" in body


@pytest.mark.parametrize(
    ("syntax", "pieces"), [("markdown", MARKDOWN), ("html", HTML)], ids=["md", "html"]
)
def test_any_body_stays_within_its_post(syntax, pieces):
    rng = random.Random(syntax)
    for _ in range(200):
        body, words = soup(rng, pieces)
        parts = [Part("post", "ann", body, syntax), Part("post", "bob", "last")]
        document = compose("T", parts)
        assert_well_formed(document)
        assert {tuple(path_to(document, word)[:2]) for word in words} == {("T", "ann")}, body
        assert path_to(document, "last") == ["T", "bob"]


def outline(rng, path=()):
    """A tree of sections as (path, children). Each name is unique and holds no other."""
    count = rng.randrange(len(path) == 0, 3) if len(path) < 4 else 0
    return [
        (own := (*path, f"{path[-1][:-1] if path else 's'}{n}x"), outline(rng, own))
        for n in range(count)
    ]


def paths(tree):
    return [found for path, children in tree for found in (path, *paths(children))]


def nested(template, indent=""):
    def write(tree):
        return "".join(
            template.format(
                name=path[-1],
                level=len(path),
                marks="#" * len(path),
                rule="=-~^"[len(path) - 1] * 9,
            ).replace("CHILDREN", textwrap.indent(write(children), indent))
            for path, children in tree
        )

    return write


def as_json(tree):
    def value(nodes):
        return {p[-1]: {"text": f"in_{p[-1]}", **value(more)} for p, more in nodes}

    return json.dumps(value(tree))


def as_pdf(tree):
    writer, bookmarks = pdf_writer(*(pdf_text(f"in_{p[-1]}") for p in paths(tree))), {}
    for page, path in enumerate(paths(tree)):
        bookmarks[path] = writer.add_outline_item(
            title=path[-1], page_number=page, parent=bookmarks.get(path[:-1])
        )
    return pdf_bytes(writer)


WRITERS = {
    "headings.html": nested("<h{level}>{name}</h{level}><p>in_{name}</p>CHILDREN"),
    "terms.html": nested("<dl><dt>{name}<dd>CHILDREN<p>in_{name}</dl>"),
    "items.html": nested("<ul><li><code>{name}</code>CHILDREN<p>in_{name}</ul>"),
    "headings.md": nested("{marks} {name}\n\nin_{name}\n\nCHILDREN"),
    "items.md": nested("- `{name}`\n\nCHILDREN  in_{name}\n\n", "  "),
    "headings.rst": nested("{name}\n{rule}\n\nin_{name}\n\nCHILDREN"),
    "terms.rst": nested(".. class:: {name}\n\nCHILDREN   in_{name}\n\n", "   "),
    "classes.py": nested("class {name}:\nCHILDREN    in_{name}\n", "    "),
    "keys.json": as_json,
    "keys.yaml": nested("{name}:\nCHILDREN  text: in_{name}\n", "  "),
    "bookmarks.pdf": as_pdf,
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_text_is_found_under_exactly_its_own_names(name):
    rng = random.Random(name)
    for _ in range(15):
        tree = outline(rng)
        document = convert(
            WRITERS[name](tree), "text/html" if "html" in name else "text/plain", name
        )
        for path in paths(tree):
            found = path_to(document, f"in_{path[-1]}")
            assert found == list(path)


class Cancelled(Exception):
    pass


# A PDF is read by another process, and test_pdf.py tests how that one is stopped.
@pytest.mark.parametrize("name", [name for name in WRITERS if "pdf" not in name])
def test_long_work_is_checked_often_and_stops_with_the_callers_own_error(name):
    tree = [((f"s{n}x",), []) for n in range(3000)]
    page = download(WRITERS[name](tree), "text/html" if "html" in name else "text/plain", name)
    calls = []

    def check():
        calls.append(None)
        if len(calls) == 20:
            raise Cancelled

    with pytest.raises(Cancelled):
        to_document(page, full=True, check=check)
