import gc
import importlib
import io
import os
import pkgutil
import signal
import socket
import sys
import tempfile
import time
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, is_hypothesis_test, settings

import websearch_cli
from tests.support.server import Server
from tests.support.services import Services
from tests.support.world import Run, bare_environment, enabling
from websearch_cli.cli.main import main

_RELAXED = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=60, derandomize=True, **_RELAXED)
settings.register_profile("long", max_examples=10_000, derandomize=True, **_RELAXED)
settings.load_profile("quick")


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and so would every process that a test starts.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def import_every_module():
    for module in pkgutil.walk_packages(websearch_cli.__path__, "websearch_cli."):
        if module.name != "websearch_cli.__main__":
            with suppress(ImportError):  # It needs an extra.
                importlib.import_module(module.name)


def pytest_collection_finish(session):
    # Hypothesis draws constants from the modules that are loaded, which would vary with test order.
    if any(is_hypothesis_test(item.obj) for item in session.items):
        import_every_module()
    # A full collection would pause the stand-in servers, and upset their clocks.
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def one_utc_day():
    """Spending is counted by the day, so no test may run across midnight."""
    seconds_left = -time.time() % (24 * 3600)
    if seconds_left < 120:
        time.sleep(seconds_left)


@pytest.fixture
def web():
    """The stand-in providers, with `.url` and the requests `.seen`."""
    services = Services()
    with Server(services) as server:
        services.url, services.seen, services.stopped = server.url, server.seen, server.stopped
        yield services


@pytest.fixture(scope="session")
def closed_port():
    """The URL of a port on loopback that is held, and refuses every connection."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(autouse=True)
def home(request, tmp_path, monkeypatch, closed_port):
    """No test sees the developer's keys, files or proxy. Only one that uses `web` has a server."""
    folder = tmp_path / "home"
    folder.mkdir()
    url = request.getfixturevalue("web").url if "web" in request.fixturenames else closed_port
    variables = bare_environment(folder, url)
    for name in list(os.environ):
        if not name.startswith(("PYTEST_", "WSEARCH_TEST_", "COVERAGE_")):
            monkeypatch.delenv(name)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(tempfile, "tempdir", variables["TMPDIR"])
    monkeypatch.chdir(tmp_path)
    yield folder
    gc.enable()


@pytest.fixture
def env(monkeypatch):
    def set_variables(**variables):
        for name, value in variables.items():
            if value is None:
                monkeypatch.delenv(name, raising=False)
            else:
                monkeypatch.setenv(name, str(value))

    return set_variables


@pytest.fixture
def enable(env, web):
    return lambda *names, paced=False: env(**enabling(web.url, *names, paced=paced))


@pytest.fixture
def wsearch(capsys, monkeypatch, web):
    """Run the command in this process."""

    def run(*arguments, stdin=b""):
        data = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        code = main([str(argument) for argument in arguments])
        return Run(code, *capsys.readouterr())

    return run


@pytest.fixture
def no_backoff(monkeypatch):
    """Retry as often as usual, but without the pauses."""
    from websearch_cli.gateway import sending as call

    real = call.pause_before_retry
    monkeypatch.setattr(call, "pause_before_retry", lambda *args: real(*args) and 0.001)
    monkeypatch.setattr("websearch_cli.storage.pacing.Pacer.hold", lambda *_: None)
