import os
import resource
import time
from types import SimpleNamespace

import pytest

from tests.support.services import hit
from tests.support.world import finish, start, stored_bytes


def test_a_hit_is_free_and_is_cut_afterwards(wsearch, web, enable):
    enable("serper")
    first, second = (wsearch("q", "--json", "-n", count).json for count in (2, 7))
    assert (first["cached"], second["cached"], second["cost_usd"], second["count"]) == (
        False,
        True,
        0,
        7,
    )
    assert wsearch("q", "--json", "--no-cache").json["cached"] is False


def test_the_key_covers_what_changes_the_reply(wsearch, web, enable):
    enable("scavio")
    variants = [
        "",
        "--country de",
        "--language de",
        "--news",
        "--page 2",
        "--freshness d",
        "--safe strict",
        "--site a.org",
    ]
    for flags in variants * 2:
        wsearch("q", *flags.split())
    assert len(web.seen) == len(variants)


def test_entries_expire_and_paa_keeps_them_longer(wsearch, enable, monkeypatch):
    enable("scavio")
    wsearch("q")
    wsearch("paa", "q")
    real = time.time
    monkeypatch.setattr(time, "time", lambda: real() + 7200)
    wsearch("another search sweeps out what has expired")
    assert (wsearch("paa", "q").json["cached"], wsearch("q", "--json").json["cached"]) == (
        True,
        False,
    )


def test_brave_stays_off_the_disk_unless_asked(wsearch, enable, env, home):
    enable("brave")
    assert [wsearch("q", "--json").json["cached"] for _ in "12"] == [False, False]
    assert b"Snippet" not in stored_bytes(home)
    env(WSEARCH_BRAVE_CACHE_TTL="5m")
    assert [wsearch("q", "--json").json["cached"] for _ in "12"] == [False, True]


def test_the_size_limit_evicts_the_oldest(wsearch, web, enable, env):
    enable("keenable")
    env(WSEARCH_CACHE_MAX_MB=0.3)
    web.hits = [hit(1, snippet="x" * 50_000)]
    for number in range(12):
        wsearch(f"q{number}")
    assert wsearch("cache", "info", "--json").json["size_bytes"] <= 0.3 * 2**20
    assert [wsearch(q, "--json").json["cached"] for q in ("q11", "q0")] == [True, False]


def test_files_are_private_and_clear_leaves_no_text(wsearch, home):
    wsearch("q")
    files = [*home.glob(".cache/wsearch/*"), *home.glob(".local/state/wsearch/*")]
    assert {path.stat().st_mode & 0o077 for path in [*files, *(f.parent for f in files)]} == {0}
    assert wsearch("cache", "clear", "--json").json == {"removed": 1}
    assert b"Snippet" not in stored_bytes(home)


@pytest.mark.parametrize("kept", [0, 4096])
def test_a_corrupt_cache_is_replaced(wsearch, home, kept):
    wsearch("q")
    for path in home.glob(".cache/wsearch/*.sqlite3"):
        path.write_bytes(path.read_bytes()[:kept] + b"\xa5" * 30_000)
    assert [wsearch("q", "--json").json["cached"] for _ in "12"] == [False, True]


def test_an_unwritable_home_uses_a_private_temporary_folder(enable, env, home):
    enable("serper")
    for name in (".cache", ".local"):
        (home / name).write_text("A file in a folder's place stops even root.")
    assert [finish(start("q", "--json")).json["cached"] for _ in "12"] == [False, True]
    (folder,) = (home / "tmp").iterdir()
    assert folder.stat().st_mode & 0o777 == 0o700
    env(WSEARCH_BUDGET_DAILY=1)
    run = finish(start("other"))
    assert (run.code, "state_dir" in run.err) == (4, True)


def test_a_temporary_folder_that_others_can_read_is_not_used(wsearch, home):
    (home / ".cache").touch()
    planted = home / f"tmp/wsearch-{os.getuid()}"
    planted.mkdir()
    planted.chmod(0o777)
    assert (wsearch("q").code, list(planted.iterdir())) == (0, [])


def test_on_a_full_disk_the_cache_moves(wsearch, home, monkeypatch):
    def usage(folder):
        return SimpleNamespace(free=0 if "/.cache/" in folder else 10**9)

    monkeypatch.setattr("websearch_cli.storage.database.disk_usage", usage)
    assert [wsearch("q", "--json").json["cached"] for _ in "12"] == [False, True]
    assert wsearch("cache", "info", "--json").json["path"].startswith(str(home / "tmp"))


def test_a_full_disk_never_stops_a_search(enable):
    enable("serper")
    run = finish(
        start("q", "--json", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)))
    )
    assert (run.code, run.json["count"], run.warnings) == (0, 5, ["ledger"])
