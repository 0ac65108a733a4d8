"""The labelled pages of the Web Content eXtraction Benchmark, in folds grouped by host."""

import hashlib
import json
import lzma
from urllib.parse import urlsplit

from tests.support.data import shared, shared_module

FOLDS = 5
# No rule, feature or threshold was chosen by looking at this fold's pages or scores.
UNSEEN_FOLD = 0


def training_pages():
    with lzma.open(shared("quality/training/pages.jsonl.xz"), "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def technical_pages():
    """Return the 60 pages that are only ever scored. Most are among the training pages too."""
    return shared_module("quality/score_pages.py").load_pages(shared("quality/pages"))


def fold_of(page):
    host = (urlsplit(page["url"]).hostname or "").removeprefix("www.")
    return hashlib.sha256(host.encode()).digest()[0] % FOLDS
