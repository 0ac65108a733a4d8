"""Passages for a query, and places for an exact text."""

import re

import pytest

from tests.support.reading import FILLER, html, show, text_file, view_of
from websearch_cli.document import select
from websearch_cli.document.query.matching import literal_pattern
from websearch_cli.extract.build.compose import Part, compose


def definitions(**terms):
    return terms_of(terms.items())


def terms_of(pairs):
    return (
        "<dl>" + "".join(f"<dt>{term}</dt><dd><p>{text}</p></dd>" for term, text in pairs) + "</dl>"
    )


def test_passages_come_in_page_order_under_their_headings_with_gaps_marked():
    page = html(
        f"<h1>Guide</h1>{FILLER}<h2>Retry</h2><p>A <a href=/b>backoff</a> doubles.</p>"
        f"<h2>Other</h2>{FILLER}<h2 id=caps>Limits</h2><p>Any backoff has a cap on it.</p>"
    )
    assert show(page, query="backoff").content == (
        "# Guide\n\n[…]\n\n## Retry {#retry}\n\nA backoff doubles.\n\n[…]\n\n"
        "## Limits {#caps}\n\nAny backoff has a cap on it."
    )
    assert "[backoff](https://example.org/b)" in show(page, query="backoff", links=True).content


def test_a_link_target_is_not_searched():
    page = html(f"{FILLER}<p>See <a href=/zebra>this</a>.</p>")
    assert "no_match" in show(page, query="zebra").warnings
    assert "not_found" in show(page, find="zebra").warnings


@pytest.mark.parametrize("view", ["query", "find"])
def test_a_definition_comes_first_with_its_term(view):
    page = html(
        "<h1>Variables</h1>"
        + "<p>Set ON_ERROR_STOP first, since ON_ERROR_STOP matters.</p>" * 9
        + definitions(
            ON_ERROR_ROLLBACK="An error is ignored, unlike with ON_ERROR_STOP.",
            ON_ERROR_STOP="Processing ends at once.",
        )
    )
    content = show(page, **{view: "ON_ERROR_STOP"}).content
    assert "{#variables}\n\n[…]\n\n- ON_ERROR_STOP\n\n  Processing ends at once." in content[:130]
    assert "ignored" not in content.replace("- ON_ERROR_ROLLBACK\n\n  An error is ignored", "")


def test_a_flag_is_shown_under_the_command_that_was_asked_for():
    commands = [("read", "Read a descriptor."), ("set", "Unset is an error."), ("ulimit", "Users.")]
    page = html(FILLER + terms_of((name, terms_of([("-u", text)])) for name, text in commands))
    content = show(page, 70, query="set -u").content
    assert " ".join(content.split()) == "[…] - set - `-u` Unset is an error. […]"


OPERATORS = ["$!", "$?", "<<", "<<<", "->", "->>", "-c", "-C", "--force", "--force-all", "*args"]


@pytest.mark.parametrize("view", ["query", "find"])
@pytest.mark.parametrize("number", range(len(OPERATORS)), ids=OPERATORS)
def test_flags_and_operators_are_found_as_written(number, view):
    names = (name.replace("<", "&lt;") for name in OPERATORS)
    page = html(terms_of((f"<code>{name}</code>", f"Meaning{n}.") for n, name in enumerate(names)))
    assert (
        show(page, **{view: OPERATORS[number]}).content.split("Meaning")[1].startswith(f"{number}.")
    )


@pytest.mark.parametrize(
    ("query", "written"),
    [
        ("onerrorstop", "ON_ERROR_STOP"),
        ("on error stop", "ON_ERROR_STOP"),
        ("utf8", "UTF-8"),
        ("file mode", "core.fileMode"),
        ("--no-verify", "--[no-]verify"),
        ("-rf", "-r"),
        ("retrying", "retries"),
        ("copies", "copy"),
        ("json.dumps()", "dumps(obj)"),
        ("cafe", "Café"),
        ("İSTANBUL", "istanbul"),
        ("настройка", "о настройках"),
        ("ρύθμιση", "ΡΥΘΜΙΣΗ"),
        ("हिन्दी", "यह हिन्दी है"),
        ("異常処理", "例外と異常処理について"),
        ("如何设置代理？", "你可以通过环境变量设置代理服务器"),
        ("proxy", "通过proxy连接"),
        ("프록시 설정", "프록시를 설정합니다"),
        ('AND NOT "x* (', "do not x"),
        ("with", "with"),
        ("zebra site:example.org", "zebra"),
    ],
)
def test_a_query_finds_other_spellings_in_any_script(query, written):
    page = html(f"<h1>A</h1>{FILLER}<h1>B</h1><p>{written}</p>".replace(" and ", " "))
    shown = show(page, query=query)
    assert shown.content == f"[…]\n\n# B {{#b}}\n\n{written}"


