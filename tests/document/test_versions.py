"""A changelog's releases, by version and by range."""

import re

import pytest

from tests.support.reading import html, show, text_file
from websearch_cli.errors import WsearchError

VERSIONS = ["2.0.0", "2.0.0rc1", "1.10.0", "1.2.10", "1.2.1", "1.0.0"]
FORMS = [
    ("CHANGELOG.md", "## {} (2024-02-01)"),
    ("CHANGELOG.md", "## [{}] - 2024-02-01"),
    ("CHANGELOG.md", "### 01.02.2024, Version {} 'Iron' (LTS)"),
    ("CHANGELOG.md", "# [v{}](https://example.org/compare/v0.1...v0.2)"),
    ("CHANGES.rst", "Release {}\n----------------------"),
    ("NEWS", "* Noteworthy changes in release {} (2024-02-01) [stable]"),
    ("CHANGELOG.md", "## Version 0.9 to {}"),
    ("CHANGELOG.md", "## tool-0.9 --> tool-{}"),
    ("changes.html", "<h2>tool {} (2024-02-01)</h2>"),
    ("changes.html", "<dl><dt>Tool {}</dt><dd>"),
]


def changelog(name="CHANGELOG.md", heading="## {}", versions=VERSIONS):
    text = "".join(f"{heading.format(v)}\n\nNote <{v}> here.\n\n" for v in versions)
    if name.endswith(".html"):
        return html(text.replace("Note <", "Note &lt;").replace("here.", "here.</dl>"))
    return text_file(name, text)


def notes(document, section):
    return re.findall(r"Note \\?<(.+?)\\?>", show(document, section=section).content)


@pytest.mark.parametrize(("name", "heading"), FORMS)
def test_a_version_and_a_range_are_found_however_their_headings_are_written(name, heading):
    document = changelog(name, heading)
    assert notes(document, "1.2.1") == notes(document, "v1.2.1") == ["1.2.1"]
    assert notes(document, "2.0") == ["2.0.0"]
    assert notes(document, "1.2.1..2.0") == ["2.0.0", "2.0.0rc1", "1.10.0", "1.2.10"]


@pytest.mark.parametrize(
    ("section", "expected"), [("1.10..", ["2.0.0", "2.0.0rc1"]), ("..1.2.5", ["1.2.1", "1.0.0"])]
)
def test_a_range_may_be_open_at_either_end(section, expected):
    assert notes(changelog(), section) == expected


def test_a_range_goes_by_version_where_the_page_goes_by_date():
    document = changelog(versions=["2.1.0", "1.9.5", "2.0.1", "2.0.0", "1.9.4"])
    assert notes(document, "2.0..2.1") == ["2.1.0", "2.0.1"]


@pytest.mark.parametrize(
    "part", ["### Fixes", "## Fixes", "# Fixes", "# Support for Node 0.49+", "## From 1.x"]
)
def test_a_release_keeps_its_parts_at_any_level_but_not_the_next_series(part):
    text = (
        f"## 2.0.0\n\nNote <a>\n\n{part}\n\nNote <b>\n\n# Old\n\n## 1.1.0\n\nNote <c>\n\n## 1.0.0\n"
    )
    content = show(text_file("CHANGELOG.md", text), section="2.0.0").content
    assert content == text[: text.index("\n\n# Old")]


def test_a_whole_number_is_not_the_end_of_another_version():
    heading = "## Changes in Tool {}"
    assert notes(changelog(heading=heading, versions=["13", "8.3", "4.13"]), "13") == ["13"]
    with pytest.raises(WsearchError):
        notes(changelog(heading=heading, versions=["8.3", "4.13"]), "13")


def test_a_numbered_section_is_no_release():
    page = html("<h1>1 A</h1><h2>1.1 B</h2><p>Own.<h1>2 C</h1><p>Other.<h2>2.1 D</h2><p>Last.")
    assert show(page, section="1.1").content == "## 1.1 B\n\nOwn."


@pytest.mark.parametrize(
    ("section", "cause"),
    [
        ("1.5.0", r'no section "1.5.0".*"1.2.10".*"1.10.0"'),
        ("2.0..1.0", r"Write 1.0\.\.2.0"),
        ("3.0..4.0", "covers 1.0.0 to 2.0.0"),
    ],
)
def test_the_error_says_why_no_release_is_shown(section, cause):
    with pytest.raises(WsearchError) as caught:
        show(changelog(), section=section)
    assert re.search(cause, f"{caught.value.message} {caught.value.hint}")


def test_a_range_that_the_page_holds_only_in_part_says_so():
    assert "1.0.0 to 2.0.0" in show(changelog(), section="0.5..1.2.1").warnings["versions_missing"]
    assert show(changelog(), section="1.0..2.0").warnings == {}


def test_a_range_limits_a_search():
    assert "occurs 2 times" in show(changelog(), section="1.10..2.0", find="Note").content


def test_an_open_range_says_that_it_leaves_out_what_is_unreleased():
    document = changelog(heading="## [{}]", versions=["Unreleased", *VERSIONS])
    assert notes(document, "1.10..latest") == notes(document, "1.10..") == ["2.0.0", "2.0.0rc1"]
    assert "--section unreleased" in show(document, section="1.10..").warnings["versions_missing"]
    assert not show(document, section="1.10..2.0").warnings
