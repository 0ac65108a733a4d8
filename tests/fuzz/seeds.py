"""For each target, valid inputs to start from and syntax to insert."""

import gzip
import json

from pypdf.generic import TextStringObject

from tests.fuzz import documents
from tests.support.exports import EXPORTS
from tests.support.extraction import pdf_bytes, pdf_dictionary, pdf_text, pdf_writer
from tests.support.indexes import inventory, search_index, sitemap, sitemap_index

LANGUAGES = ("py", "js", "rs", "go", "c", "rb", "sh", "yaml", "txt")
SHEET = "xl/worksheets/sheet1.xml"
PROSE = "The pool keeps its workers alive, and hands each of them one job at a time. "
# Characters and values that any parser may trip on.
AWKWARD = [
    *"\x1b\r\t\x0c\x85\xa0\xad\u2028\u202e\u200d\u0301²٣İßﬁ語😀",
    *("\x1b[2J", "\n\n", "    ", "9" * 20, "-1", "1e999", "NaN", "http://[", "javascript:"),
]
_TAGS = (
    "a b blockquote br button caption code dd del details dl dt em figure h1 h2 h3 hr img input kbd"
    " label li math mfrac mi msqrt msup mtable nav ol option p pre q rt ruby s select span sub"
    " summary sup svg table td template textarea th thead time tr ul aside cite div tfoot"
)
_ATTRIBUTES = (
    "id=a|href=#a|href=/b|colspan=3|rowspan=0|start=-2|value=7|reversed|hidden|open|checked|alt=x"
    "|role=heading|aria-level=9|role=tab|class=note|class=comment|class=language-c|title=t|src=i"
    "|class=card|class=title|class=quote|class=tab|type=radio|class='line add'|class=fragment"
)
HTML = [
    *(form.format(tag) for tag in _TAGS.split() for form in ("<{}>", "</{}>")),
    *(f" {attribute} " for attribute in _ATTRIBUTES.split("|")),
    *("&#27;", "&#10;", "&#x202e;", "&lt;", "```", "|", "# ", *AWKWARD),
]
MARKDOWN = [
    *("\n# ", "\n```", "\n~~~", "\n- ", "\n1. ", "\n> ", "\n---\n", "\n===\n", "|---|", "](", "!["),
    *("]: ", "{#a}", "!!! ", ":::", "[!NOTE]", "<!--", "-->", "<h2>", "<a id=a>", "&#27;", "&#10;"),
    *("\n<details><summary>a</summary>\n", "\n</details>\n"),
    *AWKWARD,
]
RST = [
    *("\n=====\n", "\n-----\n", "\n.. ", "::\n\n   ", "`_", "`__", " <", ">`_", "\n.. _a:", "``"),
    *(":ref:`", "note::", "function::", "code-block::", "\n* ", "+---+", "=== ===", *AWKWARD),
    *("\n.. list-table::\n", "\n.. csv-table::\n", "   :header-rows: 1\n", "\n   * - a\n"),
]
SOURCE = ["def ", "class ", "fn ", "func ", "function ", "impl ", '"""', "/*", "*/", *AWKWARD]
JSON = ['{"a":', "[[[[", "\\u001b", "\\ud800", "\\n", "null", "true", "[]", "{}", '""', *AWKWARD]
PDF = [
    *(f" {name} " for name in ("Tj", "TJ", "Td", "Tm", "Tf", "Ts", "Tz", "Tc", "cm", "re", "q")),
    *(" BT ", " ET ", " 0 ", "-1", "99999999", ".000001", " null ", "[]", "()", "\\033", " 1 0 R "),
]
YAML = ["\n- ", ": ", "\n  ", "&a ", "*a", "<<: ", "? ", "|+\n", "\n---\n", "!!", '"\\e"', *JSON]
SCHEMAS = ['"$ref": "#"', '"$ref": "#/paths"', '"swagger": "2.0"', '"anyOf"', '"webhooks"', *JSON]
VERSIONS = ["\n## ", "\n=====\n", "v1.2", ".0", "-rc.1", "b2", "+x", "..", " 2026-01-02", *AWKWARD]
XML = [
    "&#27;",
    "&#10;",
    "&#x202e;",
    "&lt;",
    "<![CDATA[",
    "]]>",
    ' encoding="utf-7"',
    "/>",
    *AWKWARD,
]
INDEXES = [
    *("<loc>", "</loc>", "<![CDATA[", "]]>", "&#10;", "\nSitemap: ", "\nBase URL: ", "](", "../"),
    *(" std:doc -1 ", "#$", "//", ":99999", "@", ' encoding="utf-16"', *JSON),
]
LISTS = ["Keyword", "query", "Total", "Match type", "sep=;\n", '""', '","', "[]", "```", *AWKWARD]
SHEETS = [
    *(f' t="{kind}"' for kind in ("s", "b", "e", "d", "n", "str", "inlineStr")),
    *("<c>", "</c>", "<v>", "</v>", "<row>", "</row>", "<f>A1</f>", ' r="ZZ9"', "_x001B_", *LISTS),
]
CALLS = [
    *("CALL:search(", "CALL:fetch(", "query=", "url=", "site=", "freshness=", "offset=", "None"),
    *("0001-01-01", "9999-12-31", "..", "allow_private", "sanitize", "keep", *"“”‘’„", *JSON),
]


