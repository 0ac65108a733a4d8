"""Markdown, reStructuredText, source, JSON and plain text, and telling them apart."""

import pytest

from tests.support.extraction import SITE, at_anchor, convert, path_to, source
from websearch_cli.errors import WsearchError


def markdown(text):
    return convert(text, "text/markdown")


def rst(text):
    return convert(text, "text/plain", "doc.rst")


@pytest.mark.parametrize(
    ("name", "content_type", "body", "expected"),
    [
        ("README.md", "text/plain", "x", "markdown"),
        ("llms.txt", "text/plain", "# A", "markdown"),
        ("notes", "text/plain", "# A\n\n[b](https://b.example)", "markdown"),
        ("robots.txt", "text/plain", "# A comment\nDisallow: /", "text"),
        ("index.rst.txt", "text/plain", "x", "rst"),
        ("a.py?raw=1", "text/plain", "# setup", "code"),
        ("install", "text/plain", "#!/bin/sh", "code"),
        ("index.html", "text/plain", "<html><p>x", "code"),
        ("api", "application/problem+json", "{}", "json"),
        ("api", "text/plain", '{"a": 1}', "json"),
        ("contents/README.md", "application/json", '{"a": 1}', "json"),
        ("index.ts", "video/mp2t", "export {}", "code"),
        ("page", "", "<!DOCTYPE html><p>x", "html"),
        ("saved.html", "", "<p>x", "html"),
        ("README.md", "", "<div align=center>\n\n# A", "markdown"),
        ("-", "", "# News\r\r## 1.0\r", "markdown"),
        ("NEWS", "", "# News\r\n\r\n## 1.0\r\n", "markdown"),
        ("-", "", "---\ntags:\n  - a\n---\n\n# A\n\n## B", "markdown"),
        ("-", "", "# A comment\n\nkind: Pod\nspec:\n  a: 1", "yaml"),
        ("-", "", "from: me\nto: you\n\nHello", "text"),
        ("a", "application/x-yaml", "a: 1", "yaml"),
        ("-", "", '{"nbformat": 4, "cells": [{"cell_type": "raw", "source": "x"}]}', "notebook"),
        ("table.json", "", '{"cells": [1, 2]}', "json"),
    ],
)
def test_the_format_is_told_by_type_name_and_content(name, content_type, body, expected):
    assert convert(body, content_type, name).source == expected


@pytest.mark.parametrize(
    ("body", "content_type", "text"),
    [
        ("Grüße".encode("utf-16"), "text/plain", "Grüße"),
        ("<p>Grüße".encode("utf-16"), "text/html", "Grüße"),
        ("<html><p>Grüße".encode("utf-16"), "", "Grüße"),
        ("Grüße".encode("utf-8-sig"), "text/plain; charset=latin-1", "Grüße"),
        ("café".encode("latin-1"), 'text/plain; Charset="iso-8859-1"', "café"),
        ("“5 €”".encode("cp1252"), "text/plain; charset=iso-8859-1", "“5 €”"),
        ("<meta charset=shift_jis>日本語".encode("shift_jis"), "text/html", "日本語"),
        ("<p>café", "text/html; charset=nonsense", "café"),
        ("镕基".encode("gbk"), "text/plain; charset=gb2312", "镕基"),
        ("①㈱".encode("cp932"), "text/plain; charset=shift_jis", "①㈱"),
        ("“a”".encode("cp1252"), "text/plain; charset=us-ascii", "“a”"),
        ("똠".encode("cp949"), "text/markdown; charset=ks_c_5601-1987", "똠"),
        ("café-a", "text/plain; charset=punycode", "café-a"),
        ("\\u0041", "text/plain; charset=unicode_escape", "\\u0041"),
        ("if x:\r\n\tpass\x1b[31m\n", "text/x-python", "if x:\n\tpass\n"),
        ("one\n\f\nthree\u2028still\nfour\n", "text/plain", "one\n\nthree still\nfour\n"),
    ],
    ids=range(16),
)
def test_text_is_decoded_and_keeps_its_line_numbers(body, content_type, text):
    assert convert(body, content_type).text == text


