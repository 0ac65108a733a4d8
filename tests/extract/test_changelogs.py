"""A changelog's versions are headings, however they are written."""

import pytest

from tests.support.extraction import convert, path_to

VERSIONS = ("2.0.0", "1.10.1", "1.9")
FORMS = {
    "bare": "{}\n",
    "bold": "**v{}** (2024-02-01)\n\n",
    "underlined": "{}\n------\n",
    "dated": "2024-02-01 - Version {}:\n",
    "bulleted": "* Version {} - March 3rd, 2024\n\n",
    "named": "Tool {} (released 3 March 2024)\n\n",
    "range": "Changes between 0.1 and {}\n\n",
    "news": "* Noteworthy changes in release {} (2024-02-01) [stable]\n\n",
    "outline": "* Changes in Tool {}\n\n",
    "arrow": "Version 0.1 to {} (30-NOV-2009)\n\n",
    "day after": "{} July 7 2000\n",
    "debian": "tool (1:{}-1) unstable; urgency=medium\n\n",
}
BODY = "- Fixed in_{0}_x, as in Python 3.12\n- Update to 1.9.5\n\nIt needs\nversion 1.9.7.\n\n"


def changelog(*forms, title="Changes\n=======\n\n"):
    pairs = zip(forms * 3, VERSIONS, strict=False)
    return title + "".join(form.format(version) + BODY.format(version) for form, version in pairs)


def headings(text, name):
    return [block.label for block in convert(text, "", name).blocks if block.kind == "heading"]


@pytest.mark.parametrize("name", ["NEWS", "CHANGES.md", "HISTORY.rst", "-"])
@pytest.mark.parametrize("form", FORMS)
def test_each_change_stands_under_its_own_version(form, name):
    text = changelog(FORMS[form])
    document = convert(text, "", name)
    assert len(headings(text, name)) == 4
    for version in VERSIONS:
        title, release = path_to(document, f"in_{version}_x")[:2]
        assert (title, version in release) == ("Changes", True)


@pytest.mark.parametrize("name", ["NEWS", "NEWS.md", "NEWS.rst"])
def test_forms_may_be_mixed_and_a_release_keeps_its_subheadings(name):
    first = "{}\n-----\n\nUpgrading from 1.11\n~~~~~~~~~~~~~~~~~~~\n\n"
    first = "## {}\n\n### Upgrading from 1.11\n\n" if name.endswith("md") else first
    document = convert(changelog(first, FORMS["bold"], FORMS["bare"]), "text/plain", name)
    assert path_to(document, "in_2.0.0_x") == ["Changes", "2.0.0", "Upgrading from 1.11"]
    assert path_to(document, "in_1.10.1_x") == ["Changes", "v1.10.1 (2024-02-01)"]
    assert path_to(document, "in_1.9_x") == ["Changes", "1.9"]


def test_a_gnu_changelog_has_a_section_for_each_release():
    entry = "2024-02-01  Ann Lee  <ann@example.org>\n\n\t* Version {} released.\n\n"
    document = convert(changelog(entry, title=""), "", "ChangeLog")
    assert [block.kind for block in document.blocks if block.parent is None] == ["heading"] * 3
    assert path_to(document, "in_1.9_x") == ["Version 1.9 released."]


@pytest.mark.parametrize(
    "text",
    [
        "Releases of Python that work:\n\n- 3.13\n- 3.12\n- 3.11\n",
        "Changes\n\n1.1\n\nScope\n\n1.2\n\nTerms\n",
        "2.0\n\nA score.\n\n1.0\n\nAnother.\n",
        "What changes:\n\n- Bump a to 2.0\n  for speed\n- Bump a to 1.0\n  for size\n",
    ],
)
def test_other_numbers_are_no_headings(text):
    assert headings(text, "notes.txt") == headings(text, "notes.md") == []


def test_a_changelog_reads_the_same_as_windows_saves_it():
    text = changelog(FORMS["underlined"], FORMS["bold"])
    for encoding in ("utf-8-sig", "utf-16"):
        saved = text.replace("\n", "\r\n").encode(encoding)
        assert convert(saved, "", "CHANGES.TXT") == convert(text, "", "CHANGES.TXT")


@pytest.mark.parametrize(
    "form", ["<p>Version {} (2024-02-01)</p>", "<div><a href=/tag>v{}</a></div>", "<p>{}<br>Fixes:"]
)
def test_a_page_may_write_its_versions_as_paragraphs(form):
    releases = "".join(
        f"{form.format(v)}<ul><li>in_{v}_x<ul><li>sub_{v}</ul></ul>" for v in VERSIONS
    )
    page = f"<title>Release notes</title><h1>Tool</h1>{releases}<h2>Thanks</h2><p>to all"
    document = convert(page)
    for version in VERSIONS:
        title, release, _ = path_to(document, f"sub_{version}")
        assert (title, version in release, "/" in release) == ("Tool", True, False)
    assert path_to(document, "to all") == ["Tool", "Thanks"]
    assert path_to(convert(page.replace("Release notes", "Prices")), "in_1.9_x") == ["Tool"]


def test_the_name_alone_may_say_that_a_file_is_a_changelog():
    assert headings("v0.2\n- b\n\nv0.1\n- a\n", "NEWS") == ["v0.2", "v0.1"]


def test_an_announced_version_may_lack_a_dot_or_have_a_remark_and_a_branch_is_none():
    titles = ["Tool 13", "Tool 12.1", "Tool 12.0 (2004-02-08): nearly stable", "Tool 11.2"]
    text = "".join(f"* Changes in {title}\n\nText.\n\n" for title in titles)
    text = text.replace("Text.", "12.2.x is a new stable branch.", 1)
    assert headings(text, "NEWS") == [f"Changes in {title}" for title in titles]
