"""Documents that site readers put together, and documents as bytes."""

import subprocess
import sys

import pytest

from tests.support.extraction import assert_well_formed, at_anchor, path_to
from websearch_cli.extract.build.compose import Part, compose
from websearch_cli.extract.serialize import dumps, loads

THREAD = [
    Part(
        "post",
        "ann, 2026-01-02",
        "See [this](../2).",
        anchors=("p1",),
        base_url="https://a.example/i/1",
    ),
    Part("heading", "Answers"),
    Part("post", "bob", "<p>Use <code>x</code></p>", "html"),
    Part("post", "cy", "Thanks\n---", "text", depth=1),
    Part("text", body="x = 1\n", syntax="code", language="py"),
]


def test_a_thread_is_written_in_order_with_replies_under_their_posts():
    document = compose("Why?", THREAD, published="2026-01-02")
    assert_well_formed(document)
    assert document.text == (
        "# Why?\n\n**ann, 2026-01-02**\n\nSee [this](https://a.example/2).\n\n## Answers\n\n"
        "**bob**\n\nUse `x`\n\n↳ **cy**\n\nThanks\n---\n\n```py\nx = 1\n```"
    )
    assert (document.source, document.title, document.published) == ("site", "Why?", "2026-01-02")
    assert path_to(document, "Thanks") == ["Why?", "Answers", "bob", "cy"]
    assert path_to(document, "x = 1") == ["Why?", "Answers"]
    assert at_anchor(document, "p1") == "**ann, 2026-01-02**"


@pytest.mark.parametrize(
    ("body", "syntax", "written"),
    [
        ("# p2\n\nx", "markdown", "### p2\n\nx"),
        ("p2\n==", "markdown", "### p2"),
        ("<h1 id=p2>T</h1><pre>x", "html", "### T\n\n```\nx\n```"),
        ("~~~~py\nx", "markdown", "~~~~py\nx\n~~~~"),
        ("```\nx\n\n", "markdown", "```\nx\n```"),
        ("- a\n\n  ```\n  x", "markdown", "- a\n\n  ```\n  x\n  ```"),
    ],
)
def test_nothing_in_a_body_reaches_past_its_post(body, syntax, written):
    parts = [Part("post", "ann", body, syntax), Part("post", "bob", "Next", anchors=("p2",))]
    document = compose("T", parts)
    assert_well_formed(document)
    assert document.text == f"# T\n\n**ann**\n\n{written}\n\n**bob**\n\nNext"
    assert (path_to(document, "Next"), at_anchor(document, "p2")) == (["T", "bob"], "**bob**")


def test_damaged_bytes_are_refused():
    data = dumps(compose("Why?", THREAD))
    flipped = [data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :] for at in range(len(data))]
    for damaged in (*flipped, *(data[:length] for length in range(len(data)))):
        with pytest.raises(ValueError, match="damaged"):
            loads(damaged)


def test_loading_imports_no_parser():
    program = (
        "import sys, websearch_cli.extract.serialize, websearch_cli.extract.convert;"
        "print({'turbohtml', 'markdown_it', 'pypdfium2'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.strip() == "set()"


def test_a_body_in_rst_has_its_sections_and_links_and_no_comments():
    body = "Use\n===\n\n.. unseen\n\nSee `the guide <a.html>`_.\n"
    document = compose("T", [Part("text", body=body, syntax="rst", base_url="https://b.example/")])
    assert_well_formed(document)
    assert (
        " ".join(document.text.split()) == "# T ## Use See [the guide](https://b.example/a.html)."
    )
    assert path_to(document, "See") == ["T", "Use"]
