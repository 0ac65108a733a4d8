"""Fragments, sections, offsets and the outline."""

import pytest

from tests.support.reading import FILLER, html, show, text_file
from websearch_cli.errors import WsearchError

GUIDE = html(
    "<h1>Guide</h1><p>Intro.</p><h2 id=setup>2.1. Install it</h2><p>Run pip for a zebra.</p>"
    "<h3>Usage</h3><p>One.</p><h2>API</h2>"
    "<dl><dt>class json.Encoder(indent=None)</dt><dd>Encodes a zebra.</dd>"
    "<dt>-f</dt><dt>--[no-]force</dt><dd>Forces.</dd><dt>-F</dt><dd>Fixes.</dd></dl>"
    "<h3>Usage</h3><p>Two.</p>"
)
INSTALL = "## 2.1. Install it\n\nRun pip for a zebra.\n\n### Usage\n\nOne."


@pytest.mark.parametrize(
    "name", ["setup", "#setup", "{#setup}", "2.1. Install it", "install it", "## Install It"]
)
def test_a_section_is_named_by_anchor_or_title_and_ends_where_it_should(name):
    assert show(GUIDE, section=name) == (INSTALL, False, None, None, {})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("json.Encoder", "Encodes a zebra."),
        ("Encoder", "Encodes a zebra."),
        ("-f", "Forces."),
        ("--no-force", "Forces."),
        ("-F", "Fixes."),
    ],
)
def test_a_definition_is_a_section(name, text):
    term, definition = show(GUIDE, section=name).content.split("\n\n")
    assert (term[:2], definition.strip()) == ("- ", text)


def test_a_repeated_title_gives_the_first_and_names_the_others():
    shown = show(GUIDE, section="Usage")
    assert shown.content == "### Usage\n\nOne."
    assert shown.warnings["section_ambiguous"].endswith("Others: --section usage-1.")
    assert show(GUIDE, section="usage-1").content == "### Usage\n\nTwo."


def test_an_unknown_section_is_refused_with_the_nearest_titles():
    with pytest.raises(WsearchError) as raised:
        show(GUIDE, section="instal")
    assert raised.value.code == "usage"
    assert raised.value.hint.startswith('Nearest: "2.1. Install it" (#setup)')


def test_a_fragment_reads_on_but_limits_a_query_to_its_section():
    assert show(GUIDE, fragment="setup").content.startswith(f"{INSTALL}\n\n## API")
    for view in ({"fragment": "setup"}, {"section": "setup"}):
        content = show(GUIDE, query="zebra", **view).content
        assert ("Run pip" in content, "Encodes" in content) == (True, False)
    warnings = show(GUIDE, query="encodes", section="setup").warnings
    assert warnings["no_match"].startswith("Nothing in the part of the page that was searched")


@pytest.mark.parametrize("fragment", ["gone", "L3", "page=1"])
def test_an_unknown_fragment_warns_and_reads_from_the_top(fragment):
    shown = show(GUIDE, fragment=fragment)
    assert (shown.content, list(shown.warnings)) == (GUIDE.text, ["fragment"])


@pytest.mark.parametrize("fragment", ["top", ":~:text=zebra"])
def test_a_fragment_that_browsers_take_for_the_top_does_not_warn(fragment):
    assert show(GUIDE, fragment=fragment) == (GUIDE.text, False, None, None, {})


def test_a_read_from_a_table_row_has_the_header():
    page = html("<table><tr><th>A<th>B<tr><td>1<td>2<tr id=r><td>3<td>4</table>")
    assert show(page, fragment="r").content == "| A | B |\n| --- | --- |\n[…]\n| 3 | 4 |"


