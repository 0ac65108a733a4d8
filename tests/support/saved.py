"""Reading the files of `-o` as other programs would."""

import csv
import json
import re
from itertools import groupby
from pathlib import Path

import openpyxl

LIST_EXTENSIONS = ["csv", "xlsx", "jsonl", "json", "md"]


def records(name):
    """Return the rows or objects of a file. Of Markdown, it returns the headings as queries."""
    path = Path(name)
    if path.suffix == ".xlsx":
        header, *rows = openpyxl.load_workbook(path).active.values
        return [dict(zip(header, row, strict=True)) for row in rows]
    text = path.read_text("utf-8-sig")
    if path.suffix == ".csv":
        return list(csv.DictReader(text.splitlines(keepends=True)))
    if path.suffix == ".journal":
        return [{"query": row[1]} for line in text.splitlines() for row in json.loads(line)]
    if path.suffix == ".md":
        return [{"query": query} for query in re.findall(r"(?m)^## (.*)", text)]
    return json.loads(text) if path.suffix == ".json" else list(map(json.loads, text.splitlines()))


def saved_queries(name):
    return [query for query, _ in groupby(record["query"] for record in records(name))]
