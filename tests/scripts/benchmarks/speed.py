"""Start-up: wsearch beside the baseline script, curl and tvly, over HTTP and HTTPS.

Each argument is a commit whose wsearch is timed in the same run.
"""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import certifi

from tests.scripts.benchmarks.harness import (
    baseline_command,
    empty_home,
    environment,
    installed_wsearch,
    interleaved,
    peak_megabytes,
    released_wsearch,
    run,
)
from tests.support.server import Reply, Server, certified
from tests.support.services import Services, hit, key_of, success
from tests.support.world import bare_environment, enabling

ROUNDS = 40


@contextmanager
def mcp_server(wsearch, env):
    """A bare JSON-RPC client, so that the time is the server's and not a client library's."""
    process = subprocess.Popen(
        [wsearch, "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env, cwd=env["HOME"]
    )

    def send(method, params, **identity):
        message = {"jsonrpc": "2.0", "method": method, "params": params, **identity}
        process.stdin.write(json.dumps(message).encode() + b"\n")
        process.stdin.flush()
        return identity and json.loads(process.stdout.readline())["result"]

    def call(number):
        result = send(
            "tools/call",
            {"name": "web_search", "arguments": {"query": f"mcp {number}"}},
            id=number + 1,
        )
        assert json.loads(result["content"][0]["text"])["cached"] is False

    client = {"name": "benchmark", "version": "1"}
    send(
        "initialize",
        {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client},
        id=0,
    )
    send("notifications/initialized", {})
    yield call
    process.stdin.close()
    process.wait()


def measure(wsearch, tvly, home, secure):
    services, tls, bundle = Services(), None, home / "bundle.pem"
    services.hits = [hit(number, snippet="A sentence of a snippet. " * 10) for number in range(10)]
    if secure:
        # All the usual certificates too: loading them is most of what HTTPS costs.
        tls, authority = certified(home)
        bundle.write_bytes(Path(certifi.where()).read_bytes() + Path(authority).read_bytes())

    def answer(seen):
        # tvly sends fields that the strict stand-in does not know.
        return (
            Reply(success(seen, services.hits[:5]))
            if seen.path == "/tavily/search"
            else services(seen)
        )

    with Server(answer, tls) as server:
        env = bare_environment(home, server.url) | enabling(server.url, "brave")
        env |= {
            "NO_PROXY": "127.0.0.1",
            "WSEARCH_BRAVE_CACHE_TTL": "1h",
            "WSEARCH_BUDGET_DAILY": "100",
        }
        if secure:
            env |= dict.fromkeys(
                ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"), str(bundle)
            )
        tvly_env = env | {
            "TAVILY_API_KEY": "tvly-dummy",
            "TAVILY_API_BASE_URL": f"{server.url}/tavily",
        }
        # The baseline gets no proxy, or httpx would load the certificates once more for it.
        direct = {name: value for name, value in env.items() if "PROXY" not in name}
        url, key = f"{server.url}/brave/res/v1/web/search?q=x", key_of("brave")
        baseline = baseline_command(url, key)

        def searches(label, command):
            own = env | {"WSEARCH_STATE_DIR": str(home / f"state {label}")}
            return {
                f"search {label}": lambda n: run([command, "search", "--json", f"async {n}"], own),
                f"cache hit {label}": lambda _: run([command, "search", "--json", "the same"], own),
            }

        cases = searches("", wsearch)
        for revision in sys.argv[1:]:
            cases |= searches(revision, released_wsearch(revision))
        with mcp_server(wsearch, env) as call:
            seconds = interleaved(
                {
                    "curl": lambda _: run(
                        ["curl", "-sSf", "-H", f"X-Subscription-Token: {key}", url], direct
                    ),
                    "baseline": lambda _: run(baseline, direct),
                    "tvly": lambda _: run([tvly, "search", "fastapi async", "--json"], tvly_env),
                    **cases,
                    "MCP call": call,
                },
                ROUNDS,
            )
        print("HTTPS" if secure else "HTTP")
        for name, value in seconds.items():
            ratios = "  ".join(
                f"{value / seconds[other]:6.3f} x {other}" for other in ("baseline", "tvly", "curl")
            )
            print(f"  {name:18} {value * 1000:6.1f} ms  {ratios}")
        peak = peak_megabytes([wsearch, "--json", "memory"], env)
        print(f"  peak memory of a search: {peak:.0f} MB")


def main():
    wsearch, tvly = installed_wsearch(), environment("tvly", "tavily-cli") / "tvly"
    print(f"Python {sys.version.split()[0]}, medians of {ROUNDS} interleaved rounds")
    for secure in (False, True):
        with empty_home() as home:
            measure(wsearch, tvly, Path(home), secure)


if __name__ == "__main__":
    main()
