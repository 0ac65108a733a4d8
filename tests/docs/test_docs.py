"""What the docs show is what the program does."""

import json
import re
import subprocess
import sys

import pytest

from tests.scripts import generate
from tests.support.data import ROOT
from tests.support.server import Reply, Server


def test_derived_files_are_current():
    stale = [
        path.name for path, text in generate.files().items() if path.read_text("utf-8") != text
    ]
    assert stale == [], "run `python -m tests.scripts.generate`"


def test_links_between_pages_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [
        (p, *link)
        for p in pages
        for link in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", p.read_text("utf-8"))
    ]
    assert links
    for page, file, anchor in links:
        text = (page.parent / file if file else page).read_text("utf-8")
        anchors = [
            re.sub(r"[^\w -]", "", h).lower().replace(" ", "-")
            for h in re.findall(r"(?m)^#+ (.*)", text)
        ]
        assert not anchor or anchor in anchors, (page.name, file, anchor)


def calling(query):
    call = {"name": "web_search", "arguments": json.dumps({"query": query})}
    return {"content": None, "tool_calls": [{"id": "1", "type": "function", "function": call}]}


def marking(query):
    return {"content": f"Let me look.\nCALL:search(query='{query}')"}


@pytest.mark.parametrize(("heading", "ask"), [("tool calls", calling), ("markers", marking)])
def test_the_example_loops_run_against_a_scripted_model(web, enable, env, heading, ask):
    def model(seen):
        messages = seen.fields["messages"]
        turn = sum(message["role"] == "assistant" for message in messages)
        if turn == 2:
            message = {
                "content": "Answer from "
                + re.search(r"https://[\w./]+", messages[-1]["content"])[0]
            }
        else:
            message = ask(
                re.search(r"Is it \w+\?", messages[-1]["content"])[0] if turn else "heat pump"
            )
        return Reply({"choices": [{"message": {"role": "assistant", **message}}]})

    enable("scavio")
    web.questions = lambda query: ["Is it loud?"]
    page = (ROOT / "docs/python.md").read_text("utf-8")
    code = re.search(rf"(?s)### A loop with {heading}\n.*?```python\n(.*?)```", page)[1]
    with Server(model) as server:
        env(MODEL_URL=server.url, MODEL="scripted", MODEL_KEY="unused", ALL_PROXY=None)
        done = subprocess.run(
            [sys.executable, "-c", code, "Tell me about heat pumps"], capture_output=True, text=True
        )
    assert done.stdout == "Answer from https://site1.example.org/page\n", done.stderr
    assert [seen.query for seen in web.seen] == ["heat pump", "Is it loud?"]
