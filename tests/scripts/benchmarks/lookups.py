"""How often `fetch --query` keeps the answer, and what a look-up costs.

    python -m tests.scripts.benchmarks.lookups [tuned|held-out|tldr|semantic|speed]

The cases beside this file are model-labelled. Their pages come from Debian packages, which
`apt-get download` puts under build/. Those in lookups_held_out.jsonl were written without seeing
their pages, and nothing is tuned on them. The others and the shared ones have guided the ranking.
"""

import gzip
import json
import os
import resource
import statistics
import subprocess
import sys
import time
import tracemalloc
from collections import defaultdict
from functools import cache
from pathlib import Path
from unittest.mock import patch

from tests.scripts.benchmarks import harness
from tests.support.data import ROOT, shared, shared_module
from tests.support.reading import view_of
from tests.support.server import Reply, Server
from websearch_cli.document import excerpts, fill_pages, select
from websearch_cli.document.query import semantic
from websearch_cli.extract.convert import to_document
from websearch_cli.models.http import Download
from websearch_cli.models.responses import FetchResponse, Page
from websearch_cli.output.fit import TokenLimit, fit
from websearch_cli.output.text import render

URL = "https://example.org/manual/some-page.html"
MANUALS = ROOT / "build/benchmarks/manuals"


def printed(document, query, tokens, also=()):
    """All that `fetch --query QUERY --max-tokens TOKENS` writes to stdout."""
    selection, _ = select(document, view_of(query=query, also=also))
    page = Page(URL, URL, document.title, document=selection, published=document.published)
    return render(fit(fill_pages(FetchResponse([page])), render, TokenLimit(tokens, chosen=True)))


@cache
def converted(path):
    body = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return to_document(Download(URL, "text/html", body))


def kept(cases, tokens, wordings=None):
    """How many cases of each kind have their answer and its context shown, and of how many."""
    scorer = shared_module("quality/score_lookups.py")
    by_kind = defaultdict(list)
    for case, also in zip(cases, wordings or [()] * len(cases), strict=True):
        output = printed(converted(case["file"]), case["query"], tokens, also)
        by_kind[case["kind"]].append(all(scorer.kept(case, output)))
    return {kind: (sum(rows), len(rows)) for kind, rows in sorted(by_kind.items())}


def wrong_wordings(cases):
    """For each case, those of another. One on the same page misleads most, so it is preferred."""
    for number, case in enumerate(cases):
        others = [other for other in cases if other is not case and other.get("also")]
        others = [other for other in others if other["file"] == case["file"]] or others
        yield others[number % len(others)]["also"]


def shared_cases():
    cases = shared_module("quality/score_lookups.py").load_cases(shared("quality/lookups"))
    return [case | {"file": shared(f"quality/lookups/pages/{case['page']}.gz")} for case in cases]


def unpacked(package, path):
    """A file of a Debian package, which is downloaded if need be."""
    if not (MANUALS / path).exists():
        MANUALS.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "download", "-qq", package], cwd=MANUALS, check=True)
        subprocess.run(["dpkg", "-x", max(MANUALS.glob(f"{package}_*.deb")), MANUALS], check=True)
    return MANUALS / path


def own_cases(name):
    cases = map(json.loads, Path(__file__).with_name(name).read_text().splitlines())
    return [case | {"file": unpacked(case["package"], case["path"])} for case in cases]


