"""How often `--section` gives exactly a changelog's release, or a range of its releases.

    python -m tests.scripts.benchmarks.changelogs [tuned|held-out]

The files come from Debian's packages. A pattern written for each file says which of its lines
start a release, and a release runs to the next one.
"""

import gzip
import random
import re
import sys
from collections import Counter
from itertools import pairwise

from tests.scripts.benchmarks.lookups import unpacked
from tests.support.reading import show
from websearch_cli.errors import WsearchError
from websearch_cli.extract.convert import to_document
from websearch_cli.models.http import Download

# The package, its file, the name that the project gives the file, and a release's first line.
CHANGELOGS = {
    "tuned": [
        (
            "python-pytest-doc",
            "html/changelog.html.gz",
            "changelog.html",
            r"## (?:pytest )?(\d\S+)",
        ),
        ("node-moment", "changelog.gz", "CHANGELOG.md", r"### (\d\S+)"),
        ("python-coverage-doc", "changelog.gz", "CHANGES.rst", r"Version (\d\S+) — "),
        ("coreutils", "NEWS.gz", "NEWS", r"(?:\* \w+ changes in release |\[)(\d[\d.]+)"),
        ("gnupg", "NEWS.gz", "NEWS", r"(?: \[)?Noteworthy changes in version (\d\S+)"),
    ],
    "held-out": [
        ("sphinx-doc", "html/changes.html", "changes.html", r"## Release (\d\S+(?: \w+ ?\d)?)"),
        ("node-axios", "changelog.gz", "CHANGELOG.md", r"##+ \[?(\d[^\s\]]+)"),
        ("fish-common", "changelog.gz", "CHANGELOG.rst", r"fish (\d\S+)(?= \(|$)"),
        ("dbus", "NEWS.gz", "NEWS", r"(?i:d-?bus) (\d\S+) \("),
        ("gdb", "NEWS.gz", "NEWS", r"\*\*\* Changes in GDB[ -](\d[\d.]*)"),
    ],
}
RANGES = 20


def changelog(package, path, name):
    file = unpacked(package, f"usr/share/doc/{package}/{path}")
    body = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
    kind = "text/html" if name.endswith(".html") else "text/plain"
    return to_document(Download(f"https://example.org/{name}", kind, body))


def cases(text, pattern):
    """Each name to ask for, with its text. The last release has no next one to mark its end."""
    starts = list(re.finditer(f"(?m)^{pattern}", text))
    releases = [(one[1], text[one.start() : other.start()]) for one, other in pairwise(starts)]
    counts = Counter(name for name, _ in releases)
    releases = [(name, own) for name, own in releases if counts[name] == 1]
    yield from (("versions", name, own) for name, own in releases)
    # The order of final releases is beyond doubt, and so is the place of the others among them.
    finals = sorted((name for name, _ in releases if re.fullmatch(r"[\d.]+", name)), key=order)
    for place in random.Random(0).sample(range(len(finals) - 3), min(RANGES, len(finals) - 3)):
        low, high = finals[place], finals[place + 3]
        within = (own for name, own in releases if order(low) < order(name) <= order(high))
        yield "ranges", f"{low}..{high}", "".join(within)


def order(name):
    numbers, suffix = re.fullmatch(r"(\d+(?:\.\d+)*)(.*)", name).groups()
    stage = 0 if not suffix else 1 if re.fullmatch("[a-z]", suffix) else -1
    return [*map(int, numbers.split(".")), 0, 0, 0][:4], stage


def words(text):
    """The words, without reStructuredText's link targets, which belong to the next heading."""
    return re.findall(r"\w+", re.sub(r"(?m)^\.\. _.*", "", text))


def score(package, path, name, pattern):
    document, outcomes, wrong = changelog(package, path, name), Counter(), []
    for kind, asked, expected in cases(document.text, pattern):
        try:
            is_exact = words(show(document, section=asked).content) == words(expected)
            outcome = "exact" if is_exact else "wrong"
        except WsearchError:
            outcome = "refused"
        outcomes[f"{kind} {outcome}"] += 1
        wrong += [] if outcome == "exact" else [asked]
    print(package, dict(outcomes), *wrong[:8])


if __name__ == "__main__":
    for part in sys.argv[1:] or CHANGELOGS:
        for row in CHANGELOGS[part]:
            score(*row)
