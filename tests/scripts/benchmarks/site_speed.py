"""`search --within --content` on Python's manual, and on ten copies of it, beside the baseline.

Needs Debian's python3.11-doc.
"""

import json
import re
import resource
import zlib
from collections import defaultdict
from pathlib import Path
from statistics import median

from tests.scripts.benchmarks.harness import (
    baseline_command,
    empty_home,
    installed_wsearch,
    interleaved,
    peak_megabytes,
    run,
)
from tests.scripts.benchmarks.site_maps import MANUALS
from tests.support.server import Reply, Server, page
from tests.support.world import bare_environment

ROUNDS = 12
MANUAL = MANUALS["Python"]
QUESTIONS = [
    ["give up on a coroutine that takes too long", "asyncio timeout", "cancel task wait_for"],
    ["remove a folder with everything in it", "delete directory tree", "rmtree recursive"],
    ["remember a function's results", "cache decorator memoize", "lru_cache"],
    ["subprocess.run"],
]


def tenfold_indexes():
    """The indexes of a site that holds the manual ten times, in the folders 0 to 9."""
    data = json.loads((MANUAL / "searchindex.js").read_text().partition("(")[2][:-1])
    shifts = range(0, 10 * len(data["titles"]), len(data["titles"]))
    data["docnames"] = [f"{copy}/{name}" for copy in range(10) for name in data["docnames"]]
    data["titles"] *= 10
    for key in ("terms", "titleterms"):
        for word, pages in data[key].items():
            own = pages if isinstance(pages, list) else [pages]
            data[key][word] = [number + shift for shift in shifts for number in own]
    for key in ("alltitles", "indexentries"):
        for title, places in data[key].items():
            data[key][title] = [[n + shift, anchor] for shift in shifts for n, anchor in places]
    *header, packed = (MANUAL / "objects.inv").read_bytes().split(b"\n", 4)
    lines = zlib.decompress(packed).decode()
    copies = (re.sub(r"(?m)^(.+? \S+:\S+ -?\d+ )", rf"\g<1>{copy}/", lines) for copy in range(10))
    return {
        "searchindex.js": f"Search.setIndex({json.dumps(data)})".encode(),
        "objects.inv": b"\n".join([*header, zlib.compress("".join(copies).encode())]),
    }


def serve():
    large = tenfold_indexes()

    def answer(seen):
        site, _, path = seen.path[1:].partition("/")
        if site == "baseline":
            return Reply({})
        if site == "large" and path in large:
            return page(large[path], "application/octet-stream")
        file = MANUAL / (re.sub(r"^\d/", "", path) or "index.html")
        if not file.is_file() or site == "robots.txt":
            return page("Not found", status=404)
        return page(file.read_bytes(), "text/html" if file.suffix == ".html" else "text/plain")

    return Server(answer)


def measure(wsearch, server, site, home):
    env = bare_environment(home, server.url)
    env = {name: value for name, value in env.items() if "PROXY" not in name}

    def command(number):
        query, *also = QUESTIONS[number % len(QUESTIONS)]
        words = [f"--also={text}" for text in also]
        url = f"{server.url}/{site}/"
        return [wsearch, "search", "--within", url, "--content", "--allow-private", *words, query]

    def state(name):
        return env | {"WSEARCH_STATE_DIR": str(home / f"state {name}")}

    requests = []
    for number in range(len(QUESTIONS)):
        run(command(number), state("full"))
        server.seen.clear()
        run(command(number), state(f"counted {number}"))
        requests.append(len(server.seen))
    baseline = baseline_command(f"{server.url}/baseline", "key")
    cpu = defaultdict(list)

    def timed(name, arguments, variables):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        run(arguments, variables)
        cpu[name].append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)

    cases = {
        "baseline": lambda _: timed("baseline", baseline, env),
        "empty cache": lambda n: timed("empty cache", command(n), state(n)),
        "full cache": lambda n: timed("full cache", command(n), state("full")),
    }
    seconds = interleaved(cases, ROUNDS)
    for name, value in seconds.items():
        elapsed, used = value / seconds["baseline"], median(cpu[name]) / median(cpu["baseline"])
        print(
            f"  {name:12} {value * 1000:6.0f} ms  {elapsed:5.2f} x baseline, {used:5.2f} x its CPU"
        )
    peak = max(peak_megabytes(command(n), state(f"peak {n}")) for n in range(len(QUESTIONS)))
    print(f"  at most {max(requests)} requests and {peak:.0f} MB")


def main():
    wsearch = installed_wsearch()
    with serve() as server:
        for site in ("manual", "large"):
            print(site)
            with empty_home() as home:
                measure(wsearch, server, site, Path(home))


if __name__ == "__main__":
    main()
