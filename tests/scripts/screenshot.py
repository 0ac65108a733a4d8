"""Draw docs/table.svg from a search of the local searx: `python -m tests.scripts.screenshot`."""

import io
import os
import re
import tempfile
from dataclasses import replace
from pathlib import Path

from rich.console import Console

import websearch_cli
from tests.support import searx
from tests.support.data import ROOT
from websearch_cli.output.terminal.tables import search_view

QUERY = "asyncio cancel task"


def picture(response):
    console = Console(record=True, width=80, file=io.StringIO(), highlight=False)
    for part in search_view(response, 80, 24):
        console.print(part)
    title = f"wsearch {QUERY}"
    svg = console.export_svg(title=title, unique_id="table")
    without_web_fonts = re.sub(r"(?s)\s*@font-face \{.*?\}", "", svg)
    return without_web_fonts.replace("Fira Code,", "Menlo, Consolas, DejaVu Sans Mono,")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, searx.running(Path(folder)) as url:
        os.environ |= {"SEARXNG_URL": url, "WSEARCH_STATE_DIR": folder}
        found = websearch_cli.search(QUERY, num_results=5, provider="searxng")
    # The local copy of each page is shown at its public address.
    results = [
        replace(r, url=re.sub(r"http://[^/]+", "https://docs.python.org/3.11", r.url))
        for r in found.results
    ]
    (ROOT / "docs/table.svg").write_text(picture(replace(found, results=results)), "utf-8")
