"""A warning quotes a model's text as it was typed, even where that looks like an option."""

import pytest

from tests.support.server import page
from websearch_cli import Client


@pytest.mark.parametrize("text", ["git log --full", "curl --max-tokens 5 --section x"])
def test_text_that_is_not_found_is_quoted_as_typed(web, text):
    web.pages["/x"] = page("<p>Nothing of the kind.")
    with Client() as client:
        response = client.run_tool("web_fetch", {"url": "http://a.example/x", "find": text})
    (warning,) = response.to_dict()["warnings"]
    assert f'"{text}" is not in the page' in warning["message"]