def _encoded(*texts):
    return [text.encode() for text in texts]


def html():
    post = "<div class=comment id=c{0}><a class=author>user{0}</a> <time>2026-01-0{0}</time><p>{1}"
    return _encoded(
        "<title>Pool</title><base href=/v2/><meta name=date content=2026-01-02><nav><a href=/>Home"
        f"</a></nav><main><h1>Pool</h1><p>{PROSE}<h2 id=use>Use <a href=#use>¶</a></h2><p>{PROSE}",
        "<table><caption>Sizes<thead><tr><th rowspan=2>Name<th colspan=2>Size<tr><th>Min<th>Max"
        "<tbody><tr><td><code>a|b</code><td>1<td><ul><li>2<li><a href=x>3</a></ul></table>",
        "<ol start=3><li>One<ul><li><input type=checkbox checked>Two<pre>a\n b</pre></ul></ol>",
        "<dl><dt id=run>run(<em>job</em>)<dd><p>Runs it.<dl><dt>job<dd>A <b>job</b></dl></dl>",
        "<div class='admonition note'><p class=admonition-title>Note<p>Mind it.</div><blockquote>"
        "<h3>Said</h3><p>So<br>so</blockquote><details><summary>More</summary>Hidden</details>",
        "<pre class=language-py><span class=lineno>1</span><code>x = `1`\n</code></pre><hr>",
        "<p>10<sup>3</sup> <del>5</del> <math><mfrac><mi>a</mi><msup><mi>b</mi><mn>2</mn></msup>"
        "</mfrac></math> <a href=/a><img alt=Pic src=a.png></a> <ruby>語<rt>go</rt></ruby>",
        "<label>Size <select><option selected>S<option>M</select></label><input value=3><progress"
        " value=1 max=4></progress><i class='fa fa-check'></i><svg><title>Yes</title></svg>",
        "<div role=tablist><button role=tab aria-controls=t>Linux</button></div><div role=tabpanel"
        " id=t hidden>apt</div><p style='display:none'>Unseen</p><div role=heading>Top</div>",
        "<h1>Thread</h1>" + "".join(post.format(number, PROSE) + "</div>" for number in (1, 2, 3)),
        '<meta http-equiv=refresh content="0; url=/new"><script type="application/ld+json">'
        '{"@type": "Article", "datePublished": "2026-01-02"}</script><p>Moved.',
    )


def markdown():
    return _encoded(
        f"---\ntitle: Pool\ndate: 2026-01-02\n---\n# Pool {{#top}}\n\n{PROSE}\n\nUse\n---\n\nText.",
        "- One [a](b.md 'c')\n  1. Two ![p](p.png)\n\n     ```py\n     x = 1\n     ```\n- [x] Done",
        "| Name | Size |\n|---|--:|\n| `a\\|b` | [1][n] |\n\n[n]: https://example.org/n\n\n***\n",
        "> [!NOTE]\n> Mind <https://example.org>.\n> # Said\n\n!!! tip\n\n    Indented.\n",
        "<h2 id=a>Raw</h2>\n\n<!-- unseen -->\n<details><summary>More</summary>\n\nTerm\n: Meaning",
    )


def rst():
    return _encoded(
        f"====\nPool\n====\n\n{PROSE}\n\n.. _use:\n\nUse\n---\n\nLike this::\n\n   x = 1\n\nEnd.",
        ".. class:: Pool(size)\n\n   A pool.\n\n   .. method:: run(job)\n\n      :param job: It.\n",
        ".. note:: Mind `it <a.html>`_ and name_.\n\n.. code-block:: c\n\n   a;\n\n.. _name: /n\n",
        "* One\n\n  #. Two\n\nterm\n   Meaning\n\n=== ===\nA   B\n=== ===\n1   2\n=== ===\n",
    )


def source():
    return _encoded(
        '"""Pool."""\n\n@final\nclass Pool:\n    async def run(self, job):\n        return 1\n',
        "// Pool\nexport function run(job) {\n  return `a`;\n}\n\nconst stop = () => {};\n",
        "impl<T> Pool<T> {\n    pub fn run(&self) {}\n}\n\nfunc (p *Pool) Run() {\n}\n",
        f"1. Scope\n\n   {PROSE}\n\nUSE\n===\n\nname: value\n  - item\n```\n",
    )


def json_files():
    return _encoded(
        '{"name": "pool", "jobs": [{"id": 1, "tags": ["a", null]}, {"id": 2.5e3}], "a": {"b": {}}}',
        f'[{{"text": "{PROSE * 3}\\n\\u00e9"}}, [], true]',
        '{"id": 1}\n{"id": 2}\n',
        '{"cells": [{"cell_type": "code", "source": ["x = 1\\n"]}], "nbformat": 4}',
    )


