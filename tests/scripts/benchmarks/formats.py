"""What reading costs: hostile pages, files of growing size, and an OpenAPI file's operations.

python -m tests.scripts.benchmarks.formats stress | linear | openapi FILE.json
"""

import functools
import json
import multiprocessing
import operator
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
    return to_document(Download(f"https://example.org/{name}", content_type, body.encode()))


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
FILES = {
    "data.json": lambda count: json.dumps([RECORD] * count * 4, indent=2),
    "data.yaml": lambda count: "- name: a name\n  more:\n    note: A few words.\n" * count * 8,
    "api.json": openapi_file,
    "study.ipynb": lambda count: json.dumps({"cells": [CELL] * count * 2}, indent=1),
    "NEWS": lambda count: "".join(
        f"Version 1.{n}\n\n" + "- A change of a few words.\n" * 20 + "\n"
        for n in range(count, 0, -1)
    ),
}


def seconds_per_megabyte(body, name):
    started = time.process_time()
    read(body, name)
    return (time.process_time() - started) / len(body) * 1e6


def linear():
    for name, write in FILES.items():
        usual = min(seconds_per_megabyte(write(400), name) for _ in range(3))
        large = seconds_per_megabyte(write(4000), name)
        print(f"{name}: {large:.2f} s a megabyte, {large / usual:.2f} times the rate at a tenth")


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
