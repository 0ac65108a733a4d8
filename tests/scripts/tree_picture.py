"""Draws docs/tree.svg: `python -m tests.scripts.tree_picture`.

The real command runs against a stand-in provider, so the questions are invented.
"""

import os
import tempfile
from pathlib import Path

from tests.support.data import ROOT
from tests.support.server import Server
from tests.support.services import Services
from tests.support.world import bare_environment, enabling, finish, start

QUESTIONS = {
    "example: heat pump": {
        "How does a heat pump work?": {
            "Does a heat pump work in freezing weather?": [
                "At what temperature does a heat pump stop working?",
                "Why does a heat pump ice up?",
            ],
            "Can a heat pump cool a house as well?": [
                "Is a heat pump the same as air conditioning?",
                "Can radiators be used for cooling?",
            ],
        },
        "How much does a heat pump cost to run?": {
            "Is a heat pump cheaper than a gas boiler?": [
                "How much electricity does a heat pump use a day?",
                "How long until a heat pump pays for itself?",
                "Can solar panels power a heat pump?",
            ],
            "Should a heat pump stay on all night?": [
                "What is the best flow temperature?",
                "What is weather compensation?",
            ],
        },
        "Is my house suitable for a heat pump?": {
            "Do I need bigger radiators?": [
                "Does a heat pump need underfloor heating?",
                "What size of heat pump do I need?",
            ],
            "Where does the outdoor unit go?": [
                "How noisy is a heat pump?",
                "How far from a neighbour must it be?",
            ],
        },
    }
}


def children(tree):
    """Return each question's follow-up questions, from the nested form above."""
    found = {}
    for question, below in tree.items():
        found |= {question: list(below)} | (children(below) if isinstance(below, dict) else {})
    return found


if __name__ == "__main__":
    services = Services()
    services.questions = children(QUESTIONS).get
    with tempfile.TemporaryDirectory() as home, Server(services) as server:
        env = bare_environment(Path(home), server.url) | enabling(server.url, "serper")
        target = os.fspath(ROOT / "docs/tree.svg")
        run = finish(start("paa", *QUESTIONS, "--depth", "3", "-o", target, "--force", env=env))
    raise SystemExit(run.code and run.err)
