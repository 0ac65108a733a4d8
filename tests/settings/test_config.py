import os
import random
import time
from pathlib import Path

import pytest

from tests.support.server import Reply
from tests.support.services import KEYED, key_of
from tests.support.world import finish, in_terminal, start, together
from websearch_cli.settings.loading import Settings

KEY = key_of("brave")


@pytest.fixture
def config(home):
    path = home / ".config/wsearch/config.toml"
    path.parent.mkdir(parents=True)
    return path


def test_flag_then_environment_then_file(wsearch, env, config):
    def shown():
        return wsearch("config", "--json").json["settings"]["num_results"]

    assert shown() == {"value": 5, "source": "default"}
    wsearch("config", "set", "num_results", 4)
    assert shown() == {"value": 4, "source": str(config)}
    env(WSEARCH_NUM_RESULTS=3)
    assert shown() == {"value": 3, "source": "WSEARCH_NUM_RESULTS"}
    assert wsearch("q", "--json", "-n", 2).json["count"] == 2


def test_what_the_user_set_comes_first_and_all_fits_a_screen(wsearch, env):
    for name in list(os.environ):
        if name.endswith(("_BASE_URL", "_RATE")):
            env(**{name: None})
    env(WSEARCH_BUDGET_DAILY=0.5, EXA_API_KEY=KEY)
    lines = wsearch("config").out.splitlines()
    assert [line.split()[0] for line in lines[1:3]] == ["budget.daily", "exa.api_key"]
    assert (len(lines) < 24, any("cache.ttl=3600" in line for line in lines)) == (True, True)
    everything = wsearch("config", "--all").out
    assert (
        everything.index("exa.api_key")
        < everything.index("num_results")
        < everything.index("exa.rate")
    )


@pytest.mark.parametrize(
    "variables", [("GH_TOKEN", "GITHUB_TOKEN"), ("WSEARCH_GITHUB_API_KEY", "GH_TOKEN")]
)
def test_githubs_variables_rank_as_in_gh(env, variables):
    env(**{variables[0]: "first", variables[1]: "second"})
    assert Settings().provider("github-repos").account.key == "first"


def test_a_secret_in_the_environment_is_removed_unless_the_client_is_isolated(wsearch, web, env):
    env(DEPLOY_PASSWORD="plum-orchard-lantern")
    wsearch("why is plum-orchard-lantern refused")
    assert web.seen[0].query == "why is refused"
    assert Settings(isolated=True).secrets() == []


def test_the_path_follows_the_usual_variables(wsearch, env, tmp_path):
    env(XDG_CONFIG_HOME=tmp_path)
    assert wsearch("config", "path").out == f"{tmp_path}/wsearch/config.toml\n"
    env(WSEARCH_CONFIG="mine.toml")
    assert wsearch("config", "path").out == f"{tmp_path}/mine.toml\n"


def test_set_keeps_comments_and_links_and_is_private(wsearch, config, tmp_path):
    real = tmp_path / "dotfiles.toml"
    real.write_text('# mine\n[Cache]\nTTL = "2h" # short\n')
    config.symlink_to(real)
    for pair in (("cache.ttl", "7d"), ("providers", "Brave, exa"), ("cache.max-mb", "5")):
        assert wsearch("config", "set", *pair).code == 0
    assert wsearch("config", "set", "brave.api_key", "-", stdin=f" {KEY}\r\n").code == 0
    assert all(text in real.read_text() for text in ("# mine", 'TTL = "7d" # short', f'"{KEY}"'))
    assert (config.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o600)
    assert wsearch("config", "get", "providers").out == "brave,exa\n"
    wsearch("config", "unset", "cache.ttl")
    assert wsearch("config", "get", "cache.ttl").out == "3600\n"


