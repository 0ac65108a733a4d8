"""What drawing a page costs beside printing it: `python -m tests.scripts.benchmarks.drawing`.

Each figure is the CPU time of a whole `wsearch fetch`, from the cache, at 80 columns.
"""

import os
import resource
import subprocess
import tempfile
from pathlib import Path

from tests.support.server import Server, page
from tests.support.terminal import Terminal
from tests.support.world import bare_environment

PROSE = "Some *words* with `code` and [a link](https://example.org/x) in a paragraph. " * 5 + "\n\n"
TABLE = "|name|value|note|\n|-|-|-|\n"
ROW = "|a row|1234|some words here|\n"
PAGES = {
    "prose, just under the limits": PROSE * 510,
    "a table, just under the limits": TABLE + ROW * 1300,
    "code, just under the limits": ("```python\n" + "x = f(1, 'a') + y[2]\n" * 40 + "```\n") * 115,
    "a table of 30,000 rows": TABLE + ROW * 30_000,
    "one line of 2 MB": "word 中文 " * 175_000,
}


def cpu_seconds(terminal, *arguments, **streams):
    def spent():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = spent()
    assert terminal.run("fetch", "--allow-private", "--no-pager", *arguments, **streams).code == 0
    return spent() - before


if __name__ == "__main__":
    texts = list(PAGES.values())
    with (
        tempfile.TemporaryDirectory() as home,
        Server(lambda seen: page(texts[int(seen.path[1:])], "text/markdown")) as server,
        Terminal() as terminal,
    ):
        variables = bare_environment(Path(home), server.url)
        os.environ.clear()
        os.environ |= variables
        for number, name in enumerate(PAGES):
            arguments = (f"{server.url}/{number}", "--max-tokens", 0)
            *_, piped = (
                cpu_seconds(terminal, *arguments, stdout=subprocess.DEVNULL) for _ in range(2)
            )
            drawn = cpu_seconds(terminal, *arguments)
            print(f"{name}: piped {piped:.2f} s, drawn {drawn:.2f} s, {drawn / piped:.1f} times")
