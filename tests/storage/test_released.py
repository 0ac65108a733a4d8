"""The config and the ledger that 0.3.0 wrote open whole."""

import shutil

from tests.support.data import ROOT

RELEASED = ROOT / "tests/released/0.3.0"


def test_the_config(wsearch, env):
    env(WSEARCH_CONFIG=RELEASED / "config.toml")
    settings = wsearch("config", "--json").json["settings"]
    assert {name: s["value"] for name, s in settings.items() if s["source"].endswith(".toml")} == {
        "contact": "ops@example.org",
        "exclude_sites": ["example.com", "github.com/example/mirror"],
        "fetch.allow_ranges": ["198.18.0.0/15", "fc00::/18"],
        "github.private": True,
    }


def test_the_ledger_with_its_cache_hits_takes_more(wsearch, env):
    shutil.copytree(RELEASED, "state")
    env(WSEARCH_STATE_DIR="state")
    assert [wsearch("q", "--json").json["cached"] for _ in range(2)] == [False, True]
    days = wsearch("usage", "--days", 36500, "--json").json["days"]
    *stored, added = (tuple(day.values()) for day in days)
    assert stored == [
        ("2026-12-29", "scavio", 1, 0, 0.01),
        ("2026-12-30", "github-repos", 0, 1, 0.0),
        ("2026-12-30", "serper", 2, 3, 0.002),
    ]
    assert added[1:] == ("keenable", 1, 1, 0.0)
