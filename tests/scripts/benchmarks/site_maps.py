"""How often `fetch --map -q NAME` puts an API name's anchor first. Takes a seed as its argument.

The names and their right places are read from the manuals' pages, not from their indexes.
"""

import mimetypes
import random
import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import websearch_cli
from tests.support.server import Server, page

MANUALS = {
    "Python": Path("/usr/share/doc/python3.11/html"),
    "Django": Path("/usr/share/doc/python-django-doc/html"),
}
FORMS = {
    "as written": lambda name: name,
    "last two parts": lambda name: ".".join(name.split(".")[-2:]),
    "last two parts, as lower-case words": lambda name: " ".join(name.lower().split(".")[-2:]),
}


def definitions(folder):
    """Each Python or C name that the manual defines, with the places that do."""
    places = defaultdict(set)
    for file in folder.rglob("*.html"):
        for anchor in re.findall(
            r'<dt class="sig sig-object (?:py|c)" id="([\w.]+)"', file.read_text()
        ):
            if not re.fullmatch(r"id\d+", anchor):  # Sphinx's name for a duplicate.
                places[anchor.removeprefix("c.")].add(f"{file.relative_to(folder)}#{anchor}")
    return places


def serve(folder):
    def answer(seen):
        file = folder / (seen.path.removeprefix("/docs/").lstrip("/") or "index.html")
        if not seen.path.startswith("/docs/") or not file.is_file():
            return page("Not found", status=404)
        return page(file.read_bytes(), mimetypes.guess_type(file)[0] or "application/octet-stream")

    return Server(answer)


def misses(manual, count, seed, forms=FORMS):
    """For each form of the query, the names whose anchor did not come first."""
    places = definitions(MANUALS[manual])
    names = random.Random(seed).sample(sorted(places), count)
    with tempfile.TemporaryDirectory() as state, serve(MANUALS[manual]) as server:
        root = f"{server.url}/docs/"
        settings = {"state_dir": state, "fetch.allow_private": True}
        with websearch_cli.Client(settings, isolated=True) as client:

            def first(query):
                links = client.fetch(root, map=True, query=query).pages[0].links
                return links[0].url.removeprefix(root) if links else None

            return {
                form: [name for name in names if first(FORMS[form](name)) not in places[name]]
                for form in forms
            }


def main():
    seed = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    for manual in MANUALS:
        for form, missed in misses(manual, 100, seed).items():
            print(f"{manual}, {form}: {100 - len(missed)} of 100 first. Missed: {missed}")


if __name__ == "__main__":
    main()
