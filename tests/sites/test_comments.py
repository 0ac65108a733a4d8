"""Upvoted comments are read however a Stack Exchange post is reached."""

import pytest

from tests.support import site_data as data
from tests.support.sites import serving


@pytest.mark.parametrize(
    ("url", "option"),
    [("https://stackoverflow.com/a/103", "--find"), ("https://superuser.com/questions/100", "-q")],
)
def test_a_look_up_finds_what_only_a_comment_says(wsearch, env, url, option):
    with serving(env) as sites:
        sites.remarks = [data.remark(1, 40, 103, "Deprecated: use <code>LazyLock</code>.")]
        assert "Deprecated: use `LazyLock`." in wsearch("fetch", url, option, "deprecated").out
