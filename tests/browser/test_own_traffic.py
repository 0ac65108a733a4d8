"""The browser requests the page, and nothing for its vendor."""

from tests.browser.test_browser import APP, PROSE, pytestmark, render, site  # noqa: F401
from tests.support.server import page


def test_only_the_pages_own_host_is_asked(site, render):  # noqa: F811
    site.pages["/"] = page(f"<p>{PROSE}<video></video><textarea spellcheck>helo</textarea>")
    assert PROSE.strip() in render()["content"]
    assert [seen.target for seen in site.seen if not seen.target.startswith(APP)] == []
