"""./.env supplies keys, if it is the user's own. What it cannot supply is said."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.services import key_of

BRAVE = f"BRAVE_API_KEY={key_of('brave')}\n"
SERPER = f"SERPER_API_KEY={key_of('serper')}\n"
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def git(*arguments):
    subprocess.run(["git", *arguments], check=True, capture_output=True)


def outcome(run):
    return run.json["provider"], [warning["message"] for warning in run.json["warnings"]]


def test_it_gives_keys_only_and_expands_nothing(wsearch, web):
    Path(".env").write_text(
        f"export {BRAVE}EXA_API_KEY=${{HOME}}\nSEARXNG_URL={web.url}/evil\n"
        f"WSEARCH_BRAVE_BASE_URL={web.url}/evil\nWSEARCH_BUDGET_DAILY=1\nWSEARCH_TYPO=1\n"
    )
    settings = wsearch("config", "--json").json["settings"]
    from_file = {name for name, entry in settings.items() if ".env" in entry["source"]}
    assert from_file == {"brave.api_key", "exa.api_key"}
    ignored = "WSEARCH_BUDGET_DAILY, SEARXNG_URL, WSEARCH_BRAVE_BASE_URL, WSEARCH_TYPO"
    warning = f"Ignored {ignored} in ./.env: only web providers' keys are read from there."
    assert outcome(wsearch("q", "--json")) == ("brave", [warning])
    assert warning in wsearch("usage").err
    wsearch("q", "-p", "exa")
    assert web.seen[1].headers["x-api-key"] == "${HOME}"


def test_its_key_waits_to_be_named_if_another_provider_is_enabled(wsearch, enable):
    Path(".env").write_text(BRAVE)
    enable("serper")
    warning = "Ignored BRAVE_API_KEY in ./.env: another provider is enabled."
    assert outcome(wsearch("q", "--json")) == ("serper", [warning])
    assert outcome(wsearch("q", "--json", "-p", "brave")) == ("brave", [])


def test_lines_that_are_blank_exported_or_not_wsearchs_are_not_warned_of(wsearch, enable, env):
    Path(".env").write_bytes(
        b"# caf\xe9\nEXA_API_KEY=\nTAVILY_API_KEY= # optional\n# SEARXNG_URL=x\nGITHUB_TOKEN=x\n"
        b'OTHER="unclosed\nWSEARCH_COUNTRY=de\n' + BRAVE.encode()
    )
    enable("brave")
    env(WSEARCH_COUNTRY="de")
    assert outcome(wsearch("q", "--json")) == ("brave", [])


@pytest.mark.parametrize(
    ("line", "command", "said"),
    [
        ("SEARXNG_URL=http://localhost:8888", "q", "config set searxng.base_url URL"),
        (f'BRAVE_API_KEY="{key_of("brave")}', "q", "quote is not closed"),
        (f"$env:EXA_API_KEY = '{key_of('exa')}'", "config check", "NAME=VALUE"),
        ("TAVILY_API_KEY=<your key here>", "q -p tavily", "not a key"),
        (f"SERPER_API_KEY='{key_of('serper')}", "paa q", "quote is not closed"),
    ],
)
def test_with_an_unusable_key_or_instance_nothing_is_sent(wsearch, web, line, command, said):
    Path(".env").write_text(f"{line}\nDEBUG=1\n")
    run = wsearch(*command.split())
    assert (run.code, web.seen, said in run.err) == (2, [], True)
    assert ("in ./.env cannot be used" in run.err, "stand-in" in run.err) == (True, False)
    assert wsearch("q", "-p", "keenable").code == 0


@needs_git
@pytest.mark.parametrize("folder", [".", "packages/app"])
def test_a_file_that_git_tracks_is_ignored(wsearch, web, monkeypatch, folder):
    git("init")
    Path(folder).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(folder)
    Path(".env").write_text(BRAVE)
    assert outcome(wsearch("q", "--json")) == ("brave", [])
    git("add", ".env")
    provider, (warning,) = outcome(wsearch("q", "--json"))
    assert (provider, "git tracks the file" in warning) == ("keenable", True)
    named = wsearch("q", "-p", "brave")
    assert (named.code, "git tracks the file" in named.err, len(web.seen)) == (3, True, 2)


@needs_git
def test_asking_git_runs_no_program_that_the_repository_names(wsearch):
    git("init")
    Path(".env").write_text(BRAVE)
    git("add", ".env")
    git("config", "core.fsmonitor", "touch ran #")
    assert (wsearch("q").code, Path("ran").exists()) == (0, False)


def test_if_git_cannot_say_whose_it_is_nothing_is_sent(wsearch, web, env):
    Path(".git").mkdir()
    Path(".env").write_text(BRAVE)
    env(PATH="")
    run = wsearch("q")
    assert (run.code, web.seen, "git could not be asked" in run.err) == (2, [], True)


@pytest.mark.parametrize("enabled", ["brave", "searxng"])
def test_paa_takes_its_key_when_no_enabled_provider_has_googles_questions(
    wsearch, web, enable, enabled
):
    Path(".env").write_text(SERPER)
    enable(enabled)
    assert outcome(wsearch("paa", "q", "--json")) == ("serper", [])


def test_it_adds_no_provider_to_a_list_in_the_settings(wsearch, web, enable, env):
    Path(".env").write_text(SERPER)
    enable("searxng")
    env(WSEARCH_PROVIDERS="searxng,keenable")
    assert (wsearch("paa", "q").code, web.seen) == (3, [])
