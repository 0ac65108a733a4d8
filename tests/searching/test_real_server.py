"""The installed command against a real search server."""

import pytest

from tests.support import searx
from tests.support.world import finish, start

pytestmark = pytest.mark.skipif(
    not searx.INSTALLED, reason="needs Debian's searx and python3.11-doc"
)
# The README's search, which this instance can answer. Its pages are on loopback.
SEARCH = ("asyncio", "gather")


def test_search_content_and_failure(tmp_path, env):
    with searx.running(tmp_path) as url:
        env(SEARXNG_URL=url, WSEARCH_FETCH_ALLOW_PRIVATE=1)
        found = finish(start(*SEARCH))
        read = finish(start(*SEARCH, "--content"))
        brief = finish(start(*SEARCH, "return_exceptions", "--content", "--max-tokens", "800"))
        nothing = finish(start("qzxjvkw"))
        broken = finish(start('asyncio "'))  # Last, as searx then suspends the engine.
    assert (found.code, "/library/asyncio-task.html" in found.out) == (0, True)
    on_tasks = read.out.partition("/library/asyncio-task.html")[2]
    assert "in the aws sequence concurrently" in on_tasks.replace("*", "")
    assert len(brief.out.encode()) <= 3200
    assert "the first raised exception is immediately propagated" in brief.out
    assert "exceptions are treated the same as successful results" in brief.out
    assert (nothing.code, nothing.out.splitlines()[0]) == (0, "No results.")
    assert (broken.code, broken.out, "docs (" in broken.err) == (5, "", True)
