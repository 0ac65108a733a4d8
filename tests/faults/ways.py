"""The ways in. Each is a context manager that gives a function from a job to its outcome."""

import asyncio
import json
import os
import re
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tests.support.saved import LIST_EXTENSIONS, records
from tests.support.terminal import Terminal
from tests.support.world import WSEARCH
from websearch_cli import AsyncClient, Client, WsearchError
from websearch_cli.client import ReloadingClient
from websearch_cli.errors import EXIT_CODES

_METHODS = {"search": "search", "paa": "people_also_ask", "fetch": "fetch"}
_TOOLS = {"search": "web_search", "paa": "people_also_ask", "fetch": "web_fetch"}


class Outcome(NamedTuple):
    failed: bool
    # Stdout, the file or the returned value, and then stderr.
    answer: str
    aside: str = ""

    @property
    def said(self):
        return self.answer + self.aside


def _from_json(text, aside=""):
    data = json.loads(text)
    assert "code" not in data or (data["code"] in EXIT_CODES and data["error"] and data["hint"])
    return Outcome("code" in data, json.dumps(data), aside)


def _from_run(run):
    assert run.code in (0, 1, 3, 4, 5), run.err
    assert not run.code or "hint: " in run.out + run.err or '"hint"' in run.out
    return Outcome(bool(run.code), run.out, run.err)


def _is_batch(job):
    return job.command == "search" and len(job.inputs) > 1


def _command(wsearch, job, *flags):
    for name, value in job.options.items():
        flags += (f"--{name}",) if value is True else (f"--{name}", value)
    if _is_batch(job):
        return wsearch(job.command, *flags, "--batch", "-", stdin="\n".join(job.inputs))
    return wsearch(job.command, *flags, *job.inputs)


def _as_text(wsearch, job):
    return _from_run(_command(wsearch, job, "-v", "--format", "text"))


def _as_json(wsearch, job):
    run = _command(wsearch, job, "-v", "--json")
    if _is_batch(job):
        assert len(run.lines) == len(job.inputs) or "code" in run.lines[-1]
        return _from_run(run)
    assert run.code == EXIT_CODES.get(run.json.get("code"), 0)
    return _from_json(run.out, run.err)


def _to_file(extension, wsearch, job):
    path = Path(f"out.{extension}")
    again = "--resume" if len(job.inputs) > 1 else "--force"
    outcome = _from_run(_command(wsearch, job, "-o", path, *[again] * path.exists()))
    if not path.exists():
        assert outcome.failed
        return outcome
    saved = path.read_text() if extension in ("md", "svg") else json.dumps(records(path))
    return outcome._replace(answer=saved)


def _tool_call(job):
    main = "url" if job.command == "fetch" else "query"
    return _TOOLS[job.command], {main: job.inputs[0], **job.options}


def _as_tool_call(wsearch, job):
    name, arguments = _tool_call(job)
    run = wsearch("tool", "call", name, json.dumps(arguments))
    assert run.code == EXIT_CODES.get(run.json.get("code"), 0)
    return _from_json(run.out, run.err)


def _as_marker(wsearch, job):
    return _from_run(wsearch("tool", "markers", stdin=f"CALL:{job.command}('{job.inputs[0]}')"))


def _method(client, job):
    subject = job.inputs if job.command == "fetch" else job.inputs[0]
    return getattr(client, _METHODS[job.command])(subject, **job.options)


def _from_python(call):
    try:
        result = call()
    except WsearchError as error:
        result = error
    return _from_json(json.dumps(result.to_dict()), repr(result))


def _with_client(_, job):
    with Client() as client:
        return _from_python(partial(_method, client, job))


def _with_async_client(_, job):
    async def call():
        async with AsyncClient() as client:
            return await _method(client, job)

    return _from_python(lambda: asyncio.run(call()))


@contextmanager
def _function(_):
    """The client behind the module's functions, which keeps its connections between calls."""
    with ReloadingClient() as client:
        yield lambda job: _from_json(client.handle_tool_call(*_tool_call(job)))


@contextmanager
def _mcp(_):
    import mcp
    from anyio.from_thread import start_blocking_portal

    server = mcp.StdioServerParameters(command=WSEARCH, args=["mcp"], env=dict(os.environ))
    with (
        open("mcp.log", "w") as log,
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(mcp.Client(mcp.stdio_client(server, log))) as client,
    ):

        def call(job):
            result = portal.call(client.call_tool, *_tool_call(job))
            return _from_json(result.content[0].text, Path("mcp.log").read_text())

        yield call


@contextmanager
def _prompt(_):
    prompt = "(? for help)> "
    with Terminal(columns=250, rows=5000) as terminal:

        def ask(job):
            terminal.type(f"{job.inputs[0]}\n")
            _echo, _, screen = terminal.expect(prompt).partition("\n")
            return Outcome(bool(re.search(r"(?m)^(error: .*\nhint|Not read): ", screen)), screen)

        terminal.start("-i")
        terminal.expect(prompt)
        yield ask
        terminal.type("q\n")
        assert terminal.finish().code == 0


def _each_time(run):
    return lambda wsearch: nullcontext(partial(run, wsearch))


WAYS = {
    "text": _each_time(_as_text),
    "json": _each_time(_as_json),
    **{f"o.{name}": _each_time(partial(_to_file, name)) for name in (*LIST_EXTENSIONS, "svg")},
    "client": _each_time(_with_client),
    "async": _each_time(_with_async_client),
    "call": _each_time(_as_tool_call),
    "function": _function,
    "markers": _each_time(_as_marker),
    "mcp": _mcp,
    "prompt": _prompt,
}
# These start a process, so they get fewer cases.
SLOW_WAYS = ("mcp", "prompt")


def ways_for(name):
    """Return the ways in that can ask for this job."""
    ways = ["text", "json", *(f"o.{extension}" for extension in LIST_EXTENSIONS)]
    if name != "batch":
        ways += ["client", "async"]
    if name in (
        "search",
        "source",
        "one_page",
        "thread",
        "site_page",
        "fallback",
        "document",
        "forum",
        "revalidation",
    ):
        ways += ["call", "function", "markers", "mcp", "prompt"]
    extra = {"questions": ["o.svg", "call", "function", "mcp"], "content": ["call", "function"]}
    extra |= {"within": ["call", "function", "mcp"], "suggestions": ["call", "function", "markers"]}
    return ways + extra.get(name, [])
