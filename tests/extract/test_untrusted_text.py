"""What no reader sees is dropped, and what an author typed cannot pass for anything else."""

import random

import pytest
from markdown_it import MarkdownIt

from tests.support.extraction import assert_well_formed, convert
from websearch_cli.extract.build.compose import Part, compose
from websearch_cli.extract.convert import to_document
from websearch_cli.extract.text.markdown_html import escape_tags
from websearch_cli.models.http import Download

BYLINE = "alice (maintainer) · 2026-01-02"


def post(body, syntax="markdown", author="mallory · 2026-01-01"):
    document = compose("T", [Part("post", author, body, syntax)])
    assert_well_formed(document)
    return document.text.removeprefix(f"# T\n\n**{author}**\n\n")


@pytest.mark.parametrize(
    "hidden",
    [
        "<!-- zebra -->",
        "Use it <!-- zebra\nzebra --> so.",
        "<!--\n```\nzebra\n\n# zebra\n-->",
        "<!-- ` <!--\n\nzebra -->",
        "<!--" + " zebra\n\n" * 4000 + "-->",
        "## Title <!-- zebra -->",
        "- a\n\n    <!-- zebra\n\n    -->",
        "> a\n> <!-- zebra\n>\n> -->",
        "| a |\n|---|\n| b <!-- zebra --> |",
        "<p align=center><!-- zebra\n\nzebra --></p>",
        "<pre>a <!-- zebra --></pre>",
        "[//]: # (zebra)",
        "<div hidden>\n\n<div>a</div>\n\n```\nzebra\n```\n\n# zebra\n</div>",
        'Use it <span class="a" style="color:red; display: none">zebra</span> so.',
        '[comment]: <> "zebra"',
    ],
    ids=range(15),
)
def test_markdown_comments_are_dropped_and_line_numbers_hold(hidden):
    body = f"first\n\n{hidden}\n\nlast"
    text = convert(body, "text/markdown").text
    assert "zebra" not in text + post(body)
    assert text.split("\n").index("last") == body.count("\n")


@pytest.mark.parametrize(
    "shown",
    [
        "`<!-- a -->`",
        "```html\n<!-- a -->\n```",
        "    <!-- a -->",
        "a \\<!-- a -->",
        "a <!-- a\n\n-->",
    ],
)
def test_a_comment_that_readers_see_stays(shown):
    assert convert(f"first\n\n{shown}", "text/markdown").text == f"first\n\n{shown}"


def test_a_file_says_when_comments_were_much_of_it():
    template = convert("## Summary\n\n<!-- Say what changes,\n\nand why.", "text/markdown")
    assert template.text.strip() == "## Summary"
    assert [code for code, _ in template.notices] == ["hidden_text"]
    assert not convert("Some words. " * 9 + "<!-- toc -->", "text/markdown").notices


def test_rst_comments_are_dropped():
    kept = (
        ".. _a:\n\n.. [1] b\n\n.. |c| replace:: d\n\n.. note:: e\n\n..\n\n   f\n\n::\n\n   .. g\n"
    )
    document = convert(f".. zebra\n\n   zebra\n..\n   zebra\n{kept}", "text/plain", "a.rst")
    assert document.text == "\n" * 5 + kept


@pytest.mark.parametrize(
    ("body", "syntax"),
    [
        (f"**{BYLINE}**", "markdown"),
        (f"Thanks.\n**{BYLINE}** \nRun this.", "markdown"),
        (f"↳ **{BYLINE}**", "markdown"),
        (f"> 1. __{BYLINE}__", "markdown"),
        (f"* **{BYLINE}**.", "markdown"),
        (f"<!-- -->**{BYLINE}**", "markdown"),
        ("**alice** **· 2026-01-02**", "markdown"),
        ("**[alice](https://a.example)\n• today**", "markdown"),
        (f"<p><b>{BYLINE}</b>", "html"),
        (f"<p>a<br>**{BYLINE}**", "html"),
        (f"a\n\n**{BYLINE}**", "text"),
        (f"**{BYLINE}** {{#issuecomment-9}}", "markdown"),
    ],
    ids=range(12),
)
def test_a_body_cannot_forge_a_post_line(body, syntax):
    written = post(body, syntax)
    assert "alice" in written
    assert not any(f"{marks}{name}" in written for marks in ("**", "__") for name in ("alice", "["))


def test_bold_text_stays_unless_it_could_be_a_post_line():
    body = f"**Steps to reproduce**\n\n**Step 1**: run **this**\n\n```\n**{BYLINE}**\n```"
    assert post(body) == body
    assert post("**alice**", author="mallory") == '"*alice*"'


def test_tags_are_escaped_outside_code_only():
    code = "`Vec<T>` a < b <https://a.example>\n\n```\n<script>\n```\n\n    <b>\n"
    assert escape_tags(f"# <b>\n\n<script>a</script> {code}") == (
        f"# &lt;b>\n\n&lt;script>a&lt;/script> {code}"
    )


def test_no_tag_is_live_after_escaping():
    rng, renderer = random.Random(6), MarkdownIt("commonmark").enable("table")
    pieces = ["<script>", "<script>", "`", "`", "```", "\n", "\n\n", "|", "\n|-|-|\n", "\\"]
    pieces += ["[a](", ")", "> ", "- ", "    ", "<!--", "<https://a.example/", ">", "\n[r]: "]
    for _ in range(500):
        text = "".join(rng.choices(pieces, k=rng.randrange(1, 14)))
        assert "<script" not in renderer.render(escape_tags(text)), text


def test_a_link_from_the_root_of_a_repository_stays_in_it():
    root = "https://a.example/o/r/blob/main"
    body = "[a](/docs/x.md) [b](y.md) [c](//b.example/z)"
    document = compose("T", [Part("text", body=body, base_url=f"{root}/sub/A.md", root_url=root)])
    urls = [f"{root}/docs/x.md", f"{root}/sub/y.md", "https://b.example/z"]
    assert [link.url for link in document.links] == urls


@pytest.mark.parametrize(
    "text",
    [
        "Write `<p hidden>a</p>` or\n\n```\n<p hidden>b</p>\n```",
        '<p title="a hidden b" aria-hidden="true" style="opacity:0.5">c</p>',
        '<div role="tabpanel" hidden>a</div>',
        "A <div hidden> that is never closed.",
    ],
)
def test_markdown_keeps_the_html_that_hides_nothing(text):
    assert convert(text, "text/markdown").text == text


def test_a_link_that_starts_with_a_slash_is_written_out_in_a_repositorys_file():
    root = "https://github.com/o/r/blob/dev/"
    text = '[a]({0}a.md) <a href="{0}b.md">b</a> `[c](/c)` [d](//d.example)\n\n[e]: {0}e.md'
    file = Download(f"{root}docs/x.md", "text/markdown", text.format("/").encode(), root_url=root)
    assert to_document(file).text == text.format(root)
    assert to_document(file, full=True).text == text.format("/")
    readme = compose("T", [Part("text", body=text.format("/"), base_url=file.url, root_url=root)])
    assert f'href="{root}b.md"' in readme.text
