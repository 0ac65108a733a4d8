"""A key that a provider echoes reaches neither the output nor the cache."""

import pytest

from tests.support.server import Reply
from tests.support.world import stored_bytes

KEY = "first1half/second2half+end="


@pytest.mark.parametrize("status", [200, 400])
@pytest.mark.parametrize(
    "echo", [KEY, "first1half%2Fsecond2half%2Bend%3D", r"first1half\/second2half\u002bend="]
)
def test_in_any_spelling(wsearch, web, env, home, echo, status):
    env(SERPER_API_KEY=KEY)
    found = f'{{"link": "https://a.example/?k={echo}", "title": "For {echo}"}}'
    web.pages["/serper/search"] = Reply(f'{{"organic": [{found}], "message": "{echo}"}}', status)
    run = wsearch("q", "--json")
    assert ("***" in run.out, "second2half" in run.out + run.err) == (True, False)
    assert b"second2half" not in stored_bytes(home)


def test_a_placeholder_for_a_key_does_not_mask_ordinary_words(wsearch, web, env):
    env(SERPER_API_KEY="test")
    found = {"link": "https://a.example/", "title": "The latest tests"}
    web.pages["/serper/search"] = Reply({"organic": [found]})
    assert wsearch("q", "--json").json["results"][0]["title"] == "The latest tests"