@pytest.mark.parametrize(
    ("body", "content_type", "said"),
    [
        (b"\x89PNG\r\n", "image/png", "image/png"),
        (b"\x1f\x8b\x08\0", "text/plain", "binary"),
        (b" \n", "text/plain", "no text"),
    ],
)
def test_what_is_not_text_is_refused(body, content_type, said):
    with pytest.raises(WsearchError, match=said) as raised:
        convert(body, content_type)
    assert raised.value.code == "unreadable"


def test_markdown_headings_have_githubs_anchors():
    document = markdown(
        "Guide\n=====\n\n## Set-up & `use_it`\n\n## Usage\n\n## [Usage](u)\n\n"
        "## __init__ {#own}\n\n"
        '<a name="old"></a>\n\n## *Größe*\n\n```\n# comment\n```\n\n'
        "<!--\n# hidden\n-->\n\n> # quoted"
    )
    assert document.title == "Guide"
    assert [block.anchors for block in document.blocks if block.kind == "heading"] == [
        ("guide",),
        ("set-up--use_it",),
        ("usage",),
        ("usage-1",),
        ("own", "__init__"),
        ("old", "größe"),
    ]


def test_front_matter_gives_the_title_and_date_and_is_no_heading():
    document = markdown("---\ntitle: 'A: b'\ndate: 2026-02-03\n---\n\nText")
    assert (document.title, document.published) == ("A: b", "2026-02-03")
    assert [block.kind for block in document.blocks] == ["paragraph", "paragraph"]


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("# A\n- `timeout`\n\n  zebra", ["A", "timeout"]),
        ("# A\n- a\n  - b\n\nzebra", ["A"]),
        ("**-u**\n\n```\nx\n```\n\nzebra", ["-u"]),
        ("term\n: zebra", ["term"]),
        ("> [!WARNING]\n> zebra", ["Warning"]),
        ('!!! note "Mind"\n\n    zebra', ["Mind"]),
        ("!!! note\n    x\n\nzebra", []),
        (":::tip\nzebra\n:::", ["Tip"]),
        ("# A\n:::tip\n# B\n:::\nzebra", ["A"]),
        ("| a | b |\n|---|---|\n| zebra | 1 |", ["table"]),
        ('<h2 align="center">A</h2>\n\nzebra', ["A"]),
        ("<details>\n<summary><b>Windows</b></summary>\n\nzebra\n\n</details>", ["Windows"]),
        ("<details><summary>A</summary>\n\n- x\n</details>\n\nzebra", []),
        ("<details><summary>A</summary>\n\nx</details>\n\nzebra", []),
        ("<details>\n## A\nzebra\n</details>", ["A"]),
    ],
)
def test_markdown_text_stands_under_its_own_heading_or_term(text, path):
    assert path_to(markdown(text), "zebra") == path


def test_code_in_markdown_is_never_taken_for_a_link():
    document = markdown(
        "[a `]`](x 'T') `f[k](a/b)` g[k](a/b) \\[b](c) [d][ref] [e](#top)\n\n"
        "    table[key](a/b)\n\n[ref]: https://d.example"
    )
    assert [(document.text[a.label_start : a.label_end], a.url) for a in document.links] == [
        ("a `]`", f"{SITE}/docs/x"),
        ("d", "https://d.example"),
        ("e", f"{SITE}/docs/page#top"),
    ]


def test_rst_sections_are_no_fences():
    text = "=====\nGuide\n=====\n\nInstall\n~~~~~~~\n\nWords.\n\n"
    text += ".. _up_grade:\n\nUpgrade\n~~~~~~~\n\nMore.\n"
    document = rst(text)
    assert (document.text, document.title) == (text, "Guide")
    assert path_to(document, "More") == ["Guide", "Upgrade"]
    assert at_anchor(document, "up-grade") == "Upgrade\n~~~~~~~"
    assert not any(block.inner for block in document.blocks)


