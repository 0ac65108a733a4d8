"""Seeded faults on every way out, through every way in. WSEARCH_TEST_FAULTS sets how many cases.

A case makes one call while replies are being broken, and repeats it once they are whole again.
With `--junitxml`, each case reports its faults, its outcome and its time.
"""

import json
import os
import random
import re
import shutil
import threading
import time
from collections import Counter
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import psutil
import pytest

from tests.faults.internet import KEYS, Internet, service_of
from tests.faults.jobs import QUICK_JOBS, browser
from tests.faults.ways import SLOW_WAYS, WAYS, ways_for
from tests.support.secrets import token
from tests.support.server import Server
from tests.support.services import NAMES
from tests.support.sites import site_variables
from tests.support.world import bare_environment, enabling, stored_bytes

USUAL_CASES = 40
CASES = int(os.environ.get("WSEARCH_TEST_FAULTS", USUAL_CASES))
# Only the cases with stalls are short of time, so a busy machine fails no other.
SHORT_DEADLINE, SHORT_BROWSER_DEADLINE, LONG_DEADLINE = 1, 6, 90
# Far above a short deadline and below a stall's 30 s, so it finds a hang and does not judge speed.
HANG = 25
# In millionths of a dollar: from less than one request to several.
CAPS = (3000, 8000, 12_000, 20_000, 40_000)

pytestmark = pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")


def cases(count):
    """Take the jobs in turn, each through the way in that it has used least."""
    chance, used = random.Random(0), Counter()
    for number in range(count):
        is_browser = number == 20 or number % 300 == 299
        job = browser if is_browser else QUICK_JOBS[number % len(QUICK_JOBS)]
        ways = ways_for(job.__name__)
        way = min(ways, key=lambda way: (used[job, way], used[way], chance.random()))
        used.update(dict.fromkeys([way, (job, way)], 5 if way in SLOW_WAYS else 1))
        yield pytest.param(number, job, way, id=f"{number}-{job.__name__}-{way}")


def configure(job, deadline, cap=None):
    """Write the settings to the file, so that a process that is already running sees them too."""
    settings = job.settings | {"timeout": deadline, "max_tokens": 0}
    settings |= {"budget.daily": cap / 1e6} if cap else {}
    lines = (f"{name} = {json.dumps(value)}\n" for name, value in settings.items())
    Path(os.environ["WSEARCH_CONFIG"]).write_text("".join(lines))


@pytest.fixture
def connect(env, home, monkeypatch):
    """Point everything at a server, with a key for each service but those named."""
    # The deadline alone decides, and not the limits that the product sets for slow stragglers.
    monkeypatch.setattr("websearch_cli.fetching.content.SLOW_PAGE_SECONDS", LONG_DEADLINE)
    monkeypatch.setattr("websearch_cli.searching.merge.GRACE_SECONDS", LONG_DEADLINE)
    monkeypatch.setattr("websearch_cli.fetching.sitemap.suggestions.MAX_SECONDS", LONG_DEADLINE)

    def point_at(url, keyless):
        env(**bare_environment(home, url) | enabling(url, *NAMES) | site_variables(url))
        env(TAVILY_API_KEY=None, WSEARCH_CONFIG=home / "config.toml")
        env(**{f"WSEARCH_{n.upper()}_API_KEY": key for n, key in KEYS.items() if n not in keyless})
        if os.geteuid() == 0:  # Chromium's sandbox does not start for root.
            env(WSEARCH_FETCH_BROWSER_SANDBOX="false")

    return point_at


def assert_soon(leftovers):
    give_up = time.monotonic() + HANG
    while leftovers() and time.monotonic() < give_up:
        time.sleep(0.02)
    assert not leftovers()


@contextmanager
def serving_without_leaks(internet):
    """Serve, and then require that no thread, process or descriptor is left behind."""
    process = psutil.Process()
    threads, descriptors = set(threading.enumerate()), process.num_fds()
    children = set(process.children())

    def client_threads():
        new = set(threading.enumerate()) - threads
        return [t for t in new if not re.search("serve_forever|process_request", t.name)]

    with Server(internet) as server:
        yield server
        # While the server still stalls, as stopping it would free a thread that waits for it.
        assert_soon(client_threads)
    assert_soon(lambda: process.num_fds() > descriptors)
    assert_soon(lambda: set(process.children()) - children)