def shared_passages(step=1):
    scorer = shared_module("quality/score_passages.py")
    cases = scorer.load_cases(shared("quality/passages/cases.jsonl.gz"))[::step]

    def choose(text, question, budget):
        document = to_document(Download(URL, "text/markdown", text.encode()))
        return printed(document, question, budget // 4)

    return scorer.evaluate(choose, cases, 2000)


def without_semantic():
    return patch.object(semantic, "model_folder", lambda: None)


@without_semantic()
def report(name, cases):
    print(f"{name}, the query alone:", kept(cases, 600))
    print("  with its wordings:", kept(cases, 600, [case.get("also", ()) for case in cases]))
    print("  with another case's:", kept(cases, 600, list(wrong_wordings(cases))))


def tuned():
    report("Shared look-ups", shared_cases())
    report("Own look-ups", own_cases("lookups.jsonl") + own_cases("paraphrases.jsonl"))
    with without_semantic():
        print("Shared passages:", shared_passages())


def held_out():
    report("Held-out look-ups", own_cases("lookups_held_out.jsonl"))


@without_semantic()
def tldr():
    cases = shared_module("quality/score_lookups.py").load_cases(shared("quality/tldr"))
    files = (unpacked("git-doc", f"usr/share/doc/git-doc/{case['page']}") for case in cases)
    cases = [case | {"kind": "tldr", "file": file} for case, file in zip(cases, files, strict=True)]
    print(kept(cases, 600))


def with_and_without_semantic():
    assert semantic.model_folder(), "Install the semantic extra."
    cases = own_cases("lookups_held_out.jsonl")
    for tokens in (600, 1500):
        with without_semantic():
            print(f"{tokens} tokens:", kept(cases, tokens))
        print("  with the extra:", kept(cases, tokens))


def cpu_seconds(command, env):
    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    harness.run(command, env)
    return used() - before


def speed():
    manual = gzip.decompress(shared("quality/lookups/pages/bash-doc-bashref.html.gz").read_bytes())
    prose = to_document(Download(URL, "text/html", manual)).text
    pages = {
        "/manual": Reply(manual, headers={"Content-Type": "text/html"}),
        "/text": Reply((prose * 3)[: 10**6].encode(), headers={"Content-Type": "text/markdown"}),
    }
    server = Server(lambda seen: pages.get(seen.path, Reply({"results": []})))
    plain = harness.installed_wsearch()
    extra = harness.environment("semantic", f"{ROOT}[semantic]", fresh=True) / "wsearch"
    fetch = ["fetch", "--allow-private", f"{server.url}/manual"]
    weak = ["--query", "hide a password while someone is typing it"]
    commands = {
        "baseline": harness.baseline_command(server.url, "key"),
        "name": [plain, *fetch, "--query", "PIPESTATUS"],
        "question": [plain, *fetch, "--query", "return value of a pipeline with pipefail"],
        "find": [plain, *fetch, "--find", "pipefail"],
        "outline": [plain, *fetch, "--outline"],
        "section": [plain, *fetch, "--section", "Pipelines"],
        "name, 1 MB text": [plain, *fetch[:2], f"{server.url}/text", "--query", "PIPESTATUS"],
        "weak": [plain, *fetch, *weak],
        "weak, semantic": [extra, *fetch, *weak],
    }
    with harness.empty_home() as home:
        env = {"HOME": home, "PATH": os.environ["PATH"]}
        assert b"weak_match" in harness.run([*commands["weak"], "--json"], env)
        rounds = [{name: cpu_seconds(c, env) for name, c in commands.items()} for _ in range(16)]
    medians = {name: statistics.median(each[name] for each in rounds[1:]) for name in commands}
    print(f"A cached page of {len(manual) / 1e6:.1f} MB of HTML; CPU time of the whole process:")
    for name, seconds in medians.items():
        print(f"  {name:<16}{seconds * 1000:5.0f} ms {seconds / medians['baseline']:5.2f}")
    growth(prose)


def growth(prose):
    line = '{"id":17,"value":"a pipeline may return a status"},'
    print("Choosing passages in 1 and 10 MB of text:")
    for name, unit in (("a manual", prose), ("one line", line)):
        costs = []
        for size in (10**6, 10**7):
            body = (unit * (size // len(unit) + 1))[:size].encode()
            document = to_document(Download(URL, "text/plain", body))
            started = time.process_time()
            look_up(document)
            seconds = time.process_time() - started
            tracemalloc.start()
            look_up(document)
            costs.append(f"{seconds:.2f} s, {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
            tracemalloc.stop()
        print(f"  {name}: {' and '.join(costs)}")


def look_up(document):
    excerpts([select(document, view_of(query="return value of a pipeline"))[0]], 20_000)


if __name__ == "__main__":
    parts = {"tuned": tuned, "held-out": held_out, "tldr": tldr}
    parts |= {"semantic": with_and_without_semantic, "speed": speed}
    for part in sys.argv[1:] or parts:
        parts[part]()
