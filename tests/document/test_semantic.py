"""The optional ranking by meaning."""

import socket
import sys

import pytest

from tests.support.reading import html, show
from websearch_cli.document.query import semantic

TOPICS = {
    "Colours": "The theme sets the colour of the background.",
    "Network": "The proxy is used for the outgoing connections.",
    "Fonts": "The typeface sets the size of the letters.",
    "Cleanup": "Old records are removed and erased from storage.",
}
PAGE = html("".join(f"<h2>{title}</h2><p>{text}</p>" for title, text in TOPICS.items()))
# Only "theme" is on the page, in a section that does not answer it.
PARAPHRASE = "delete outdated data entries theme"

pytestmark = pytest.mark.skipif(not semantic.model_folder(), reason="needs the semantic extra")


def test_a_weak_match_also_gets_what_is_near_in_meaning(monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    semantic._load.cache_clear()
    shown = show(PAGE, 170, query=PARAPHRASE)
    assert ("erased" in shown.content, "proxy" in shown.content) == (True, False)
    assert "weak_match" in shown.warnings
    # Importing it would turn on logging for the whole process.
    assert "wordllama" not in sys.modules
    monkeypatch.setattr(semantic, "model_folder", lambda: None)
    assert "erased" not in show(PAGE, query=PARAPHRASE).content


@pytest.mark.parametrize(
    "query", ["outgoing proxy", "theme.colour_depth", "error: theme not loaded", "zebra giraffe"]
)
def test_only_a_weak_match_of_plain_words_loads_the_model(query):
    semantic._load.cache_clear()
    show(PAGE, query=query)
    assert semantic._load.cache_info().currsize == 0
    show(PAGE, query=PARAPHRASE)
    assert semantic._load.cache_info().currsize == 1
