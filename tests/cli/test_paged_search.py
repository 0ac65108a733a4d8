"""A search's passages are paged at a terminal, and its plain results are not."""

from pathlib import Path

import pytest

from tests.support.server import page
from tests.support.services import hit
from tests.support.terminal import Terminal, visible


@pytest.mark.parametrize("options", [[], ["--format", "text"]])
def test_passages_that_overfill_the_screen_go_through_the_pager(web, env, options):
    env(PAGER="cat > paged")
    parts = (f"<h2 id=part{n}>Part {n}</h2><p>The pool holds {n} sockets." for n in range(30))
    web.pages["/a"] = page("".join(parts))
    web.hits = [hit(1, url="http://a.example/a")]
    with Terminal(80, 24) as terminal:
        assert "Title 1" in terminal.run("pool sockets", *options).out
        assert not Path("paged").exists()
        assert "holds" not in terminal.run("pool sockets", "--content", *options).out
    paged = visible(Path("paged").read_text())
    assert "holds 1 sockets" in paged
    assert options or "{#" not in paged