def drawings():
    return _encoded(
        pdf_text("1 Scope", size=20) + pdf_text("A work-", y=670) + pdf_text("flow \1ts", y=656),
        "BT /F1 12 Tf 50 700 Td (10) Tj 4 Ts (3) Tj 0 Ts ( m) Tj ET 50 704 m 70 704 l S",
        "BT /F2 10 Tf 50 700 Td [(a) -2400 (b)] TJ 0 -12 Td [(1) -2400 (2)] TJ ET\f\f"
        "q 2 0 0 2 0 0 cm BT /F1 12 Tf 0 1 -1 0 99 99 Tm 14 TL (Turned) Tj T* (text) Tj ET Q",
    )


def pdf_files():
    plain, marked = pdf_writer(drawings()[0].decode()), pdf_writer(pdf_text("Name: here"), "")
    start = marked.add_outline_item(title="Start", page_number=0)
    marked.add_outline_item(title="Details", page_number=1, parent=start)
    marked.add_metadata({"/Title": "Manual", "/CreationDate": "D:20260102030405"})
    words, link = TextStringObject("Ada"), TextStringObject("https://example.org/")
    for entries in (
        {"Subtype": "/Link", "A": pdf_dictionary(S="/URI", URI=link)},
        {"Subtype": "/Widget", "FT": "/Tx", "T": words, "V": words},
        {"Subtype": "/StrikeOut", "Contents": words},
    ):
        marked.add_annotation(0, pdf_dictionary(Rect=[85, 697, 120, 712], **entries))
    return [pdf_bytes(plain), pdf_bytes(marked)]


def site_indexes():
    lines = ("jobs.run py:function 1 api.html#$ -", "intro std:doc -1 intro.html Introduction")
    stems = {"jobs": ("Jobs", "run job"), "a/index": ("<b>Stop</b>", "stop job")}
    return [
        sitemap("https://example.org/a?b=1&amp;c", "/relative"),
        gzip.compress(sitemap_index("https://example.org/more.xml"), mtime=0),
        inventory(*lines),
        search_index(stems, {"Run": [0, "run"]}),
        search_index(stems, quoted=False),
        *_encoded(
            "\n".join(lines),
            "# Pool\nBase URL: https://example.org\n## Docs\n- [Jobs](a.md): Run.\n[b](b/llms.txt)",
            '{"docs": [{"location": "a/#run", "title": "<b>Jobs</b>", "text": "Run &amp; stop"}]}',
            '{"items": [{"location": "a/", "title": "Jobs", "text": "<p>Run</p>", "level": 1}]}',
            '<meta content="rustdoc"><li><a href="jobs/fn.run.html">jobs::run</a>',
            'packageSearchIndex = [{"m": "core", "l": "org.pool"}];',
            'memberSearchIndex = [{"p": "org.pool", "c": "Job", "l": "run(int)", "u": "run(int)"}]',
            '<script src="../_static/a.js"></script>',
            "User-agent: *\nSitemap: https://example.org/sitemap.xml\n",
        ),
    ]


def made_by(*makers):
    return lambda: [make("First", "Last") for make in makers]


def topics():
    return _encoded(json.dumps(documents.topic(["First", "<pre>a</pre>", "Last"], (1, 2))))


def wrong_paths():
    return _encoded("/v1/Jobs.htm\n/v2/jobs.html\n/v2/a%20b/\n/", "/api/run\n/api/fn.run.html")


def cache_headers():
    day = "Fri, 02 Jan 2026 03:04:05 GMT"
    return _encoded(
        'cache-control: private, max-age=600, no-cache="a"\nage: 5\netag: W/"1"',
        f"expires: {day}\ndate: {day}\nlast-modified: {day}",
    )


def keyword_lists():
    return [b"heat pump\n\nboiler, combi\n", *(v for k, v in EXPORTS.items() if k.endswith("csv"))]


def markers():
    return _encoded(
        "I will look.\nCALL:search(query='print('a') fails', count=3, site=['a.org', 'b.org'])\n",
        'CALL: fetch("https://example.org/a#b", 200) CALL:search(“pool”, freshness=week)',
        "CALL:fetch(url='example.org', query='it\\'s', offset=None, outline=true)",
        "CALL:search('pool', freshness='2026-01-01..2026-06-30', lang=pt-BR, country=uk)",
    )


def arguments():
    return _encoded(
        '{"query": "pool", "count": 3, "site": ["a.org", "https://b.org/x"], "source": "github"}',
        '{"query": "pool", "freshness": "2026-01-01..2026-06-30", "lang": "zh_TW", "news": true}',
        '{"url": "https://example.org/a#b", "find": "x", "offset": 10, "section": "Use"}',
        "{“query”: “pool”, “depth”: 2, “country”: “de”}",
        "query='pool', num_results=2",
    )
