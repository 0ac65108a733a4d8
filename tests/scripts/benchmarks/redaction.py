"""How much redaction removes, how much it damages, and how its time grows.

With `--held-out`, score the cases in redaction_cases/. Never change a rule to fit those.
With `--hostile`, time 100 KB of repeated fragments against 10 KB. `-v` lists the failures.
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path

from tests.support.data import shared
from tests.support.secrets import SHAPES, fill, survives
from websearch_cli.privacy import redact

KINDS = {
    "EMAIL_ADDRESS": 0.99,
    "CREDIT_CARD": 0.99,
    "IBAN_CODE": 0.99,
    "US_SSN": 0.99,
    "IP_ADDRESS": 0.99,
    "PHONE_NUMBER": 0.85,
    "STREET_ADDRESS": 0.50,
    "PERSON": 0.0,
}
MOST_ALTERED = {"all": 0.0, "secrets": 0.0}
HOSTILE_FRAGMENTS = [
    *("a", "a-", "a.", "1 ", "1.", "1:", "a:", "a@", "a/", "a:b@", "://a:", "sk-", "eyJ", "$6$"),
    *("token=", 'key="', "key ", "PASSWORD=", "pass_a ", 'token("', "password: a ", "password 1"),
    *(";pwd=", ";pwd={", "Cookie: a=", "<password>", "<password a></", "login a password "),
    *("mysql ", "mysql -p", "mysql -p'", "curl -u ", "curl -u a:", " --password", " --key "),
    *("sshpass -p ", "htpasswd ", "echo a |", "echo passwd ", "passwd <<<", "nmcli ", "sqlplus a/"),
    *('login("', 'login("a",', "a('", "identified by ", "-pass pass:", "requirepass "),
    *(
        "aB3dE5fG7hJ9kL1m ",
        "id aB3dE5fG7hJ9kL1m ",
        "'ab1234' ",
        "a@b.cd ",
        "a|",
        "'a' ",
        "create a ",
    ),
    *("-----BEGIN PRIVATE KEY-----", "Dr. ", "to Mr Aa ", "1 Aa ", "Via Aa ", "1 Aa Street, "),
]


def sentences():
    with shared("quality/pii/positive.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def removed(cases):
    """For each kind, (values that no longer appear, values): the measure used for the peers."""
    gone, total = Counter(), Counter()
    for case in cases:
        text = redact(case["text"], "all").text
        for span in case["spans"]:
            total[span["type"]] += 1
            gone[span["type"]] += span["value"] not in text
    return {kind: (gone[kind], total[kind]) for kind in KINDS}


def altered(level):
    """The harmless lines that lose something, and how many lines there are."""
    lines = shared("quality/pii/benign.txt").read_text("utf-8").rstrip("\n").split("\n")
    return [line for line in lines if redact(line, level).text != line], len(lines)


def held_out_cases(name):
    text = Path(__file__).with_name("redaction_cases").joinpath(name).read_text("utf-8")
    return [line for line in text.splitlines() if not line.startswith("## ")]


def has_shape(line):
    return any(f"<<{shape}>>" in line for shape in SHAPES)


def show(heading, failures):
    print(heading)
    if "-v" in sys.argv:
        for failure in failures:
            print(f"  {failure!r}")


def report_public_sets():
    for kind, (gone, total) in removed(sentences()).items():
        print(f"{kind:16} {gone:4}/{total:<4} {gone / total:6.1%}")
    for level in MOST_ALTERED:
        started = time.process_time()
        lines, total = altered(level)
        each = (time.process_time() - started) * 1000 / total
        show(f"altered at {level}: {len(lines)}/{total}; {each:.2f} ms a line", lines)


def report_held_out():
    templates, leaks = held_out_cases("pasted_secrets.txt"), []
    for template in templates:
        text, value = fill(template)
        if survives(value, rest := redact(text).text, template):
            leaks.append(rest)
    show(f"secrets removed: {len(templates) - len(leaks)}/{len(templates)}", leaks)
    lines = [fill(it)[0] if has_shape(it) else it for it in held_out_cases("pasted_harmless.txt")]
    changes = [(line, rest) for line in lines if (rest := redact(line).text) != line]
    show(f"look-alike lines altered: {len(changes)}/{len(lines)}", changes)
    queries = held_out_cases("queries.txt")
    changes = [(query, rest) for query in queries if (rest := redact(query, "all").text) != query]
    show(f"everyday queries altered at all: {len(changes)}/{len(queries)}", changes)


def cpu_seconds(text):
    started = time.process_time()
    redact(text, "all")
    return time.process_time() - started


def report_hostile():
    rows = []
    for fragment in HOSTILE_FRAGMENTS:
        small, large = ((fragment * size)[:size] for size in (10_000, 100_000))
        short = min(cpu_seconds(small) for _ in range(3))
        long = min(cpu_seconds(large) for _ in range(3))
        rows.append((round(long / short, 1), round(long, 2), fragment))
    show(f"100 KB over 10 KB, worst of {len(rows)}: {max(rows)}", sorted(rows, reverse=True))
    print(f"slowest: {max(rows, key=lambda row: row[1])}")


if __name__ == "__main__":
    if "--held-out" in sys.argv:
        report_held_out()
    elif "--hostile" in sys.argv:
        report_hostile()
    else:
        report_public_sets()
