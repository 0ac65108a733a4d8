"""Extraction quality on labelled pages, and answers that survive a 500-token budget."""

import sys

from tests.support.data import shared, shared_module
from websearch_cli.models.passages import Document
from websearch_cli.models.responses import FetchResponse, Page
from websearch_cli.output.fit import Budget, fit
from websearch_cli.output.text import render
from websearch_cli.pages.document import find_fences
from websearch_cli.pages.html import from_html
from websearch_cli.pages.ranking import rank_passages
from websearch_cli.pages.selection import fill_pages

BUDGET_TOKENS = 500


def extraction_rows():
    scorer = shared_module("quality/score_pages.py")
    pages = scorer.load_pages(shared("quality/pages"))
    return scorer, scorer.evaluate(
        lambda html, url: from_html(html.encode(), url, "utf-8")[1], pages
    )


def printed_passages(text, question, _budget):
    """All that `fetch --query QUESTION --max-tokens 500` prints, its own lines included."""
    (document,) = rank_passages([Document(text, find_fences(text))], question)
    url = "https://example.org/document"
    response = fill_pages(FetchResponse([Page(url, url, document=document)]))
    return render(fit(response, render, Budget(BUDGET_TOKENS, chosen=True)))


def answers_kept():
    scorer = shared_module("quality/score_passages.py")
    cases = scorer.load_cases(shared("quality/passages/cases.jsonl.gz"))
    return scorer.evaluate(printed_passages, cases, BUDGET_TOKENS * 4)


def main():
    scorer, rows = extraction_rows()
    print("pages, all:             ", scorer.summarize(rows))
    print("pages, every second one:", scorer.summarize(rows[1::2]))
    if "-v" in sys.argv:
        for row in sorted(rows[::2], key=lambda row: row["f1"]):
            print({key: round(v, 2) if isinstance(v, float) else v for key, v in row.items()})
    print("answers kept:", answers_kept())


if __name__ == "__main__":
    main()
