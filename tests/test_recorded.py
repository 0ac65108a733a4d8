"""Every recorded reply from an endpoint that wsearch calls."""

import json
import re

import pytest

from .support.data import needs_data, shared
from .support.server import Reply

pytestmark = needs_data

NOT_CALLED = {"brave/llm_context.trimmed.json"}
# File, the code, and a word that the remedy must hold.
ERRORS = {
    "brave/error_400_option_not_in_plan.json": ("auth", "plan"),
    "brave/error_402_usage_limit.json": ("quota", "credit"),
    "brave/error_422_invalid_key.json": ("auth", "BRAVE_API_KEY"),
    "brave/error_422_missing_key.json": ("auth", "BRAVE_API_KEY"),
    "brave/error_422_validation.json": ("rejected", "filters"),
    "brave/error_429_rate_limited.json": ("rate_limit", "brave.rate"),
    "exa/error_401_invalid_key.json": ("auth", "EXA_API_KEY"),
    "keenable/error_400_invalid_max_results.json": ("rejected", "filters"),
    "keenable/error_400_missing_title.json": ("rejected", "filters"),
    "scavio/error_401.example.json": ("auth", "SCAVIO_API_KEY"),
    "scavio/error_402.example.json": ("quota", "credit"),
    "scavio/error_429.example.json": ("rate_limit", "again"),
    "serper/error_400_no_credits.json": ("quota", "credit"),
    "serper/error_403_unauthorized.json": ("auth", "SerpApi"),
    "tavily/error_401_invalid_key.json": ("auth", "TAVILY_API_KEY"),
    "tavily/error_429_keyless_daily_cap.json": ("quota", "TAVILY_API_KEY"),
}


def recordings():
    folder = shared("recorded")
    return sorted(
        {path.relative_to(folder).as_posix() for path in folder.glob("*/*.json")} - NOT_CALLED
    )


def listed(data):
    blocks = ("results", "organic_results", "news_results", "organic", "news")
    return data.get("web", {}).get("results") or next((data[b] for b in blocks if b in data), [])


@pytest.fixture
def replay(wsearch, web, enable, no_backoff):
    def run(file, *flags):
        name, status = file.split("/")[0], re.search(r"error_(\d+)", file)
        reply = Reply(shared(f"recorded/{file}").read_bytes(), int(status[1]) if status else 200)
        web.script[name] = lambda seen: reply
        enable(name)
        news = ["--news"] if "news" in file else []
        return wsearch(
            "--json", "--no-cache", "-n", 20, "--max-tokens", 0, "-p", name, *news, *flags, "q"
        )

    return run


def test_every_success_gives_its_results(replay):
    files = [file for file in recordings() if file not in ERRORS]
    assert len(files) > 20
    for file in files:
        items, run = listed(json.loads(shared(f"recorded/{file}").read_bytes()))[:20], replay(file)
        assert (run.code, run.json["count"]) == (0, len(items)), file
        for item, result in zip(items, run.json["results"], strict=True):
            link = item.get("url") or item["link"]
            assert result["url"] == link or "/goto?" in link, file
            assert (
                result["title"] == " ".join(item["title"].split())
                or not item["title"].isprintable()
            ), file
            assert not re.search(r"</?strong>|&#x27;|&quot;|\n", result["snippet"]), file
            has_text = any(
                item.get(k) for k in ("description", "snippet", "content", "text", "highlights")
            )
            assert bool(result["snippet"]) == has_text, file
            if any(item.get(key) for key in ("page_age", "date", "publishedDate")):
                assert re.fullmatch(r"\d{4}-\d\d-\d\d", result["published"]), file


@pytest.mark.parametrize("file", ERRORS)
def test_every_error_gives_its_code_and_remedy(replay, file):
    code, remedy = ERRORS[file]
    run = replay(file)
    assert run.json["code"] == code
    assert remedy in run.json["hint"]
    assert "x402" not in run.out + run.err


def test_opaque_links(replay):
    found = replay("scavio/google_v2_goto_links_paa.json").json
    assert sum("/goto?" in result["url"] for result in found["results"]) == 1
    assert not any("google" in result["domain"] for result in found["results"])
    assert len(found["related_questions"]) == 1


def test_extras_and_reported_costs(replay):
    brave = replay("brave/web_faq_discussions_related.trimmed.json").json
    assert len(brave["related_questions"]) == 3
    assert all((brave["related_searches"], brave["answer"], brave["results"][0]["extra_snippets"]))
    assert replay("exa/search_text_1.json").json["cost_usd"] == 0.015
    assert replay("keenable/search_keyless.json").json["results"][0]["published"] is None