@pytest.mark.parametrize(
    ("text", "path", "kind"),
    [
        (".. class:: A\n\n   .. method:: b(x)\n\n      zebra", ["A", "b(x)"], "paragraph"),
        (".. class:: A\n\n   x\n\nzebra", [], "paragraph"),
        ("``-u``\n    zebra", ["-u"], "paragraph"),
        (".. warning::\n\n   zebra", ["Warning"], "paragraph"),
        ("Run::\n\n   a\n\n   zebra\n   -----", [], "code"),
        (".. code-block:: sh\n\n   zebra", [], "code"),
        ("- a\n\n  - zebra", ["item"], "item"),
        (".. list-table::\n   :header-rows: 1\n\n   * - A\n   * - zebra", ["table"], "row"),
        (".. csv-table::\n   :header: A, B\n\n   x, 1\n   zebra, 2", ["table"], "row"),
        ("=====  =\nA      B\n=====  =\nx      1\nzebra  2\n=====  =", ["table"], "row"),
    ],
)
def test_rst_text_stands_under_its_own_term(text, path, kind):
    document = rst(text)
    assert (path_to(document, "zebra"), document.blocks[-1].kind) == (path, kind)


def test_rst_links_are_spans():
    document = rst("See `the docs <https://d.example>`_ and ``a <b>``.")
    assert [(document.text[a.label_start : a.label_end], a.url) for a in document.links] == [
        ("the docs", "https://d.example")
    ]


@pytest.mark.parametrize(
    ("name", "text", "path"),
    [
        ("a.py", "# setup\nclass A:\n    def f(\n    ):\n        x\n\n        zebra", ["A", "f"]),
        ("a.py", "def f():\n    x\n\nzebra = 1", []),
        ("a.py", 'def f():\n    """\nclass B:\n"""\n    zebra', ["f"]),
        ("a.go", "func (s *S) Run() {\n\tzebra()\n}", ["Run"]),
        ("a.c", "static int run(int x) {\n  if (x) {\n    zebra();\n  }\n}", ["run"]),
        ("a.rs", "pub fn a() {\n}\nconst zebra: u8 = 1;", []),
        ("a.yml", "jobs:\n  test:\n    os: {{ x }} y\n  lint:\n    os: zebra", ["jobs", "lint"]),
        ("a.toml", "[a]\nx = 1\n[tool.b]\n\nzebra = 1", ["tool.b"]),
    ],
)
def test_source_lines_stand_under_their_definition_and_comments_are_no_headings(name, text, path):
    document = convert(text, "text/plain", name)
    assert (document.text, path_to(document, "zebra")) == (text, path)
    assert "heading" not in {block.kind for block in document.blocks}


def test_an_rfc_has_its_numbered_sections():
    text = "Request for Comments: 1\n\n1.  Scope\n\n1.1.  Terms\n\n   zebra\n"
    document = convert(text, "text/plain", "rfc1.txt")
    assert path_to(document, "zebra") == ["1. Scope", "1.1. Terms"]
    assert at_anchor(document, "section-1.1") == "1.1.  Terms"


def test_indented_text_stands_under_its_label_across_a_page_break():
    text = (
        "Request for Comments: 1\n\n2.  Flags\n\n   bit 0x01\n\n"
        "Author      Standards Track      [Page 4]\n\f\nRFC 1      Flags      May 2020\n\n"
        "      Set for a zebra.\n\n   bit 0x02:\n\n      Set for a giraffe.\n\n"
        "   bit 0x04  Set for a lion,\n      or a lynx.\n   bit 0x08\n      Set for a mule.\n"
    )
    document = convert(text, "text/plain", "rfc1.txt")
    assert path_to(document, "zebra") == ["2. Flags", "bit 0x01"]
    assert path_to(document, "giraffe") == ["2. Flags", "bit 0x02"]
    assert [source(document, block) for block in document.blocks[-2:]] == [
        "   bit 0x04  Set for a lion,\n      or a lynx.",
        "   bit 0x08\n      Set for a mule.",
    ]


def test_a_picture_embedded_in_markdown_is_left_out_unless_all_is_wanted():
    text = f"![chart](data:image/png;base64,{'A' * 5000})\n"
    short = convert(text, "text/markdown", full=False)
    assert (short.text, short.is_abridged) == ("![chart](data:…)\n", True)
    assert convert(text, "text/markdown", full=True).text == text
