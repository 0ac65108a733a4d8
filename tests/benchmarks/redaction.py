"""Share of labelled values removed, and of programmers' lines altered."""

import json
import sys
import time
from collections import Counter

from tests.support.data import shared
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
MOST_ALTERED = {"all": 0.0015, "secrets": 0.0004}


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


def main():
    for kind, (gone, total) in removed(sentences()).items():
        print(f"{kind:16} {gone:4}/{total:<4} {gone / total:6.1%}")
    for level in MOST_ALTERED:
        started = time.perf_counter()
        lines, total = altered(level)
        each = (time.perf_counter() - started) * 1000 / total
        print(f"altered at {level}: {len(lines)}/{total}; {each:.2f} ms a line")
        if "-v" in sys.argv:
            print(*(f"  {redact(line, level).kinds} {line}" for line in lines), sep="\n")


if __name__ == "__main__":
    main()
