"""Other wordings, several look-ups in one budget, whole prompts, and what a miss costs."""

import pytest

from tests.support.reading import FILLER, html, show
from websearch_cli.document.query.prompts import questions_in
from websearch_cli.errors import WsearchError

TOPICS = {
    "Cleanup": "Expired records are purged from storage nightly.",
    "Network": "The proxy carries all outgoing connections.",
    "Fonts": "The typeface decides the height of letters.",
    "Old themes": "A theme from before 2020 still loads.",
}
PAGE = html("".join(f"<h2>{title}</h2><p>{text}</p>{FILLER}" for title, text in TOPICS.items()))


def topics_in(shown):
    return [title for title, text in TOPICS.items() if text in shown.content]


def test_other_wordings_find_what_a_paraphrase_misses():
    query = "get rid of old data"
    alone = show(PAGE, 120, query=query)
    assert topics_in(alone) == ["Old themes"]
    assert "--also" in alone.warnings["weak_match"]
    helped = show(PAGE, 120, query=query, also=["purge expired records", "vacuum"])
    assert topics_in(helped) == ["Cleanup"]
    assert helped.warnings == {"terms_absent": 'Not in the page: "rid", "data".'}


@pytest.mark.parametrize("query", ["outgoing proxy", "ConnectError: proxy of acme_corp refused"])
def test_wordings_that_miss_the_mark_do_not_crowd_out_the_query_s_own_answer(query):
    rivals = "".join(
        f"<h2>Glyph kerning {n}</h2><p>Glyph kerning tables adjust ligature spacing.</p>"
        for n in range(4)
    )
    page = html(f"{rivals}<h2>Network</h2>{FILLER * 9}<p>{TOPICS['Network']}</p>")
    also = ["glyph kerning tables", "adjust ligature spacing"]
    shown = show(page, 220, query=query, also=also)
    assert (topics_in(shown), "ligature" in shown.content) == (["Network"], True)


@pytest.mark.parametrize(
    ("view", "missing", "code"),
    [
        ({"query": ["filler words", "zebra", "typeface"]}, '"zebra"', "no_match"),
        ({"find": ["Filler", "zebra", "typeface"]}, '"zebra"', "not_found"),
        ({"section": ["Cleanup", "Zebra", "Fonts"]}, '"Zebra"', "section_missing"),
    ],
)
def test_look_ups_share_the_budget_and_one_that_finds_nothing_is_named(view, missing, code):
    shown = show(PAGE, 500, **view)
    assert len(shown.content) <= 500
    assert ("Filler" in shown.content, "Fonts" in topics_in(shown)) == (True, True)
    assert missing in shown.warnings[code]


def test_sections_that_were_cut_are_read_to_their_ends_by_offset():
    sections, parts, offset = ["Fonts", "Cleanup"], [], None
    while offset or not parts:
        parts.append(show(PAGE, 700, section=sections, offset=offset))
        offset = parts[-1].next_offset
    assert {title for part in parts for title in topics_in(part)} == set(sections)
    assert sum(part.content.count("Filler") for part in parts) >= 60


def test_it_is_an_error_if_no_section_is_found():
    with pytest.raises(WsearchError, match=r'"Zebra".*"Giraffe"'):
        show(PAGE, section=["Zebra", "Giraffe"])


@pytest.mark.parametrize(
    ("prompt", "questions"),
    [
        ("Which port? How is TLS enabled?", ["Which port?", "How is TLS enabled?"]),
        ("Extract all information about retries. Include code examples.", ["retries."]),
        ("extract the text of the licence verbatim", ["licence"]),
        ("Extract: timeout, pool size", ["timeout", "pool size"]),
        ("Get the auth methods, limits, and paging", ["auth methods", "limits", "paging"]),
        ("1) install 2) uninstall", ["install", "uninstall"]),
        ("Which port? Return as a bullet list.", ["Which port?"]),
        ("Which port? Answer in one sentence. Use Markdown.", ["Which port?"]),
        ("Extract the limits as a numbered list", ["limits"]),
        ("Extract the limits. Return the JSON schema.", ["limits.", "JSON schema."]),
        ("Summarize this page", []),
        ("summarize the page", []),
        ("Return the full content of the page", []),
    ],
)
def test_a_prompt_is_read_as_its_questions(prompt, questions):
    assert questions_in(prompt) == questions


@pytest.mark.parametrize(
    "query",
    [
        "extract files from an archive",
        "explain analyze",
        "verbatim environment",
        "What does $? mean",
        "error: could not find file. Did you mean foo?",
    ],
)
def test_a_query_that_only_looks_like_a_prompt_is_kept(query):
    assert questions_in(query) == [query]


def test_each_question_of_a_prompt_gets_passages_and_its_orders_get_no_warning():
    prompt = "Extract the typeface verbatim. Also summarize which records are purged."
    shown = show(PAGE, 260, query=prompt)
    assert (topics_in(shown), shown.warnings) == (["Cleanup", "Fonts"], {})
    assert show(PAGE, query="Summarize this page").content == PAGE.text


@pytest.mark.parametrize("query", ["difference between proxy connections", "extract the typeface"])
def test_a_word_that_only_links_or_instructs_is_not_missed(query):
    assert show(PAGE, query=query).warnings == {}


def test_a_query_that_matches_nothing_gives_the_outline():
    shown = show(PAGE, query="zebra")
    assert ("## Fonts {#fonts}" in shown.content, "Filler" in shown.content) == (True, False)
    assert "--also" in shown.warnings["no_match"]


@pytest.mark.parametrize(
    "markup",
    ["<h2>Überschrift 見出し</h2><p>Text.</p>" * 900, FILLER * 30, f"<pre>{'見' * 9000}</pre>"],
    ids=["headings", "prose", "code"],
)
def test_a_miss_is_cheap_however_long_the_page(markup):
    assert len(show(html(markup), query="zebra").content.encode()) < 3000


def test_a_query_about_something_else_is_cheap_though_one_of_its_words_matches():
    page = html(f"<h2>Part</h2><p>{'Some values are set here. ' * 4}</p><p>Other.</p>" * 200)
    shown = show(page, query="kubernetes helm chart values")
    assert ("weak_match" in shown.warnings, len(shown.content) < 3000) == (True, True)


def test_a_passage_that_does_not_fit_is_not_passed_off_as_no_match():
    shown = show(PAGE, 40, query="typeface")
    assert (shown.content, shown.truncated) == ("[Its passages did not fit.]", True)


def test_a_fragment_ends_with_its_definition_and_says_where_to_read_on():
    page = html(f"<dl><dt id=a>alpha<dd>First.<dt id=b>beta<dd>Second.</dl>{FILLER}")
    shown = show(page, fragment="a")
    assert (shown.content, shown.truncated) == ("- alpha\n\n  First.", False)
    rest = show(page, fragment="a", offset=shown.next_offset).content
    assert shown.content + rest == page.text


def test_a_plain_miss_has_one_warning():
    assert list(show(PAGE, query="kubernetes ingress").warnings) == ["no_match"]


def test_other_wordings_without_a_query_get_a_warning(wsearch, tmp_path):
    (path := tmp_path / "a.md").write_text("# Guide\n\nText.")
    assert "ignored" in wsearch("fetch", str(path), "--json", "--also", "words").warnings
    assert (
        "ignored"
        not in wsearch("fetch", str(path), "--json", "--also", "words", "--outline").warnings
    )