def test_a_definition_outranks_a_contents_list_and_words_of_the_same_stem():
    contents = "<li><a href=/log#follow>--follow</a>" * 5
    prose = "<p>The following commits follow the following rules.</p>" * 20
    page = html(f"<ul>{contents}</ul>{prose}" + terms_of([("--follow", "Go on beyond renames.")]))
    assert (
        show(page, 60, query="--follow").content == "[…]\n\n- `--follow`\n\n  Go on beyond renames."
    )


def test_a_name_that_is_not_on_the_page_is_reported_with_the_nearest():
    page = html(FILLER + terms_of([("core.autocrlf", "Converts."), ("core.editor", "Edits.")]))
    warnings = show(page, query="core.autocrlff").warnings
    assert (
        warnings["terms_absent"] == 'Not in the page: "core.autocrlff". The page has core.autocrlf.'
    )
    assert "--also" in warnings["weak_match"]
    assert show(page, query="core.autocrlf").warnings == {}


def test_a_qualified_name_is_not_absent_if_its_last_part_is_defined_under_its_first():
    page = html(f"<h1>HashMap</h1>{FILLER}" + terms_of([("fn entry(key)", "As a Vec does.")]))
    assert show(page, query="HashMap::entry").warnings == {}
    assert "Vec::entry" in show(page, query="Vec::entry").warnings["terms_absent"]


def test_the_name_that_a_page_is_about_gives_its_opening():
    page = html(
        f"<h1>Struct std::time::Span</h1><p>A length.</p>{FILLER}<h2>impl Span</h2>{FILLER}"
    )
    assert "A length." in show(page, 100, query="Span").content


def test_a_weak_match_says_so_and_shows_more():
    page = html("".join(f"<h2>S{n}</h2><p>One widget, number {n}.</p>" for n in range(70)))
    weak, strong = show(page, query="widget zebra giraffe"), show(page, query="widget")
    assert (set(weak.warnings), strong.warnings) == ({"terms_absent", "weak_match"}, {})
    assert weak.warnings["terms_absent"] == 'Not in the page: "zebra", "giraffe".'
    assert len(weak.content) > len(strong.content)


def test_the_numbers_and_hosts_of_a_log_line_do_not_drown_its_rare_word():
    noise = "<p>Client 10.0.0.1 port 443 at 12:00:01 sent request 1 to the server.</p>" * 40
    page = html(f"{noise}<h2>Errors</h2><p>A handshake can fail.</p>")
    query = "12:00:01 [error] server 10.0.0.1 port 443: handshake aborted"
    assert "A handshake can fail." in show(page, 100, query=query).content


def test_a_row_comes_with_its_header_and_code_with_its_introduction():
    rows = "".join(f"<tr><td>option{n}<td>{n}" for n in range(200))
    page = html(
        f"<table><tr><th>Name<th>Default{rows}</table>"
        "<p>Nothing here. To start it, run this.</p><pre>zebra --now</pre>"
    )
    assert show(page, query="option150").content == (
        "| Name | Default |\n| --- | --- |\n[…]\n| option150 | 150 |\n\n[…]"
    )
    assert show(page, 55, query="zebra").content == (
        "[…] To start it, run this.\n\n```\nzebra --now\n```"
    )


def test_text_after_a_definition_is_not_left_under_its_term():
    page = html(f"<h1>Top</h1>{definitions(alpha='One zebra.', beta='Two.')}<p>A zebra too.</p>")
    assert show(page, find="zebra").content.endswith(
        "- alpha\n\n  One zebra.\n\n[…]\n\n# Top {#top}\n\n[…]\n\nA zebra too."
    )


