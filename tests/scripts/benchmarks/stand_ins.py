"""Which real pages are refused as stand-ins, at their own URL and after a harmless redirect.

python -m tests.scripts.benchmarks.stand_ins
"""

import gzip
import json
import lzma
from contextlib import suppress

from tests.support.data import shared
from websearch_cli.errors import WsearchError
from websearch_cli.extract.convert import to_document
from websearch_cli.fetching.evidence import Evidence
from websearch_cli.fetching.stand_ins import content_frames, is_shell, refuse_stand_in
from websearch_cli.models.http import Download


def real_pages():
    with lzma.open(shared("quality/training/pages.jsonl.xz"), "rt", encoding="utf-8") as lines:
        for page in map(json.loads, lines):
            yield page["url"], page["html"].encode()
    for label in sorted(shared("quality/pages").glob("*.json")):
        html = gzip.decompress(label.with_suffix(".html.gz").read_bytes())
        yield json.loads(label.read_bytes())["url"], html


def verdict(reply):
    try:
        refuse_stand_in(reply)
    except WsearchError as error:
        return error.message
    if is_shell(reply, "http"):
        return "A JavaScript shell."
    return "Only a frame." if content_frames(reply) else ""


def main():
    total, refused = 0, {"own URL": 0, "redirected": 0}
    for url, html in real_pages():
        total += 1
        page, document = Download(url, "text/html; charset=utf-8", html), None
        with suppress(WsearchError):
            document = to_document(page)
        for how, asked in (("own URL", url), ("redirected", "https://short.example/x7Yq")):
            if why := verdict(Evidence(asked, page, document)):
                refused[how] += 1
                print(f"{how}: {url}: {why}")
    print(f"Of {total} pages, refused: {refused}")


if __name__ == "__main__":
    main()
