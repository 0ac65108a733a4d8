"""How often `search --within` has the answer in 1,500 tokens. Needs apt-get, for the manuals.

The argument names a set of questions: `held-out` (the default), `shared` or `tldr`.
"""

import json
import sys
from collections import Counter
from pathlib import Path

from tests.support.data import shared, shared_module


def cases_of(name, scorer):
    if name == "tldr":
        lines = shared("quality/tldr/cases.jsonl").read_text(encoding="utf-8").splitlines()
        git = {
            "package": "git-doc",
            "site": "usr/share/doc/git-doc",
            "kind": "question",
            "also": [],
        }
        file = scorer.UNPACKED.with_name("wsearch-tldr.jsonl")
        file.write_text("\n".join(json.dumps(git | json.loads(line)) for line in lines[::5]))
        return scorer.load(file)
    held_out = Path(__file__).with_name("site_questions.jsonl")
    return scorer.load(shared("quality/sites/cases.jsonl") if name == "shared" else held_out)


def main():
    sys.path.insert(0, str(shared("quality")))
    scorer = shared_module("quality/score_sites.py")
    cases = cases_of(sys.argv[1] if sys.argv[1:] else "held-out", scorer)
    program = str(Path(sys.executable).with_name("wsearch"))
    for also in (True, False) if any(case["also"] for case in cases) else (False,):
        rows = scorer.evaluate(cases, program, whole_site=True, also=also)
        asked = Counter((row["package"], row["kind"]) for row in rows)
        answered = Counter((row["package"], row["kind"]) for row in rows if row["kept"])
        print(f"{'With' if also else 'Without'} --also: {answered.total()} of {len(rows)}")
        for (package, kind), count in asked.items():
            most = max(row["requests"] for row in rows if row["package"] == package)
            print(
                f"  {package} {kind}: {answered[package, kind]} of {count}, {most} requests at most"
            )


if __name__ == "__main__":
    main()
