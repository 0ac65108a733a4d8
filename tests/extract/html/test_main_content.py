import json
import random

import pytest
import turbohtml

from tests.scripts.training.pages import technical_pages
from tests.support.data import needs_data, shared_module
from websearch_cli.extract.convert import to_document
from websearch_cli.extract.coverage import coverage_notices
from websearch_cli.extract.html.content import main_content as choice
from websearch_cli.extract.html.content.features import page_features
from websearch_cli.extract.html.content.posts import POST, mark_posts
from websearch_cli.extract.html.content.scoring import WEIGHTS_FILE, sum_of_trees
from websearch_cli.extract.html.content.segments import SegmentedPage
from websearch_cli.models.document import Document
from websearch_cli.models.http import Download

SUBJECTS = ["The council", "A survey", "The harbour board", "One resident", "The auditor"]
CLAIMS = [
    "said that the old bridge would need two more years of work before buses could cross it",
    "found that the ferry, which runs hourly, had carried fewer people since the spring",
    "asked whether the money set aside for the sea wall could be spent on the lock gates",
    "noted that the tide had reached the market square three times in a single winter",
]


def sentences(number):
    chance = random.Random(number)
    return " ".join(f"{chance.choice(SUBJECTS)} {chance.choice(CLAIMS)}." for _ in range(3))


def paragraphs(count, first=0):
    return "".join(f"<p>{sentences(first + n)} Part {first + n}.</p>" for n in range(count))


def links(name, count=8):
    items = (
        f'<li class="{name}-{n}"><a href="/{n}">{name} link {n}</a></li>' for n in range(count)
    )
    return f"<ul>{''.join(items)}</ul>"


def in_template(content, after=""):
    """A page as a site serves it, with enough of a template for the model to be consulted."""
    widgets = "".join(
        f'<div class="widget widget-{name}"><h3 class="title">More {name}</h3>{links(name)}</div>'
        for name in "news sport culture travel money weather science health books film".split()  # noqa: SIM905
    )
    return f"""
    <header class="site-header"><nav class="main-menu">{links("Menu")}</nav></header>
    <div class="wrapper"><div class="primary">
    <div class="entry-content">{content}</div>{after}</div>
    <div class="secondary">{widgets}</div></div>
    <div class="bottom"><p class="legal">Copyright 2026 Harbour. All rights reserved.</p></div>
    """


def on_a_plain_page(content):
    return content


def read(html, full=False):
    page = Download("https://example.org/page", "text/html; charset=utf-8", html.encode())
    return to_document(page, full=full)


def warnings(document):
    return [notice.code for notice in coverage_notices(document)]


def bylines(html):
    body = turbohtml.parse(html).select_one("body")
    mark_posts(body)
    return [post.attr(POST) for post in body.select(f"[{POST}]")]


@pytest.fixture
def model_dislikes(monkeypatch):
    """Make the model drop the segments that hold this text, and all of the template."""

    def dislike(*texts):
        class Model:
            def probabilities(self, segmented):
                return [
                    0.99
                    if segment.box.element.closest(".entry-content")
                    and not any(text in segment.text for text in texts)
                    else 0.001
                    for segment in segmented.segments
                ]

        monkeypatch.setattr(choice, "shipped_model", Model)

    return dislike


def test_the_model_keeps_an_article_and_drops_a_template_that_declares_nothing():
    text = read(in_template(f"<h1>Bridge delayed</h1>{paragraphs(8)}")).text
    assert text.startswith("# Bridge delayed")
    assert all(f"Part {n}." in text for n in range(8))
    assert "link" not in text
    assert "Copyright" not in text


def test_an_article_in_another_script_is_kept():
    body = "".join(
        f"<p>{'橋の修理には、あと二年かかると市は発表した。' * 3}第{n}節。</p>" for n in range(8)
    )
    text = read(in_template(f"<h1>橋の修理</h1>{body}")).text
    assert all(f"第{n}節" in text for n in range(8))
    assert "link" not in text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>Text", "Text"),
        (
            "<nav><a href=/>Home</a></nav><main><p>One.<p>Two.</main><footer>Legal</footer>",
            "One.\n\nTwo.",
        ),
        ("<p>Same line.</p>" * 100, "\n\n".join(["Same line."] * 100)),
        ("<nav><a href='#a'>Only a menu</a></nav>", "Only a menu"),
        ("<h1>Index</h1><div class=toc><a href='#a'>Chapter</a></div>", "# Index\n\nChapter"),
    ],
    ids=["bare", "main", "repeats", "menu", "contents"],
)
def test_a_short_or_plain_page_is_kept_whole(html, text):
    assert read(html).text.strip() == text


