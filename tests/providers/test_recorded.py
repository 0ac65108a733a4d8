"""Every recorded reply from an endpoint that wsearch calls."""

import json
import re

import pytest

from tests.support.data import needs_data, shared
from tests.support.server import Reply
from websearch_cli.errors import WsearchError
from websearch_cli.models.http import HttpResponse
from websearch_cli.models.service import Account
from websearch_cli.providers import PROVIDERS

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
    "tavily/search/error_422_validation.json": ("rejected", "filters"),
}
# File, the final URL, the cost that it states, and whether it warns of a cut.
PAGES = {
    "exa/contents/text.trimmed.json": ("https://example.com/", 0.001, False),
    "keenable/fetch/keyless.json": ("https://example.com/", None, False),
    "keenable/fetch/keyless_live_truncated.json": ("https://example.com/", None, True),
    "tavily/extract/basic.json": ("https://example.com", 0, False),
}
# File, the code, and words of the message. The account's errors are the same as for a search.
PAGE_ERRORS = {
    "exa/contents/error_400_invalid_body.json": ("rejected", "Must provide either ids or urls"),
    "exa/error_401_invalid_key.json": ("auth", "Invalid API key"),
    "keenable/fetch/error_400_missing_url.json": ("rejected", '"url" is required'),
    "scavio/error_402.example.json": ("quota", "No credits remaining"),
    "tavily/error_429_keyless_daily_cap.json": ("quota", "daily limit"),
    "tavily/extract/error_400_invalid_url.json": ("unreadable", "Invalid URL format"),
}


def recordings():
    folder = shared("recorded")
    return sorted(
        {path.relative_to(folder).as_posix() for path in folder.glob("*/*.json")} - NOT_CALLED
    )


def listed(data):
    blocks = ("results", "organic_results", "news_results", "organic", "news")
    return data.get("web", {}).get("results") or next((data[b] for b in blocks if b in data), [])


def status_of(file):
    status = re.search(r"error_(\d+)", file)
    return int(status[1]) if status else 200


def read_page(file):
    reader = PROVIDERS[file.split("/")[0]](Account("https://a.example", "key", price=0.008))
    response = HttpResponse(status_of(file), {}, shared(f"recorded/{file}").read_bytes())
    return reader.interpret_page(response, "https://example.com/#asked")


@pytest.fixture
def replay(wsearch, web, enable, no_backoff):
    def run(file, *flags):
        name = file.split("/")[0]
        reply = Reply(shared(f"recorded/{file}").read_bytes(), status_of(file))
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


def test_no_recording_of_a_reader_is_left_out():
    folder = shared("recorded")
    found = {
        path.relative_to(folder).as_posix()
        for endpoint in ("fetch", "extract", "contents")
        for path in folder.glob(f"*/{endpoint}/*.json")
    }
    assert set(PAGES) <= found <= {*PAGES, *PAGE_ERRORS}


@pytest.mark.parametrize("file", PAGES)
def test_every_page_gives_its_title_and_text(file):
    download, cost, notices = read_page(file)
    assert (download.url, cost, bool(notices)) == PAGES[file]
    assert download.content_type.startswith("text/markdown")
    assert download.body.startswith(b"# Example Domain\n\nThis domain is for use in documentation")


@pytest.mark.parametrize("file", PAGE_ERRORS)
def test_every_page_error_gives_its_code_and_cause(file):
    code, cause = PAGE_ERRORS[file]
    with pytest.raises(WsearchError, match=cause) as raised:
        read_page(file)
    assert raised.value.code == code
