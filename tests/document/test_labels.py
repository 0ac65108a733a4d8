"""A passage keeps the label above it, and a list is whole or says what it lacks."""

import pytest

from tests.support.reading import FILLER, html, show, text_file


@pytest.mark.parametrize("view", ["query", "find"])
@pytest.mark.parametrize(
    ("label", "markup"),
    [
        ("New in version 3.24:", "<dl><dt>OTHER<dd>Not this.<dt>OVERRIDE<dd>It wins.</dl>"),
        ("Only on Windows", "<p>OVERRIDE is read from the registry.</p>"),
        ("--noreload", "<dl><dt>--noreload<dd></dl><p>It stays.</p><p>No OVERRIDE is read.</p>"),
        ("These were removed:", "<ul><li>OTHER, long ago.<li>OVERRIDE, this year.</ul>"),
    ],
)
def test_a_passage_keeps_the_line_that_labels_it(view, label, markup):
    line = "" if label in markup else f"<p>{label}</p>"
    page = html(f"{FILLER}{line}{markup}{FILLER}")
    assert label in show(page, **{view: "OVERRIDE"}).content


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_label_that_is_found_brings_its_meaning(gap):
    other = "   Other text stands here and says little.\n\n" * 20
    bits = "".join(f"   bit 0x0{n}{gap}      Meaning number {n}.\n\n" for n in (1, 2))
    content = show(text_file("rfc1.txt", other + bits + other), find="bit 0x0").content
    assert ("Meaning number 1" in content, "Meaning number 2" in content) == (True, True)


def releases(label):
    def items(version):
        return "".join(f"<li>Item {n} of {version[0]} is gone for good now." for n in range(6))

    versions = ("8.0.0", "7.0.0", "6.0.0")
    return html("".join(f"<h2>{v}</h2>{FILLER}{label}<ul>{items(v)}</ul>" for v in versions))


@pytest.mark.parametrize("label", ["<h3>Breaking Changes</h3>", "<p>Breaking changes:</p>"])
def test_a_list_that_the_query_names_is_whole_or_counts_the_rest(label):
    page = releases(label)
    assert show(page, 360, query="7.0.0 breaking changes").content.count("of 7") == 6
    cut = show(page, 200, query="7.0.0 breaking changes").content
    assert 0 < (count := cut.count("Item")) == cut.count("of 7") < 5
    assert cut.endswith(f"[… {6 - count} more items]")