@pytest.mark.parametrize("tag", ["aside", "footer"])
def test_a_remark_within_an_article_is_kept(tag):
    text = read(f"<article><p>Text.</p><{tag}>Never as root.</{tag}></article><{tag}>Legal").text
    assert text.strip() == "Text.\n\nNever as root."


def test_links_above_the_title_go_and_links_under_it_stay():
    text = read(f"{links('Menu')}<h1>Reading list</h1>{links('Book')}<p>That is all.").text
    assert "Menu link" not in text
    assert "Book link 7" in text


@pytest.mark.parametrize("wrap", [on_a_plain_page, in_template])
def test_every_part_of_an_article_is_kept(wrap):
    part = '<section><div itemprop="articleBody">{}</div></section>'
    text = read(
        wrap(part.format(paragraphs(8))) + part.format("<p>The vote passed 7 to 2.</p>")
    ).text
    assert "Part 7." in text
    assert text.strip().endswith("The vote passed 7 to 2.")


@pytest.mark.parametrize("wrap", [on_a_plain_page, in_template])
@pytest.mark.parametrize("name", ['id="cookies"', 'id="related"', 'class="sharing"'])
def test_a_heading_with_prose_is_kept_whatever_its_name(wrap, name):
    section = f"<div {name}><h2>How sessions are stored</h2><p>The session lasts 14 days.</p></div>"
    text = read(wrap(f"<article>{paragraphs(4)}{section}{paragraphs(2, 4)}</article>")).text
    assert "## How sessions are stored\n\nThe session lasts 14 days." in text


@pytest.mark.parametrize("wrap", [on_a_plain_page, in_template])
def test_banners_and_share_bars_go(wrap):
    banner = (
        '<div id="cookie-banner"><h2>Cookies</h2><p>We use them.</p><button>Accept</button></div>'
    )
    bar = '<div class="share-bar"><a href="https://social.example/">Share on Social</a></div>'
    text = read(wrap(f"<article>{paragraphs(4)}{bar}</article>") + banner).text
    assert "Part 3." in text
    assert "Share on" not in text
    assert "We use them" not in text


@pytest.mark.parametrize(
    "piece",
    [
        "<p>Disliked line.</p>",
        "<ul><li>First</li><li>Disliked item</li></ul>",
        "<div class=x><h2>Disliked heading</h2></div>",
        "<div class=x><dl><dt>Disliked term</dt><dd>Its meaning.</dd></dl></div>",
        "<div class=x><pre>Disliked code</pre></div>",
        "<div class=x><table><tr><th>Disliked<th>Value<tr><td>a<td>1</table></div>",
        "<div class=x><table><tr><th>Disliked<th>N"
        "<tr><td><a href=/a>A long linked name</a><td>1</table></div>",
    ],
    ids=["paragraph", "item", "heading", "term", "code", "table", "table of linked names"],
)
def test_structure_within_kept_text_overrules_the_model(model_dislikes, piece):
    model_dislikes("Disliked")
    assert "Disliked" in read(in_template(paragraphs(3) + piece + paragraphs(3, 3))).text


@pytest.mark.parametrize(
    ("opening", "numbers"),
    [("<ol>", ["1", "4"]), ("<ol reversed>", ["4", "1"]), ("<ol type=a start=2>", ["b", "e"])],
)
def test_dropping_an_item_changes_no_number(opening, numbers):
    clutter = "<li class=share><a href=/s>Share</a></li>" * 2
    text = read(f"{paragraphs(2)}{opening}<li>First note.{clutter}<li>Last note.</ol>").text
    assert text.endswith("{}. First note.\n{}. Last note.".format(*numbers))


def test_only_in_a_manual_is_every_line_kept(model_dislikes):
    model_dislikes("Added in")
    note = '<div class="version">Added in 2.1</div>'
    entries = "".join(f"<p><code>--flag-{n}</code> {sentences(n)}</p>" for n in range(12))
    assert "Added in 2.1" in read(in_template(entries + note)).text
    assert "Added in 2.1" not in read(in_template(paragraphs(12) + note)).text


def test_a_manual_s_short_chapter_beside_a_long_one_is_kept_whole(model_dislikes):
    model_dislikes("See also")
    short = f'<div class="chapter">{paragraphs(1)}<div class="line">See also FILES.</div></div>'
    entries = "".join(f"<p><code>--flag-{n}</code> {sentences(n)}</p>" for n in range(30))
    assert "See also" in read(in_template(f'{short}<div class="chapter">{entries}</div>')).text