def test_headings_of_a_markdown_file_have_github_s_anchors():
    page = text_file("a.md", "Guide\n=====\n\n## Usage\n\none\n\nUsage\n-----\n\ntwo\n")
    assert show(page, fragment="usage-1").content == "Usage\n-----\n\ntwo\n"
    assert show(page, fragment="user-content-usage").content.startswith("## Usage")
    assert show(page, query="two").content.endswith("## Usage {#usage-1}\n\ntwo")


def test_text_that_looks_like_markup_is_no_heading_or_fence():
    page = html(
        f"<h1>Guide</h1><p># of retries.</p><p>```</p>{FILLER}<p>The zebra.</p><h2>Real</h2>"
    )
    assert show(page, 50, query="zebra").content == "# Guide {#guide}\n\n[…]\n\nThe zebra.\n\n[…]"
    assert show(page, fragment="real").content == "## Real"


def test_lines_of_a_text_file_are_addressed_by_number():
    page = text_file("a.py", "one = 1\n\f\n# setup\nfour = 4\nfive = 4\n")
    assert show(page, fragment="L4").content == "four = 4\nfive = 4\n"
    assert show(page, fragment="L3C2-L4C9").content == "# setup\nfour = 4\n"
    assert show(page, section="L3-L4").content == "# setup\nfour = 4\n"
    assert "occurs 1 time]" in show(page, fragment="L3-L4", find="= 4").content
    for fragment in ("L6", "setup"):
        assert "fragment" in show(page, fragment=fragment).warnings


def test_a_page_of_a_pdf_is_addressed_by_number():
    page = text_file("a.md", "Uno.\n\nDos.\n\nMas.\n\nTres.")._replace(pages=(0, 6, 18))
    assert show(page, fragment="page=2&zoom=100").content == "Dos.\n\nMas.\n\nTres."
    assert show(page, section="page=2").content.strip() == "Dos.\n\nMas."
    assert "[…] {#page=2}\n\nMas." in show(page, find="Mas").content
    assert "fragment" in show(page, fragment="page=4").warnings


def test_an_offset_outside_the_page_or_section_is_refused():
    end = len(GUIDE.text)
    for view, message in [
        ({"offset": end}, f"past the end of the page, which has {end} characters"),
        ({"offset": end - 1, "section": "setup"}, "past the end of the section"),
        ({"offset": 1, "section": "setup"}, "before the section"),
    ]:
        with pytest.raises(WsearchError, match=message):
            show(GUIDE, **view)


def test_a_part_does_not_end_with_a_heading():
    page = html(f"<p>{'Some words. ' * 9}</p><h2>Next</h2><p>{'More words. ' * 9}</p>")
    assert show(page, 130).next_offset == page.text.index("## Next")


def test_link_targets_can_be_left_out_and_then_take_no_room():
    page = html(f"<p>See <a href=/{'x' * 500}>this</a> and <code>handlers[name](a/b)</code>.</p>")
    assert show(page, 60, links=False)[:2] == ("See this and `handlers[name](a/b)`.", False)


def test_the_outline_gives_anchors_and_sizes():
    shown = show(GUIDE, outline=True, section="setup")
    assert shown.outline == [("setup", "2.1. Install it", 2, 15), ("usage", "Usage", 3, 4)]
    assert shown.content == (
        "## 2.1. Install it {#setup} (15 tokens)\n### Usage {#usage} (4 tokens)"
    )
    assert show(html(FILLER), outline=True)[:4] == ("[No headings.]", False, None, [])


def test_deep_levels_of_an_outline_give_way_first():
    page = html("".join(f"<h2>Part {n}</h2>" + "<h3>Detail</h3><p>x</p>" * 5 for n in range(12)))
    shown = show(page, 900, outline=True)
    assert [entry.level for entry in shown.outline] == [2] * 12
    assert (shown.truncated, shown.next_offset) == (True, None)
    assert "60 more headings" in shown.content


