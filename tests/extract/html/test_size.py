"""Markup that repeats a large part many times is written once, or refused."""

import pytest

from tests.support.extraction import convert
from websearch_cli.errors import WsearchError

LONG = "word " * 3000


@pytest.mark.parametrize("cells", [f"<td rowspan=0>{LONG}<td>x", f"<td>x<td rowspan=999>{LONG}"])
def test_a_long_cell_beside_rows_of_code_is_written_once(cells):
    text = convert(f"<table><tr><th>A<th>B<tr>{cells}" + "<tr><td><pre>a\nb</pre>" * 70).text
    assert (text.count("word"), text.count("(as above)")) == (3000, 70)


@pytest.mark.parametrize(
    "html",
    [
        f"<p><a href=/{'a' * 40_000}>x" + "<p>word" * 500,
        "<table><tr><th>a<th>b<tr><td colspan=50 rowspan=0>w<td>x" + "<tr><td>1" * 3000,
    ],
    ids=["unclosed link", "spans"],
)
def test_what_would_grow_without_bound_is_refused(html):
    with pytest.raises(WsearchError, match="times its size"):
        convert(html)


@pytest.mark.parametrize("piece", ["<p>x", "<LI class=a>word"])
def test_countless_tiny_blocks_are_refused_before_they_are_parsed(piece):
    with pytest.raises(WsearchError, match="paragraphs and rows, too many"):
        convert(piece * 250_000)
