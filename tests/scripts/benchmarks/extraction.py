"""How well and how fast the main content is found. Needs the `train` extra.

python -m tests.scripts.benchmarks.extraction [folds] [technical] [manuals] [scale]
"""

import gc
import gzip
import sys
import time
from collections import Counter
from unittest import mock

from tests.scripts.training.pages import (
    FOLDS,
    UNSEEN_FOLD,
    fold_of,
    technical_pages,
    training_pages,
)
from tests.support.data import shared, shared_module
from websearch_cli.extract.convert import to_document
from websearch_cli.extract.coverage import coverage_notices
from websearch_cli.extract.html.content import main_content
from websearch_cli.extract.html.content.scoring import Model
from websearch_cli.models.http import Download

scorer = shared_module("quality/score_pages.py")


def read(html, url="https://example.org/", full=False):
    return to_document(Download(url, "text/html; charset=utf-8", html.encode()), full=full)


def wsearch_row(page):
    warned = []

    def extract(html, url):
        document = read(html, url)
        warned.extend(notice.code for notice in coverage_notices(document))
        return document.text

    (row,) = scorer.evaluate(extract, [page])
    return row | {"warnings": warned, "fold": fold_of(page)}


def trafilatura_row(page):
    import trafilatura

    def extract(html, url):
        return trafilatura.extract(html, url=url, output_format="markdown", favor_recall=True)

    return scorer.evaluate(extract, [page])[0] | {"fold": fold_of(page)}


def report(title, rows):
    lost = [row for row in rows if row["r"] < 0.5]
    print(f"{title}: {scorer.summarize(rows)}; {len(lost)} lose half their text", flush=True)
    if "warnings" in rows[0]:
        for codes in ({"little_kept"}, {"hidden_text"}, {"little_kept", "hidden_text"}):
            warned = [row for row in rows if codes.intersection(row["warnings"])]
            right = sum(row["r"] < 0.5 for row in warned)
            print(f"  {' or '.join(sorted(codes))}: {right} of those, {len(warned) - right} others")


def folds():
    """Score each page with a model that was fitted without its host."""
    from tests.scripts.training.main_content import examples_of, fit

    gc.disable()
    pages, technical = training_pages(), technical_pages()
    examples = examples_of(pages)
    models = [Model(fit([e for e in examples if e.fold != fold])) for fold in range(FOLDS)]
    gc.freeze()  # Or each collection would walk the examples, and spoil the timings.
    gc.enable()

    def cross_validated(page):
        with mock.patch.object(main_content, "shipped_model", return_value=models[fold_of(page)]):
            return wsearch_row(page)

    ours, theirs = zip(*((cross_validated(p), trafilatura_row(p)) for p in pages), strict=True)
    for name, rows in (("wsearch", ours), ("trafilatura", theirs)):
        report(f"{name}, five folds", rows)
        report(f"{name}, unseen fold", [row for row in rows if row["fold"] == UNSEEN_FOLD])
    report("wsearch, technical pages, hosts held out", [cross_validated(p) for p in technical])


def technical():
    rows = [(wsearch_row(page), trafilatura_row(page)) for page in technical_pages()]
    for name, own in zip(("wsearch", "trafilatura"), zip(*rows, strict=True), strict=True):
        report(f"{name}, technical pages", own)


def manuals():
    """Print what each manual loses against `--full`, which should be only its navigation."""
    for path in sorted(shared("quality/lookups/pages").glob("*.html.gz")):
        html = gzip.decompress(path.read_bytes()).decode(errors="replace")
        kept, whole = read(html), read(html, full=True)
        lost = Counter(whole.text.splitlines()) - Counter(kept.text.splitlines())
        share = len(kept.text) / len(whole.text)
        print(f"{path.name}: {share:.1%} kept, {kept.omitted} characters of running text omitted")
        if "-v" in sys.argv:
            print(*(f"    {line[:120]}" for line in lost if line.strip()), sep="\n")


def scale():
    """Print CPU seconds for each megabyte, which stay level if the time is linear."""
    template = "".join(f'<div class="part{n}"><a href="/{n}">Link</a></div>' for n in range(20))
    prose = "The tide reached the market square three times in a single winter. " * 3
    shapes = {
        "sections": f"<div class=s><h2>Tides</h2><p>{prose}</p><ul><li>One<li>Two</ul></div>",
        "posts": f'<div class="post"><b class="author">ann</b><p class=post-body>{prose}</div>',
        "one line": prose,
    }
    for name, piece in shapes.items():
        costs = []
        for megabytes in (1, 10):
            html = template + piece * (megabytes * 10**6 // len(piece))
            started = time.process_time()
            read(html)
            costs.append(f"{(time.process_time() - started) / megabytes:.2f} at {megabytes} MB")
        print(f"{name}: {', '.join(costs)}", flush=True)


if __name__ == "__main__":
    parts = (folds, technical, manuals, scale)
    for part in [part for part in parts if part.__name__ in sys.argv] or parts:
        part()
