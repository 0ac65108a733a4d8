"""The installed command against a real search server."""

import pytest

from tests.support import searx
from tests.support.world import finish, start

pytestmark = pytest.mark.skipif(
    not searx.INSTALLED, reason="needs Debian's searx and python3.11-doc"
)


def test_search_content_and_failure(tmp_path, env):
    with searx.running(tmp_path) as url:
        env(SEARXNG_URL=url)
        found = finish(start("asyncio", "gather"))
        flags = ("--content", "--allow-private", "--max-tokens", "800")
        read = finish(start("asyncio", "gather", "return_exceptions", *flags))
        nothing = finish(start("qzxjvkw"))
        broken = finish(start('asyncio "'))  # Last, as searx then suspends the engine.
    assert (found.code, "/library/asyncio-task.html" in found.out) == (0, True)
    assert len(read.out.encode()) <= 3200
    assert "the first raised exception is immediately propagated" in read.out
    assert "exceptions are treated the same as successful results" in read.out
    assert (nothing.code, nothing.out) == (0, "No results.\n[searxng, $0.00]\n")
    assert (broken.code, broken.out, "docs (" in broken.err) == (5, "", True)