def test_keys_are_masked_and_asked_for_unseen(wsearch, config):
    assert KEY not in in_terminal("config", "set", "brave.api_key", typed=KEY).out
    assert KEY in config.read_text()
    for command in ("config", "config show --json --all", "config get brave.api_key"):
        out = wsearch(*command.split()).out
        assert ("****" in out, KEY[:-4] in out) == (True, False)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("set providers brvae", "Did you mean 'brave'?"),
        ("set brave.apikey x", "Did you mean 'brave.api_key'?"),
        ("set BRAVE_API_KEY x", "Did you mean 'brave.api_key'?"),
        ("set brave.api_key", "No value"),
        ("set budget.daily inf", "US dollars"),
        ("set searxng.base_url localhost:8888", "http://"),
        ("set contact nobody", "e-mail address"),
        ("set contact a@b.org)x", "e-mail address"),
        ("set fetch.allow_ranges 198.18/15", "198.18.0.0/15"),
        ("unset contry", "Did you mean 'country'?"),
    ],
)
def test_a_mistake_is_not_saved(wsearch, config, arguments, said):
    config.write_text("num_results = 3\n")
    run = wsearch("config", *arguments.split())
    assert (run.code, config.read_text()) == (2, "num_results = 3\n")
    assert said in run.err


@pytest.mark.parametrize(
    "line",
    [
        b"api_key = unquoted-secret",
        b'api_key = "unclosed-secret',
        b"prize = 1",
        b"rate = -1",
        b"# \xe9",
    ],
)
def test_a_broken_file_is_named_with_its_line(wsearch, config, line):
    config.write_bytes(b"# settings\n[brave]\n" + line)
    run = wsearch("q")
    assert (run.code, str(config) in run.err, "line 3" in run.err, "secret" in run.err) == (
        2,
        True,
        True,
        False,
    )
    assert wsearch("config", "path").out == f"{config}\n"
    wsearch("config", "set", "country", "de")
    assert line in config.read_bytes()


def test_a_bad_line_can_be_mended_from_the_command(wsearch, config):
    config.write_text('contry = "de"\nnum_results = 99\n')
    wsearch("config", "unset", "contry")
    wsearch("config", "set", "num_results", 9)
    assert wsearch("config").code == 0


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]
)
def test_files_saved_on_other_systems(wsearch, config, encoding, end):
    config.write_text("num_results = 2\n", encoding, newline=end)
    Path(".env").write_text(f'# Keys\nBRAVE_API_KEY="{KEY}"\nnot a line\n', encoding, newline=end)
    run = wsearch("q", "--json")
    assert (run.json["provider"], run.json["count"], run.err) == ("brave", 2, "")
    wsearch("config", "set", "country", "de")
    assert wsearch("config", "get", "num_results").out == "2\n"


def test_writers_at_once_or_killed_lose_no_key(wsearch, config):
    runs = together(*(("config", "set", f"{name}.api_key", key_of(name)) for name in KEYED))
    assert [run.code for run in runs] == [0] * len(KEYED)
    chance = random.Random(1)
    for number in range(5):
        process = start("config", "set", "num_results", str(number + 1))
        time.sleep(chance.uniform(0.05, 0.3))
        process.kill()
        finish(process)
        assert all(key_of(name) in config.read_text() for name in KEYED)
    assert wsearch("config", "set", "country", "de").code == 0


def test_check_tries_each_provider_and_gives_hosts_and_cost(wsearch, web, enable):
    enable("brave", "serper", "exa")
    web.script["exa"] = [Reply({}, 401)]
    run = wsearch("config", "check")
    assert run.code == 3
    for text in (
        "brave: ok",
        "serper: ok",
        "exa: FAILED",
        web.url.removeprefix("http://"),
        "cost $0.006",
    ):
        assert text in run.out


@pytest.mark.parametrize(
    "slip", ["exa.api_key = {}", "exa api_key {}", "{} exa.api_key", "exa.api_key={}", "country {}"]
)
def test_a_slip_does_not_print_the_key(wsearch, slip):
    run = wsearch("config", "set", *slip.format(KEY).split())
    assert (run.code, KEY in run.err) == (2, False)
