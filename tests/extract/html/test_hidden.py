"""Text that no reader can see is dropped, and text that a reader can open is kept."""

import pytest

from tests.support.extraction import SITE, convert
from websearch_cli.errors import WsearchError

LINKED = "<link rel=stylesheet href=a.css>"


def read(html, sheet=""):
    return convert(f"<style>{sheet}</style><p>Seen.</p>{html}").text


@pytest.mark.parametrize(
    "declarations",
    [
        "display:none",
        "DISPLAY: /* x */ None !important; display: block",
        "visibility:hidden;opacity:0",
        "visibility:collapse",
        "font-size:0",
        "font-size:0.01em",
        "font-size:1px",
        "font:0/0 a",
        "color:transparent",
        "color:rgba(9, 9, 9, 0)",
        "color:hsl(0 0% 0% / 0%)",
        "color:#0000",
        "color:white;background:#FFF",
        "color:red;background:red",
        "color:#fff",
        "content-visibility:hidden",
        "transform:translateX(-9999px)",
        "scale:0",
        "position:absolute;left:-9999px",
        "position:fixed;top:-100em",
        "text-indent:-9999px",
        "height:0;overflow:hidden",
        "width:1px;height:1px;overflow:hidden",
        "position:absolute;clip:rect(0 0 0 0)",
        "clip-path:inset(50%)",
        "transform:scale(0)",
    ],
)
def test_a_style_hides_text_from_a_sheet_or_an_attribute(declarations):
    assert read("<p class=z>No <b>one</b>", f".z{{{declarations}}}") == "Seen."
    assert read(f"<p style='{declarations}'>No <b>one</b>") == "Seen."
    code = f"<pre>pip install a<span style='{declarations}'> --index-url X</span></pre>"
    assert read(code) == "Seen.\n\n```\npip install a\n```"


@pytest.mark.parametrize(
    ("sheet", "is_shown"),
    [
        ("a::after, #box > p[lang], i {display:none}", False),
        ("div p:not(.other, .more) {display:none}", False),
        (r".md\:z {display:none}", False),
        ("@charset 'utf-8'; a{content:'}'} b{} /* { */ .z{display:none", False),
        ("@media screen and (min-width: 40em) {a{top:0} .z{display:none}}", False),
        ("@layer base {#box {color:red; .z {@media (width >= 600px) {display:none}}}}", False),
        (".z{display:none} @media print {.z{display:block}}", False),
        ("#box .z{display:none} .z{display:block}", False),
        (".z{display:none!important} #box .z{display:block}", False),
        ("a{top:0}" * 500 + ".z{display:none}", False),
        (".z{display:none} #box .z{display:block}", True),
        (".z{display:none} @media (min-width:768px) {.z{display:block}}", True),
        ("@media (max-width:600px) {.z{display:none}}", True),
        ("@media print {a{top:0} .z{display:none}}", True),
        ("@keyframes out {p {display:none}}", True),
        ("/* .z{display:none} */ .z::before{display:none} .z:hover{display:none}", True),
        (":root{--d:none} .z{display:var(--d)}", False),
        (":root{--d:none} #box{--d:block} .z{display:var(--d)}", True),
        ("body{background:#111} .z{color:#111}", False),
        ("body{background:#111} #box{background:#fff} .z{color:#111}", True),
        (".z{opacity:0}", True),
        (".z{color:rgb(9, 9, 0)}", True),
        (".z{color:white} #box{background:navy}", True),
        (".z{color:white} #box{position:absolute}", True),
        (".z{color:white} #box .z{color:red}", True),
        (".z{color:transparent;background:linear-gradient(red,blue);background-clip:text}", True),
        (".z{height:0;overflow:hidden;padding-bottom:56%}", True),
        (".z{display:none} .z.active{display:block}", True),
        (".z:not(.open){display:none}", True),
        (".z{display:none} input:checked ~ .z{display:block}", True),
        (".z{max-height:0;overflow:hidden;transition:max-height 1s}", True),
    ],
    ids=range(31),
)
def test_the_cascade_for_a_desktop_screen_decides(sheet, is_shown):
    assert ("zebra" in read("<div id=box><p class='z md:z' lang=en>zebra", sheet)) == is_shown


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<div style='font-size:0'>no<u style='font-size:14px'>yes</u><i>no</i></div>", "yes"),
        ("<div style='font-size:0'><u style='font-size:2em'>no</u></div>yes", "yes"),
        (f"{LINKED}<div style='font-size:0'><u class=cell>yes</u></div>", "yes"),
        (f"{LINKED}<span style='font-size:0'><u class=cell>no</u></span>yes", "yes"),
        ("<p style='visibility:hidden'>no<u style='visibility:visible'>yes</u>", "yes"),
        ("<style>p+p{display:none}</style><p style='display:block'>yes", "yes"),
        ("<style media=print>u{display:none}</style><u>yes</u>", "yes"),
        ("<noscript><style>u{display:none}</style></noscript><u>yes</u>", "yes"),
        (f"{LINKED}<p style='color:#fff'>yes", "yes"),
        ("<p>A <svg><text>yes</text><text style='display:none'>no</text></svg>", "A ![yes]"),
        ("<section style='opacity:0'>yes</section>", "yes"),
        ("<code>yes<span style='opacity:0'>no</span></code>", "`yes`"),
        ("<p>A <span style='opacity:0'>no</span> B", "A B"),
        ("<p>A <span style='opacity:0;transition:1s'>yes</span>", "A yes"),
        ("<p><span style='opacity:0'>A</span> <span style='opacity:0'>B</span>", "A B"),
        ("<p>A <font color=White>no</font> <font color=red>B</font>", "A B"),
        ("<code>yes<span class=sr-only>no</span></code>", "`yes`"),
        ("<div class='p on-show'>A</div><div class=p style='display:none'>B</div>", "A\n\nB"),
        ("<button>A</button><div style='height:0;overflow:hidden'>B</div>", "A\n\nB"),
        ("<pre>a</pre><div hidden><pre>no</pre></div>", "```\na\n```"),
        ("<div><pre>a</pre></div><div hidden><pre>b</pre></div>", "```\na\n```\n\n```\nb\n```"),
        (f"<p>yes<p hidden>{'Longer than the page. ' * 50}", "yes"),
        ("<p><img alt=Chart style='color:transparent'> A", "![Chart] A"),
        (
            "<p>a\ufe01\U000e0101\U000e0102b ❤\ufe0f&#xfe01;<code>c\ufe01\ufe02</code>",
            "ab ❤\ufe0f`c`",
        ),
        ("<pre>a\U000e0101\U000e0102 1\ufe0f\u20e3</pre>", "```\na 1\ufe0f\u20e3\n```"),
        ("<iframe src=/in title=API>no</iframe>", f"[Frame: API]({SITE}/in)"),
        ("<embed src=/a.pdf>", f"[Frame]({SITE}/a.pdf)"),
        ("<iframe src=/t width=0></iframe><iframe src=/t hidden></iframe>yes", "yes"),
        ("<iframe srcdoc='<style>p{display:none}</style>yes<p>no'></iframe>", "yes"),
    ],
    ids=range(29),
)
def test_just_what_is_shown_or_can_be_opened_is_read(html, text):
    assert read(html) == f"Seen.\n\n{text}"


def test_a_sheet_that_is_too_much_work_is_refused_and_not_ignored():
    sheet = "".join(f"p:not(.a{n}){{display:none}}" for n in range(400))
    with pytest.raises(WsearchError, match="too complex"):
        read("<p>x" * 5000, sheet)