def test_code_is_unchanged_and_cut_between_its_groups_of_lines():
    groups = [f"def f{n}():\n    return handlers[{n}](a/b)" for n in range(60)]
    page = html("<pre>" + "\n\n".join(groups) + "</pre>")
    _, code, _ = show(page, 400, query="f30").content.split("```")
    assert groups[30] in code
    assert set(code.strip().split("\n\n")) <= set(groups)


def test_prose_is_cut_between_sentences():
    sentences = [
        f"Sentence {n} is, e.g. here, about word{n} and goes on a while." for n in range(99)
    ]
    content = show(html(f"<p>{' '.join(sentences)}</p>"), 300, query="word50").content
    assert sentences[50] in content
    assert (content[:13], content[-13:]) == ("[…] Sentence ", "a while.\n\n[…]")


def test_a_rare_word_in_a_long_thread_brings_its_comment_and_author():
    posts = [
        Part("post", f"user{n} on 2026-01-02", "Same problem here. " * 40, depth=n % 30)
        for n in range(130)
    ]
    body = "Same here. " * 300 + "Setting frobnicate fixed it."
    posts[89] = posts[89]._replace(body=body, anchors=("comment-89",))
    content = show(compose("It crashes", posts), 1400, query="frobnicate").content
    assert "**user89 on 2026-01-02** {#comment-89}" in content
    assert (content.count("user"), "Setting frobnicate fixed it." in content) == (1, True)


def test_a_passage_of_a_source_file_gives_its_line():
    calls = "".join(f"x{n} = parse_all({n})\n\n" for n in range(50))
    page = text_file("a.py", f"{calls}def parse_all(n):\n    return n\n")
    content = show(page, query="parse_all").content
    assert content.startswith("[…] {#L101}\n\ndef parse_all(n):\n    return n")


def test_one_long_line_is_searched_like_any_other_text():
    page = text_file("a.txt", "word, " * 20_000 + "zebra, " + "word, " * 20_000)
    for view in ({"query": "zebra"}, {"find": "zebra"}):
        assert "word, zebra, word" in show(page, 1000, **view).content


def test_a_short_page_keeps_its_order_and_a_rule_is_no_gap():
    text = "# Guide\n\nSet the timeout.\n\n## timeout\n\nIn seconds.\n\n---\n\nA timeout ends it."
    content = show(text_file("a.md", text), query="timeout").content
    assert re.sub(r" \{#\w+\}", "", content) == text


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("timeout", 4),
        ("Timeout", 1),
        ("-t", 1),
        ("set timeout=5 in the file", 1),
        ("timeout=5)", 0),
        ("a.c", 0),
        ("x | y", 1),
        ("2 * 3", 1),
    ],
)
def test_find_counts_the_exact_text(text, count):
    page = html(
        "<p>Timeout and TIMEOUT, with -t or -T, abc.</p><p>Or set <code>timeout=5</code> in "
        "<a href=/f>the file</a>: timeouts, 2 * 3.</p>"
        "<table><tr><th>A<th>B<tr><td>x | y<td>z</table>"
    )
    shown = show(page, find=text)
    assert shown.content.startswith(f'["{text}" occurs {count} time')
    assert ("not_found" in shown.warnings) == (count == 0)


def test_find_lists_very_many_places_in_parts():
    page = html("".join(f"<p>Item {n} has a pin.</p>" for n in range(400)))
    first = show(page, find="pin")
    rest = show(page, find="pin", offset=first.next_offset)
    assert (first.truncated, rest.truncated) == (True, False)
    assert rest.content.startswith('["pin" occurs 100 times from this offset on]')
    assert (first.content + rest.content).count("has a pin.") == 400


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("It doesn’t say “no”.", 'doesn\'t say "no"'),
        ("It doesn't say so.", "doesn’t"),
        (r"Set max\_size here.", "max_size"),
        ("Use Vec&lt;T&gt; &amp; more.", "Vec<T> & more"),
    ],
)
def test_find_takes_text_as_a_reader_sees_and_types_it(written, typed):
    assert "occurs 1 time]" in show(text_file("a.md", written), find=typed).content
    assert "not_found" in show(text_file("a.py", written), find=typed).warnings