def assert_honest(job, outcome):
    """Require a typed error, the whole answer, or part of it that admits to being part."""
    assert not re.search(r'Traceback|hit a bug|"code": "(internal|usage|config)"', outcome.said)
    assert not re.search(r"No results|No questions", outcome.said)
    assert not [text for text in job.wrong if text in outcome.said]
    assert outcome.failed or not job.is_error
    if outcome.failed and missing(job.parts, outcome) == job.parts:
        return
    assert not missing(job.core, outcome)
    assert not missing(job.parts, outcome) or re.search(job.admission, outcome.said)
    places = [outcome.answer.index(part) for part in job.parts if part in outcome.answer]
    assert places == sorted(places) or not job.is_ordered


def assert_whole(job, outcome):
    assert_honest(job, outcome)
    assert outcome.failed == job.is_error
    # A merge does not wait for a provider that was down a moment ago.
    may_lack = "merge" in job.options and "was passed over" in outcome.said
    if job.is_error:  # A file holds no error, so it may be on stderr.
        outcome = outcome._replace(answer=outcome.said)
    assert may_lack or not missing(job.parts, outcome)


def missing(texts, outcome):
    return [text for text in texts if text not in outcome.answer]


def assert_nothing_leaked(job, secret, requests, outcomes, folder):
    kept = repr(outcomes).encode() + stored_bytes(folder)
    assert not [hidden for hidden in (secret, *KEYS.values()) if hidden.encode() in kept]
    for seen in requests:
        service, sent = service_of(seen), repr(seen)
        assert service in set().union(*job.routes) or (not service and "render" in job.options)
        assert secret not in sent
        assert {name for name, key in KEYS.items() if key in sent} <= {service}


@pytest.mark.parametrize(("number", "make_job", "way"), list(cases(CASES)))
def test_a_call_ends_in_a_right_answer_or_a_typed_error(
    wsearch, connect, tmp_path, request, record_property, number, make_job, way
):
    if make_job is browser and not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    show = partial(request.node.add_report_section, "call")
    chance, internet, (secret, secret_part) = random.Random(number), Internet(number), token(number)
    job = make_job(chance, internet, secret)
    services = sorted(set().union(*job.routes))
    plan = {}
    if chance.random() < 0.92:
        broken = {*job.routes[0], *chance.sample(services, chance.randrange(len(services)))}
        plan = {name: chance.choice([0.5, 0.8, 0.8, 1]) for name in sorted(broken)}
        internet.slow_faults = chance.random() < 0.3
    short = SHORT_BROWSER_DEADLINE if make_job is browser else SHORT_DEADLINE
    is_paid = not set(services).isdisjoint(NAMES)
    cap = chance.choice(CAPS) if is_paid and chance.random() < 0.3 else None

    with serving_without_leaks(internet) as server:
        connect(server.url, keyless=chance.choice([(), (), ("tavily", "keenable", "github")]))
        configure(job, LONG_DEADLINE)
        with WAYS[way](wsearch) as call:
            if job.after_caching:
                assert not call(job).failed
                job.after_caching()
                for path in Path().glob("out.*"):
                    path.unlink()
            configure(job, short if internet.slow_faults else LONG_DEADLINE, cap)
            internet.plan = plan
            started = time.monotonic()
            outcome = call(job)
            seconds, faults, billed = (
                time.monotonic() - started,
                [*internet.faults],
                internet.billed,
            )
            show("first", f"cap {cap}, faults {faults}\n{outcome.answer}\n{outcome.aside}")
            report = {"faults": len(faults), "failed": outcome.failed, "seconds": round(seconds, 2)}
            record_property("case", json.dumps(report | {"cap": cap}))

            assert_honest(job, outcome)
            assert not cap or billed <= cap
            if internet.slow_faults:
                assert seconds < HANG
            elif not (cap and "would pass the daily budget" in outcome.said):
                met = {service for service, _, _ in faults}
                assert outcome.failed == job.is_error or all(route & met for route in job.routes)
                if not faults:
                    assert_whole(job, outcome)

            # Nothing that a fault left in the cache, a queue or a connection may spoil this call.
            internet.plan = {}
            configure(job, LONG_DEADLINE)
            repeated = call(job)
            show("repeat", f"{repeated.answer}\n{repeated.aside}")
            assert_whole(job, repeated)
        if is_paid:
            assert round(wsearch("usage", "--json").json["month_usd"] * 1e6) >= internet.billed
    assert_nothing_leaked(job, secret_part[:12], server.seen, [outcome, repeated], tmp_path)


def test_the_usual_cases_cover_every_job_and_way():
    _, jobs, ways = zip(*(case.values for case in cases(USUAL_CASES)), strict=True)
    assert (set(jobs), set(ways)) == ({*QUICK_JOBS, browser}, set(WAYS))
