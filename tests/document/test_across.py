"""Several pages ranked together, as `search --content` and `--within` do."""

from tests.support.reading import FILLER, html
from websearch_cli.document import excerpts
from websearch_cli.document.across import rank_pages, rank_sections, scan

RETRY = "<h2>Retry</h2><p>The backoff doubles after each failed attempt.</p>"
CAP = "<h2>Cap</h2><p>Any backoff stops growing at one minute.</p>"


def contents(pages, query, allowance=None):
    scanners = {f"result {n}": scan(html(page), [query]) for n, page in enumerate(pages, 1)}
    selections, notices = rank_pages(scanners, query)
    return [each.content for each in excerpts(selections, allowance)], dict(notices)


def test_a_page_without_a_match_gives_its_opening():
    (other, matching), _ = contents([f"<p>About fonts.</p>{FILLER}", FILLER + RETRY], "backoff")
    assert (other.startswith("About fonts."), len(other) < 500) == (True, True)
    assert ("doubles" in matching, "Filler" in matching) == (True, False)


def test_only_the_words_that_no_page_holds_are_named():
    _, warnings = contents([RETRY, CAP], "backoff doubles minute jitter")
    assert warnings["terms_absent"] == 'Not in the main text of any page read: "jitter".'


def test_nothing_is_spent_on_what_a_page_repeats():
    (first, mirror, partly), _ = contents([RETRY, RETRY, RETRY + CAP], "backoff")
    assert ("doubles" in first, mirror) == (True, "[It repeats result 1.]")
    assert partly.startswith("[Without what it repeats of result 1.]")
    assert ("doubles" in partly, "one minute" in partly) == (False, True)


def test_a_page_whose_passages_did_not_fit_says_so():
    (first, second), _ = contents([CAP, RETRY], "backoff doubles", 80)
    assert ("doubles" in second, first) == (True, "[Its passages did not fit.]")


def test_a_section_s_snippet_is_prose_or_else_code_without_its_fences():
    page = html(
        "<h2>keep</h2><p>Drops the others.</p><pre>v.keep(odd); v.keep(small); // keep</pre>"
        f"<h2>Other</h2>{FILLER}<h2>Usage</h2><pre>w.keep(even)</pre>"
    )
    found = rank_sections([page], "keep even", limit=5).sections
    assert {s.anchor: s.snippet for s in found} == {
        "keep": "Drops the others.",
        "usage": "w.keep(even)",
    }


def test_an_entry_of_an_index_ranks_under_the_text():
    names = ["ON_ERROR_ROLLBACK", "ON_ERROR_STOP", "OPEN"]
    index = html("<dl>" + "".join(f"<dt>{n}, <a href=/v>Variables</a></dt>" for n in names))
    text = html(f"{FILLER}<ul><li>ON_ERROR_STOP ends the script at its first error.</ul>")
    assert rank_sections([index, text], "ON_ERROR_STOP", limit=5).sections[0].document == 1


def test_a_term_and_the_text_after_it_are_one_section():
    page = html(f"{FILLER}<h2>Hooks</h2><dl><dt id=t>on_commit(f)<dd></dl><p>Calls f later.</p>")
    assert [s.anchor for s in rank_sections([page], "on_commit", limit=5).sections] == ["hooks"]
