from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from websearch_cli.models.responses import Question, QuestionsResponse, Result, SearchResponse
from websearch_cli.output import markdown

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
PIECES = [*"*_`#>-+=|\\[]()!~ a1.", "<b>", "&amp;", "1. ", "```", "---", "![x](y)", "<!--", "é"]
WEB_TEXT = st.lists(st.sampled_from(PIECES), min_size=1).map(lambda p: " ".join("".join(p).split()))


def paragraphs(source):
    """Return the text of each block, and the kinds of inline markup in all of them."""
    inlines = [token.children for token in PARSER.parse(source) if token.type == "inline"]
    texts = ["".join(child.content for child in children) for children in inlines]
    return texts, {child.type for children in inlines for child in children}


@given(WEB_TEXT.filter(bool))
def test_web_text_renders_as_itself(text):
    result = Result(1, text, "https://example.org/", "example.org", text)
    response = SearchResponse(text, "brave", [result], related_searches=[text])
    texts, markup = paragraphs(markdown.render(response))
    assert texts == [text, text, text, "Related searches", text, "[brave, $0.00]"]
    assert markup == {"text", "link_open", "link_close"}


def test_a_link_keeps_its_whole_url():
    url = "https://example.org/a_(b))?x=1&copy;=2"
    source = markdown.render(SearchResponse("q", "brave", [Result(1, "T", url, "example.org")]))
    assert f'href="{url.replace("&", "&amp;")}"' in PARSER.render(source)


def test_a_page_cannot_leave_its_code_block():
    content = "# Title\n```\n<script>\n````\n\nend"
    result = Result(10, "T", "https://example.org/", "example.org", content=content)
    tokens = PARSER.parse(markdown.render(SearchResponse("q", "brave", [result])))
    assert [token.content for token in tokens if token.type == "fence"] == [content + "\n"]


def test_questions_are_a_nested_list():
    questions = [
        Question("A *b*?", "Yes.", "https://example.org/", "paa"),
        Question("C?", None, None, "faq"),
        Question("B?", None, None, "paa", 2, "A *b*?"),
    ]
    assert markdown.render(QuestionsResponse("q", "serper", questions)).splitlines()[:5] == [
        "## q",
        "",
        r"- **A \*b\*?** Yes. ([source](https://example.org/))",
        "  - **B?**",
        "- **C?** (FAQ)",
    ]
