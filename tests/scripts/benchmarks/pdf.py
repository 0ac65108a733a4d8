"""Read PDF manuals beside pdftotext: the share of its words that we find, and processor time.

Pass the files, which may be gzipped. Without any, three of Debian's manuals are read:

    apt-get install poppler-utils nettle-dev valgrind debian-reference-en
"""

import gzip
import os
import re
import resource
import shutil
import statistics
import sys
import unicodedata
from collections import Counter
from pathlib import Path

from tests.scripts.benchmarks.harness import empty_home, run

MANUALS = [
    "/usr/share/doc/nettle-dev/nettle.pdf.gz",
    "/usr/share/doc/valgrind/valgrind_manual.pdf.gz",
    "/usr/share/debian-reference/debian-reference.en.pdf",
]
ROUNDS = 3


def words(text):
    return Counter(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower()))


def timed(command, env):
    """Return the output, and the processor time of the command and of all that it started."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = run(command, env).decode()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(path, home):
    body = path.read_bytes()
    Path(home, "manual.pdf").write_bytes(gzip.decompress(body) if path.suffix == ".gz" else body)
    env = {"HOME": home, "PATH": os.environ["PATH"]}
    wsearch = shutil.which("wsearch", path=Path(sys.executable).parent)
    ratios = []
    for _ in range(ROUNDS):
        theirs, their_seconds = timed(["pdftotext", "manual.pdf", "-"], env)
        ours, our_seconds = timed([wsearch, "fetch", "./manual.pdf", "--max-tokens", "0"], env)
        ratios.append(our_seconds / their_seconds)
    expected = words(theirs)
    share = (expected & words(ours)).total() / expected.total()
    pages = theirs.count("\f")
    print(f"{path.name:28} {pages:5} {share:6.1%} {statistics.median(ratios):6.1f}", flush=True)


if __name__ == "__main__":
    print(f"{'':28} pages  words    CPU")
    for name in sys.argv[1:] or MANUALS:
        with empty_home() as home:
            compare(Path(name), home)