def test_a_message_in_mid_sentence_comes_with_the_advice_that_follows():
    others = "".join(f"<h2>Case {n}</h2><p>A lock was taken in case {n}.</p>" for n in range(12))
    page = html(
        "<h2>Waiting</h2><p>It fails with</p><pre>lock could not be taken</pre>"
        f"<p>because another holds it.</p><p>Try once more.</p>{FILLER}{others}"
    )
    assert "Try once more." in show(page, 400, query="lock could not be taken").content


def test_find_does_not_count_a_table_s_borders():
    page = html("<p>a | b</p><table><tr><th>Sign<th>Use<tr><td>|<td>or<tr><td>+<td>add</table>")
    content = show(page, find="|").content
    assert ("occurs 2 times]" in content, "add" in content) == (True, False)


@pytest.mark.parametrize("sign", ["#", "---", "**", "```", "-"])
def test_find_does_not_count_the_marks_that_the_conversion_wrote(sign):
    page = html(
        "<h2>Title</h2><p><b>Term</b></p><ul><li>item</ul><pre>code</pre>"
        f"<table><tr><th>a<th>b<tr><td>c<td>d</table><ul><li>Write {sign} here.</ul>"
    )
    assert "occurs 1 time]" in show(page, find=sign).content


GROUPS = (
    "<tr><{0} colspan=2>Linux<tr><td>a<td>1"
    "<tr><{0} colspan=2>Windows<tr><td>b<td>2<tr><td>zebra<td>3"
)


@pytest.mark.parametrize("view", [{"query": "zebra"}, {"find": "zebra"}])
@pytest.mark.parametrize(
    ("rows", "shown"),
    [
        (
            GROUPS.format("th"),
            ["Windows"],
        ),
        (
            GROUPS.format("td"),
            ["Windows"],
        ),
        (
            "<tr><td>Linux<td>1<tr><td colspan=2>A horse"
            "<tr><td>Windows<td>2<tr><td colspan=2>A zebra",
            ["Windows"],
        ),
        ("<tr><th colspan=2>Linux<tr><td>a<td>1<tfoot><tr><td>zebra<td>1", []),
    ],
    ids=["group", "plain group", "continued", "foot"],
)
def test_a_row_comes_with_the_row_that_it_belongs_under(view, rows, shown):
    content = show(html(f"<table><tr><th>Name<th>Value{rows}</table>{FILLER}"), **view).content
    assert (re.findall("Linux|Windows", content), "zebra" in content) == (shown, True)


@pytest.mark.parametrize("view", [view_of(query="filler"), view_of(find="filler")])
def test_the_deadline_is_checked_throughout(view):
    calls = []

    def check():
        calls.append(1)
        if len(calls) > 20:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        select(html(FILLER), view, check=check)


def test_a_japanese_question_that_a_heading_answers_is_no_weak_match():
    page = html(f"{FILLER * 9}<h2>ホスト名の解決</h2><p>流れは次です。</p>")
    shown = show(page, query="ホスト名の解決方法は？")
    assert (shown.content[-7:], shown.warnings) == ("流れは次です。", {})


def test_an_index_of_links_does_not_outrank_the_text():
    index = "<li><a href=/a>Retry policy</a>" * 9
    page = html(f"<ul>{index}</ul><h2>Network</h2><p>The policy is to wait, then retry once.</p>")
    assert "then retry once" in show(page, 80, query="retry policy").content


def test_a_word_that_occurs_once_is_not_crowded_out_by_its_other_forms():
    others = "<h2>Required</h2><p>It requires what is required.</p>" * 20
    page = html(f"{others}<h2>Jobs</h2><p>{'Many more words. ' * 20}Some are requiring it.</p>")
    assert "requiring" in show(page, 250, query="requiring").content


def test_a_run_of_backslashes_is_matched_as_one_piece():
    pattern = re.compile(literal_pattern("a" + "\\" * 60 + "b"))
    assert (
        pattern.search("a" + "\\" * 120 + "x"),
        bool(pattern.search("a" + "\\" * 120 + "b")),
    ) == (None, True)
