"""Seeded faults against every provider and way in. WSEARCH_TEST_FAULTS sets how many cases."""

import asyncio
import json
import os
import random
import time

import pytest
from mcp import Client, StdioServerParameters

import websearch_cli as api
from websearch_cli.errors import EXIT_CODES

from .support.secrets import token
from .support.server import Reply, page
from .support.services import NAMES, hit, key_of, success
from .support.world import WSEARCH, stored_bytes

CASES = int(os.environ.get("WSEARCH_TEST_FAULTS", 70))
DEADLINE = 0.6
# Far above the deadline and far below a stall, so it finds a hang and does not judge speed.
HANG = 10
WAYS = ("json", "text", "batch", "merge", "content", "paa", "call", "markers", "python", "mcp")


def damaged(chance, seen):
    """A faulty reply, or None for the true one. A true one always holds results."""
    good = success(seen, [hit(1)], ["Why?"])
    echo = f"{seen.headers} {seen.query}"
    wrong = chance.choice([7, "text", True, {"a": 1}, [None], [[]]])
    return chance.choice(
        [
            None,
            None,
            Reply(
                good, fault=chance.choice(["reset", "stall", "truncate", "drip", "drip-headers"])
            ),
            Reply(json.dumps(good)[: chance.randrange(40)]),
            Reply(dict.fromkeys(good, wrong)),
            Reply(wrong),
            Reply(
                chance.randbytes(200), headers={"Content-Encoding": chance.choice(["gzip", "br"])}
            ),
            Reply(f"<html>{echo}</html>", chance.choice([200, 403, 502])),
            Reply(
                {"error": {"message": echo}, "detail": {"error": echo}},
                chance.choice([200, 400, 401, 402]),
            ),
            Reply({}, 429, {"Retry-After": chance.choice(["0", "0", "0.1", "soon", "-1", "1e9"])}),
            Reply("", chance.choice([204, 302, 500, 503, 504])),
        ]
    )


def faults(seed, storm):
    """In a storm every request meets the same fault."""
    rolls = random.Random(seed)
    return lambda seen: damaged(random.Random(seed) if storm else rolls, seen)


def outcome(data):
    """The error code, or None for an answer, which must then hold what the server holds."""
    if "code" in data:
        return data["code"]
    found = data.get("results") or data.get("questions")
    assert found, "a failure was passed off as no results"
    assert found[0].get("title", "Title 1") == "Title 1"
    return None


def text_outcome(run):
    assert ("1. Title 1" in run.out) == (run.code == 0)
    assert "hit a bug" not in run.err
    return next((code for code, status in EXIT_CODES.items() if status == run.code), None)


def attempt(way, query, wsearch):
    """Gives the outcome, and all that was printed."""
    arguments = json.dumps({"query": query})
    if way == "python":
        text = api.handle_tool_call("web_search", arguments)
        return outcome(json.loads(text)), text
    run = {
        "json": lambda: wsearch("-v", "--json", query),
        "text": lambda: wsearch("-v", query),
        "batch": lambda: wsearch("--batch", "-", stdin=query),
        "merge": lambda: wsearch("--json", "--merge", query),
        "content": lambda: wsearch("--json", "--content", "--allow-private", query),
        "paa": lambda: wsearch("paa", "--json", query),
        "call": lambda: wsearch("tool", "call", "web_search", arguments),
        "markers": lambda: wsearch("tool", "markers", stdin=f"CALL:search('{query}')"),
    }[way]()
    if way in ("text", "markers"):
        return text_outcome(run), run.out + run.err
    code = outcome(run.json)
    assert run.code == EXIT_CODES.get(code, 0)
    return code, run.out + run.err


@pytest.mark.timeout(3600)
@pytest.mark.parametrize("way", WAYS)
def test_every_case_ends_in_an_answer_or_a_typed_error(wsearch, web, enable, env, home, way):
    enable(*NAMES)
    env(WSEARCH_TIMEOUT=DEADLINE)
    config = home / "config.toml"
    env(WSEARCH_CONFIG=config)
    web.hits, web.questions = [hit(1, url=f"{web.url}/page")], lambda query: ["Why?"]
    names = ["brave", "scavio", "serper"] if way == "paa" else NAMES
    codes, slowest = [], 0

    def cases():
        nonlocal slowest
        for number in range(CASES // len(WAYS)):
            chance = random.Random(f"{way} {number}")
            chosen = [names[number % len(names)], *chance.sample(names, chance.randrange(2))]
            # In the file, so that a running MCP server sees it too.
            config.write_text(f'providers = "{",".join(chosen)}"\nstate_dir = "{home}/{number}"')
            for name in NAMES:
                web.script[name] = faults(chance.random(), storm=chance.random() < 0.5)
            web.pages["/page"] = page(
                "<p>Text", fault=chance.choice([None, "reset", "stall", "truncate"])
            )
            secret, body = token(number)
            started = time.monotonic()
            code, printed = yield f"case {number} {secret}"
            slowest = max(slowest, time.monotonic() - started)
            codes.append(code)
            everywhere = printed.encode() + stored_bytes(home / str(number))
            for hidden in (body[:12], *map(key_of, NAMES)):
                assert hidden.encode() not in everywhere, (number, printed)
            assert not any(body[:12] in seen.query for seen in web.seen if seen.query)
            web.seen.clear()

    async def drive(run_one):
        steps, result = cases(), None
        try:
            while True:
                result = await run_one(steps.send(result))
        except StopIteration:
            pass

    async def direct(query):
        return attempt(way, query, wsearch)

    async def over_mcp():
        server = StdioServerParameters(command=WSEARCH, args=["mcp"], env=dict(os.environ))
        async with Client(server) as client:

            async def call(query):
                text = (await client.call_tool("web_search", {"query": query})).content[0].text
                return outcome(json.loads(text)), text

            await drive(call)

    asyncio.run(over_mcp() if way == "mcp" else drive(direct))
    print(f"{way}: {len(codes)} cases, {codes.count(None)} answered, slowest {slowest:.2f} s")
    assert len(codes) == CASES // len(WAYS)
    assert not {"internal", "usage", "config"} & set(codes)
    assert slowest < HANG
