"""Draws docs/table.svg from a real search of the local searx: `python -m tests.screenshot`."""

import io
import os
import re
import tempfile
from dataclasses import replace
from pathlib import Path

from rich.console import Console

import websearch_cli
from websearch_cli.output.rich import search_view

from .support import searx
from .support.data import ROOT

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, searx.running(Path(folder)) as url:
        os.environ |= {"SEARXNG_URL": url, "WSEARCH_STATE_DIR": folder}
        response = websearch_cli.search("asyncio cancel task", num_results=3, provider="searxng")
    # The local copy of each page is shown at its public address.
    results = [
        replace(r, url=re.sub(r"http://[^/]+", "https://docs.python.org/3.11", r.url))
        for r in response.results
    ]
    console = Console(record=True, width=92, file=io.StringIO())
    for part in search_view(replace(response, results=results)):
        console.print(part)
    svg = console.export_svg(title="wsearch asyncio cancel task -n 3", unique_id="table")
    without_web_fonts = re.sub(r"(?s)\s*@font-face \{.*?\}", "", svg)
    (ROOT / "docs/table.svg").write_text(without_web_fonts, "utf-8")