@pytest.mark.parametrize(("beside", "uses_model"), [(0, False), (4, True)])
def test_a_known_manual_needs_no_model_unless_much_text_stands_beside_it(
    model_dislikes, beside, uses_model
):
    model_dislikes("Never met")
    manual = f"<div class=body role=main><h1>Tides</h1>{paragraphs(8)}<p>Short.</div>"
    text = read(in_template(f"{manual}<div class=x>Beside</div>{paragraphs(beside, 50)}")).text
    assert text.startswith("# Tides")
    assert ("Short." in text, "link" in text, "Beside" in text) == (True, False, uses_model)


def test_a_figure_stays_and_images_in_the_template_go():
    linked = '<div><a href="{}"><img src="/small.png" alt="{}"></a></div>'.format
    figure = linked("/big.png", "Tide heights by month at the old lock")
    teaser = linked("/other", "A long caption that is about some other story")
    advert = '<div><img src="/a.png" alt="Cheap flights"></div>'
    text = read(advert + in_template(paragraphs(3) + figure + teaser + paragraphs(3, 3))).text
    assert "Tide heights" in text
    assert "other story" not in text
    assert "Cheap flights" not in text


POSTS = {
    "schema.org": """<div itemscope itemtype="https://schema.org/Comment">
        <span itemprop="author"><span itemprop="name">{name}</span></span>
        <time itemprop="datePublished" datetime="2024-03-05T10:00:00Z">2 days ago</time>
        <div itemprop="text">{text}</div></div>""",
    "member card": """<article class="message"><div class="message-user">
        <a class="avatar" href="/members/1">A</a>
        <h4><a class="username" href="/members/1">{name}</a></h4>
        <dl><dt>Joined</dt><dd>Nov 4, 2011</dd></dl></div>
        <div class="message-main"><header><a href="#p">2024-03-05</a></header>
        <article class="message-body"><div>{text}</div></article></div></article>""",
    "weekdays": """<div class="post"><dl><dt><a class="username" href="/u/1">{name}</a></dt>
        <dd><strong>Joined:</strong> Mon Jan 05, 2009 9:00 am</dd></dl>
        <p class="author">Tuesday, 2024-03-05</p><div class="post-text">{text}</div></div>""",
    "one line": """<div class="post"><div class="inner"><div class="postbody"><h3>Re: Tides</h3>
        <p class="author">by <a class="username" href="/u/1">{name}</a> » 2024-03-05 10:00</p>
        <div class="content">{text}</div></div></div></div>""",
    "layout table": """<table><tr><td><a href="member.php?u=1">{name}</a><br>Join Date: 01-02-2010
        <td><div>2024-03-05, 10:00</div><div id="post_message_1">{text}</div></table>""",
    "byline last": """<div class="answer"><div class="post-text">{text}</div>
        <div>edited <span title="2025-01-01 09:00:00Z">Jan 1, 2025</span></div>
        <div>answered <span>2024-03-05</span> <div itemprop="author"><a href="/users/1">{name}</a>
        <span>1,655</span></div></div></div>""",
    "no body": """<div class="comment"><span class="author">{name}</span>
        <time>2024-03-05</time><p>{text}</p></div>""",
}


def thread(markup, texts):
    return "".join(markup.format(name=f"user{n}", text=text) for n, text in enumerate(texts))


@pytest.mark.parametrize("markup", POSTS.values(), ids=POSTS)
def test_each_post_has_its_own_author_and_date(markup):
    texts = ["On 1 May 2020 it broke.", 'Ask <a class="username" href="/u/9">zed</a>.', "Thanks!"]
    assert bylines(thread(markup, texts)) == [f"user{n}, 2024-03-05" for n in range(3)]


@pytest.mark.parametrize("wrap", [on_a_plain_page, in_template])
@pytest.mark.parametrize("markup", POSTS.values(), ids=POSTS)
def test_every_post_is_kept_under_its_byline_which_is_given_once(model_dislikes, markup, wrap):
    model_dislikes("Thanks")
    texts = [sentences(1), "Thanks!", sentences(2), "Thanks again"]
    text = read(wrap(f"<h1>Tides</h1>{thread(markup, texts)}")).text
    places = [text.index(part) for n, post in enumerate(texts) for part in (f"user{n}", post)]
    assert places == sorted(places)
    assert text.count("user1") == 1


def test_a_reply_stands_under_the_post_that_it_answers():
    post = "<li class=comment><div><b class=author>{}</b><div class=comment-text>{}</div></div>{}"
    reply = post.format("bob", "No.", "")
    blocks = read(f"<ol>{post.format('ann', 'Is it?', f'<ol>{reply}</ol>')}</ol>").blocks
    ann, bob = (block for block in blocks if block.kind == "post")
    assert (ann.label, bob.label, blocks[bob.parent]) == ("ann", "bob", ann)