def test_a_flat_outline_is_continued_by_offset():
    page = html("<h1>Settings</h1>" + "".join(f"<h2>S{n}</h2><p>x</p>" for n in range(40)))
    first = show(page, 600, outline=True)
    rest = show(page, outline=True, offset=first.next_offset)
    assert 5 < len(first.outline) < 30
    assert first.outline + rest.outline == show(page, outline=True).outline


SOURCE = (
    "class A:\n    def run(self):\n        pass\n\n\nclass B:\n    def run(self):\n        go()\n"
)


def test_a_source_file_s_outline_lists_its_definitions_by_their_lines():
    page = text_file("a.py", SOURCE)
    entries = [entry[:3] for entry in show(page, outline=True).outline]
    assert entries == [
        ("L1-L3", "A", 1),
        ("L2-L3", "run", 2),
        ("L6-L8", "B", 1),
        ("L7-L8", "run", 2),
    ]
    assert show(page, section="L7-L8").content == "    def run(self):\n        go()\n"


def test_a_repeated_name_is_told_apart_by_what_it_stands_under():
    assert show(text_file("a.py", SOURCE), section="B.run").content.endswith("go()")
    assert show(GUIDE, section="API > Usage").content == "### Usage\n\nTwo."


@pytest.mark.parametrize("anchor", ["x$(touch${IFS}y)", "a;b`c`"])
def test_an_anchor_that_is_offered_to_paste_is_one_word_for_the_shell(anchor):
    page = html(f"<h2>Usage</h2><p>One.</p><h2 id='{anchor}'>Usage</h2><p>Two.</p>")
    warning = show(page, section="Usage").warnings["section_ambiguous"]
    assert warning.endswith(f"--section '{anchor}'.")


@pytest.mark.parametrize(
    "document",
    [
        html(f"<pre>{'`' * 15000}</pre>"),
        text_file("a.md", f"```{'x' * 15000}\ncode\n```\n"),
        text_file("a.md", f"{'~' * 5000}\n{'code ' * 900}\n{'~' * 5000}\n"),
    ],
    ids=["backticks", "language", "tildes"],
)
def test_a_long_fence_does_not_break_the_limit(document):
    sizes, offset = [], None
    while offset or not sizes:
        content, _, offset, *_ = show(document, 2000, offset=offset)
        sizes.append(len(content))
    assert max(sizes) < 2200


def paged(*pages):
    page = text_file("a.md", "\n\n".join(pages))
    return page._replace(pages=tuple(map(page.text.index, pages)))


MANUAL = paged("# Manual\n\nA zebra.", "Two.\n\n## Herds\n\nGnus.", "Three.\n\n## Pods\n\nOrcas.")


@pytest.mark.parametrize(
    "view", [{"find": "Orcas"}, {"section": "Pods"}, {"section": ["Herds", "Pods"]}]
)
def test_text_right_under_a_pdf_s_heading_names_its_page(view):
    assert "[…] {#page=3}\n\n## Pods" in show(MANUAL, **view).content


def test_a_pdf_has_ranges_of_pages_and_tells_its_length():
    assert show(MANUAL, section="page=1-2").content.strip().endswith("Gnus.")
    assert "It has 3 pages." in show(MANUAL, fragment="page=9").warnings["fragment"]


def test_a_name_that_is_only_in_the_text_leads_to_find():
    warnings = [show(GUIDE, section=["API", name]).warnings for name in ("zebra", "gnu")]
    assert ["--find" in each["section_missing"] for each in warnings] == [True, False]


def test_a_fragment_may_be_the_last_parts_of_one_anchor():
    names = ["lib.Path.glob", "lib.Path.open", "lib.File.open"]
    page = html("<dl>" + "".join(f"<dt id={n}>{n}()</dt><dd>About {n}.</dd>" for n in names))
    shown = show(page, fragment="Path.open")
    assert (shown.content.count("About"), shown.warnings) == (1, {})
    assert "About lib.Path.open" in shown.content
    assert "(#lib.File.open)" in show(page, fragment="open").warnings["fragment"]
