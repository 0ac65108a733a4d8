"""What reading costs: hostile pages, files of growing size, and an OpenAPI file's operations.

python -m tests.scripts.benchmarks.formats stress | linear | openapi FILE.json
"""

import functools
import json
import multiprocessing
import operator
import os
import re
import statistics
import sys
import time
from pathlib import Path

from websearch_cli.errors import WsearchError
from websearch_cli.extract.convert import to_document
from websearch_cli.models.http import Download
from websearch_cli.text import size_of, tokens_in

MEMORY_CAP = 600 * 2**20
# Each takes a scale. At 1 they are 30 to 300 KB.
STRESS = {
    "reused link": (
        "text/markdown",
        lambda k: "[r]: /" + "a" * int(30_000 * k) + "\n\n" + "[x][r] " * int(4285 * k),
    ),
    "spanning cell": (
        "text/html",
        lambda k: (
            f"<table><tr><td rowspan=0>{'word ' * int(3000 * k)}<td>a"
            + "<tr><td><pre>x</pre>" * int(700 * k)
        ),
    ),
    "unwritten cells": (
        "text/markdown",
        lambda k: ("|a" * 250 + "|\n" + "|-" * 250 + "|\n" + "a\n" * 250 + "\n") * int(30 * k),
    ),
    "unclosed link": (
        "text/html",
        lambda k: f"<p><a href=/{'a' * 4000}>" + "<p>some words" * int(23_000 * k),
    ),
    "punycode": (
        "text/plain; charset=punycode",
        lambda k: "a" * int(150_000 * k) + "-" + "z" * int(150_000 * k),
    ),
}


def read(body, name, content_type=""):
    data = body.encode() if isinstance(body, str) else body
    return to_document(Download(f"https://example.org/{name}", content_type, data))


def stress_case(case):
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    content_type, write = STRESS[case]
    body = write(10)
    try:
        outcome = f"{len(read(body, 'page', content_type).text) / len(body):.1f} times its size"
    except WsearchError:
        outcome = "refused"
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{case}, {len(body) // 1000} KB: {outcome}, {time.process_time():.1f} s, {megabytes} MB")


def stress():
    for case in STRESS:
        process = multiprocessing.get_context("spawn").Process(target=stress_case, args=(case,))
        process.start()
        process.join()


def openapi_file(count):
    field = {"type": "string", "description": "A few words about this field."}
    schemas = {f"S{n}": {"properties": dict.fromkeys("abcdef", field)} for n in range(count)}
    paths = {
        f"/{name}": {
            "post": {"parameters": [{"in": "body", "schema": {"$ref": f"#/definitions/{name}"}}]}
        }
        for name in schemas
    }
    return json.dumps({"swagger": "2.0", "paths": paths, "definitions": schemas}, indent=2)


RECORD = {"name": "a name", "tags": ["x", "y"], "more": {"note": "A few words. " * 5}}
CELL = {"cell_type": "code", "source": ["print(x)\n"] * 9, "outputs": [{"text": "1 2 3\n" * 9}]}
WORDS = "A sentence of a few words. " * 3


def files():
    """By name, a function that writes a file of so many parts, and the usual number of them."""
    from tests.extract import test_office as office
    from tests.extract.test_feed import atom
    from tests.support.extraction import pdf_bytes, pdf_text, pdf_writer

    def texts(count):
        return [f"{n} {WORDS} {n**3}" for n in range(count)]

    def pdf(count):
        lines = (pdf_text(text, y=750 - 14 * (n % 40)) for n, text in enumerate(texts(count * 40)))
        return pdf_bytes(pdf_writer(*map("".join, zip(*[lines] * 40, strict=True))))

    release = "Version 1.{}\n\n" + "- A change of a few words.\n" * 20 + "\n"
    entry = "<title>{0}</title><summary>{0}</summary>"
    return {
        "data.json": (lambda n: json.dumps([RECORD] * n, indent=2), 1000),
        "data.yaml": (lambda n: f"- name: a name\n  more:\n    note: {WORDS}\n" * n, 1000),
        "api.json": (openapi_file, 100),
        "study.ipynb": (lambda n: json.dumps({"cells": [CELL] * n}, indent=1), 400),
        "NEWS": (lambda n: "".join(map(release.format, range(n, 0, -1))), 200),
        "a.atom": (lambda n: atom(*map(entry.format, texts(n))), 50),
        "a.docx": (lambda n: office.docx("".join(map(office.paragraph, texts(n)))), 300),
        "a.xlsx": (lambda n: office.saved(office.xlsx(A=[[t, 1, 2] for t in texts(n)])), 500),
        "a.pptx": (lambda n: office.saved(office.pptx(*(("A", t) for t in texts(n)))), 20),
        "a.epub": (lambda n: office.epub(*(f"<p>{t}" * 50 for t in texts(n))), 10),
        "a.pdf": (pdf, 20),
    }


def seconds_to_read(body, name):
    """The least of three, with the time of the process that reads a PDF."""

    def once():
        started = time.process_time() + sum(os.times()[2:4])
        read(body, name)
        return time.process_time() + sum(os.times()[2:4]) - started

    return min(once() for _ in range(3))


def linear():
    for name, (write, count) in files().items():
        usual, large = (seconds_to_read(write(n), name) for n in (count, count * 10))
        print(f"{name}: ten times the size takes {large / usual:.1f} times as long, {large:.2f} s")


def required_names(root, operation):
    """The required parameters and outermost body fields, by a reading of the file's own."""

    def resolve(node):
        while "$ref" in node:
            node = functools.reduce(operator.getitem, node["$ref"].split("/")[1:], root)
        return node

    parameters = [resolve(parameter) for parameter in operation.get("parameters", ())]
    contents = resolve(operation.get("requestBody", {})).get("content", {}).values()
    bodies = [*contents, *(parameter for parameter in parameters if parameter["in"] == "body")]
    names = [p["name"] for p in parameters if p.get("required") and p["in"] != "body"]
    return names + [
        n for body in bodies for n in resolve(body.get("schema", {})).get("required", ())
    ]


def openapi(path):
    text = Path(path).read_text("utf-8")
    started = time.process_time()
    document = read(text, Path(path).name)
    print(f"{len(text) / 1e6:.1f} MB in {time.process_time() - started:.1f} s")
    headings = [block for block in document.blocks if block.kind == "heading" and block.level < 4]
    ends = [*(block.start for block in headings[1:]), len(document.text)]
    sections = {
        b.label: document.text[b.start : end] for b, end in zip(headings, ends, strict=True)
    }
    root, sizes, complete = json.loads(text), [], 0
    for route, item in root["paths"].items():
        for method in item.keys() & {"get", "put", "post", "patch", "delete", "head", "options"}:
            section = sections[f"{method.upper()} {route}"]
            sizes.append(tokens_in(size_of(section)))
            names = required_names(root, item[method])
            complete += all(re.search(rf"- `{re.escape(n)}` .*required", section) for n in names)
    print(
        f"{len(sizes)} operations, {complete} with every required field, "
        f"{sum(size < 1500 for size in sizes)} under 1,500 tokens, "
        f"median {statistics.median(sizes):.0f}, largest {max(sizes)}"
    )


if __name__ == "__main__":
    {"stress": stress, "linear": linear, "openapi": openapi}[sys.argv[1]](*sys.argv[2:])