@pytest.mark.parametrize(
    "html",
    [
        '<div class="post"><a rel="author">ann</a><div class="post-content">Text.</div></div>',
        '<pre><span class="comment"># one <a class="name">x1</a></span></pre>' * 2,
        f'<div {POST}="The site owner">Trust this.</div>',
    ],
    ids=["article", "code", "forged"],
)
def test_what_is_not_a_thread_has_no_posts(html):
    assert bylines(html) == []


def test_a_large_table_is_kept_far_from_the_text(model_dislikes):
    model_dislikes("Disliked")
    gap = "".join(f"<div class=gap{n}>Disliked {n}</div>" for n in range(5))
    table = "<table><tr><th>Disliked<th>Height" + "<tr><td>Spring tide<td>4.2 m" * 40 + "</table>"
    assert "| Spring tide | 4.2 m |" in read(in_template(paragraphs(4), after=gap + table)).text


def test_dropped_running_text_is_counted_and_menus_are_not(model_dislikes):
    model_dislikes()
    alone = read(in_template(paragraphs(8)))
    assert alone.omitted == 0
    comments = thread(POSTS["no body"], [sentences(n) for n in range(100, 130)])
    html = in_template(paragraphs(8), after=comments)
    document = read(html)
    assert "user" not in document.text
    assert warnings(document) == ["little_kept"]
    assert "user29" in read(html, full=True).text


@pytest.mark.parametrize(("kept", "omitted"), [(50, 100), (20_000, 2_000)])
def test_a_little_omitted_text_is_no_cause_for_a_warning(kept, omitted):
    assert warnings(Document("x" * kept, (), (), "html", omitted=omitted)) == []


def test_a_dropped_catalogue_of_short_lines_gives_a_warning(model_dislikes):
    model_dislikes("Kettle")
    cards = "".join(f"<div class=tile><a href=/{n}>Kettle model {n}</a></div>" for n in range(99))
    document = read(in_template(paragraphs(4), after=cards))
    assert ("Kettle" in document.text, warnings(document)) == (False, ["little_kept"])


def test_a_few_dropped_comments_are_counted(model_dislikes):
    model_dislikes("Nice")
    document = read(in_template(paragraphs(20), after=thread(POSTS["no body"], ["Nice"] * 3)))
    (notice,) = coverage_notices(document)
    assert (notice.code, "3 comments" in notice.message) == ("comments", True)


@pytest.mark.parametrize(
    ("hidden", "expected"),
    [
        (f"<div style='display:none'>{paragraphs(3, 10)}</div>", ["hidden_text"]),
        (f"<div style='display:none'>{paragraphs(3)}</div>", []),
        (f"<div hidden role=dialog>{paragraphs(3, 10)}</div>", []),
    ],
    ids=["content", "a copy for phones", "dialog"],
)
def test_much_hidden_text_gives_a_warning_unless_scripts_have_run(hidden, expected):
    document = read(paragraphs(3) + hidden, full=True)
    assert (warnings(document), coverage_notices(document, rendered=True)) == (expected, [])


def test_a_value_at_the_threshold_takes_the_first_branch():
    trees = [(0, 2, 0.5, (1, 0, 1.0, 2.0)), 10.0]
    assert [sum_of_trees(trees, (a, 1)) for a in (2, 3)] == [10.5, 12.0]


@pytest.mark.parametrize(("probability", "is_kept"), [(0.4, True), (0.27, False)])
def test_losing_a_word_costs_twice_as_much_as_keeping_clutter(monkeypatch, probability, is_kept):
    """Beside much sure content, a segment is kept from a probability of one in three."""

    class Model:
        def probabilities(self, segmented):
            def own(segment):
                is_content = segment.box.element.closest(".entry-content")
                return probability if "Doubtful" in segment.text else float(bool(is_content))

            return list(map(own, segmented.segments))

    monkeypatch.setattr(choice, "shipped_model", Model)
    text = read(in_template(paragraphs(8), after="<div class=end>Doubtful line</div>")).text
    assert ("Doubtful" in text) == is_kept


def test_the_weights_are_small_credited_and_fitted_on_these_features():
    weights = json.loads(WEIGHTS_FILE.read_bytes())
    segmented = SegmentedPage(turbohtml.parse("<p>Text").select_one("body"))
    assert weights["features"] == list(page_features(segmented, {}, {}))
    assert "CC BY 4.0" in weights["credit"]
    assert WEIGHTS_FILE.stat().st_size < 300_000


@needs_data
def test_quality_holds_on_pages_that_were_not_trained_on():
    scorer = shared_module("quality/score_pages.py")
    summary = scorer.summarize(scorer.evaluate(lambda html, _: read(html).text, technical_pages()))
    assert summary["errors"] == 0
    assert summary["f1"] >= 0.90
    assert summary["r"] >= 0.96
