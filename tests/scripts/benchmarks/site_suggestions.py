"""How often the page that a wrong URL meant is among the first three suggestions."""

import json

from tests.support.data import shared
from websearch_cli.fetching.sitemap.paths import closest_paths


def score(part):
    """How many of these cases are right, and how many there are."""
    data = json.loads(shared("quality/moved/pages.json").read_text(encoding="utf-8"))
    cases = data["redirects"][part]
    right = sum(c["destination"] in closest_paths(c["source"], data["pages"])[:3] for c in cases)
    return right, len(cases)


if __name__ == "__main__":
    for name, part in (("tuned on", slice(0, None, 2)), ("set aside", slice(1, None, 2))):
        print("{}: {} of {}".format(name, *score(part)))
