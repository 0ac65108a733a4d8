"""A document's size, and the work to make it, are in proportion to the input."""

import contextlib
import io
import json
import random
import tracemalloc
import zipfile
from urllib.parse import quote

import pytest
import xlsxwriter

from tests.extract.test_data_files import SHOP, api, notebook, ref
from tests.extract.test_office import docx, epub, paragraph, pptx, saved
from tests.extract.test_properties import SOUPS
from tests.scripts.benchmarks.formats import STRESS
from tests.support.extraction import convert, download, pdf_bytes, pdf_text, pdf_writer
from tests.support.reading import html, show
from websearch_cli.errors import WsearchError
from websearch_cli.extract import registry
from websearch_cli.extract.build import check
from websearch_cli.extract.build.compose import Part, compose
from websearch_cli.extract.convert import to_document
from websearch_cli.extract.errors import NoTextError, TooLargeError

# As docs/formats.md states it.
RATIO, SPARE = 20, 200_000
# Ways to define something once and use it often, with LONG for what is defined.
REUSE = {
    "page.html": (
        ["<a href=/LONG>", "<base href=/LONG/>", "<table><tr><td rowspan=0>LONG", "<ul><li>" * 40],
        ["<p>x", "<a href=a>x</a>", "<tr><td><pre>x</pre>", "<tr><td colspan=900>x", "x<br>"],
    ),
    "a.md": (
        ["[r]: /LONG\n\n", "|a" * 250 + "|\n" + "|-" * 250 + "|\n", "> " * 50, "# LONG\n"],
        ["[x][r] ", "a\n", "![x][r]\n\n", "<!-- -->", "# a\n"],
    ),
    "a.yaml": (
        ["a: &a LONG\nb:\n", "? LONG\n:\n", "a: &a {LONG: 1}\nb:\n"],
        ["- *a\n", "- {<<: *a}\n", "- [*a, *a]\n"],
    ),
    "a.json": (['{"LONG": [', "[" * 500], ['{"a": 1},', "[[", "1,"]),
}


def assert_bounded(body, name, content_type=""):
    """The document is within the bound or is refused, and neither takes much memory."""
    page = download(body, content_type, name)
    to_document(download("{}", content_type, name))  # Importing a reader takes memory too.
    tracemalloc.start()
    try:
        with contextlib.suppress(TooLargeError, NoTextError):
            document = to_document(page, full=name == "page.html")
            size = len(document.text) + sum(len(link.url) for link in document.links)
            assert size <= RATIO * len(page.body) + SPARE
        assert tracemalloc.get_traced_memory()[1] < 1000 * len(page.body) + 2_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", SOUPS)
def test_no_generated_file_grows_past_the_bound(name):
    rng = random.Random(name)
    content_type, pieces = SOUPS[name]
    starts, uses = REUSE.get(name, (pieces, pieces))
    for start in rng.sample(starts, min(len(starts), 4)):
        for use in (*rng.sample(uses, 2), "".join(rng.choices(pieces, k=3))):
            assert_bounded(start.replace("LONG", "a" * 3000) + use * 150, name, content_type)


def shared_text(text, count):
    """A workbook that stores the text once, and shows it in many cells."""
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed) as workbook:
        workbook.add_worksheet().write_column(0, 0, [text] * count)
    return packed.getvalue()


def packed_pdf(text, count):
    writer = pdf_writer(pdf_text(text, x=0, size=0.1))
    writer.pages[0].compress_content_streams()
    for _ in range(count // 2):
        writer.add_page(writer.pages[0])
    return pdf_bytes(writer)


# For formats that no soup of pieces makes: a file that uses a long text many times.
REPEATERS = {
    "a.ipynb": lambda text, count: notebook(
        {
            "cell_type": "markdown",
            "source": f"[r]: /{text.replace(' ', '')}\n\n" + "[x][r] " * count,
        }
    ),
    "api.json": lambda text, count: json.dumps(
        api({"S": {"properties": {text: {}}}}, {"oneOf": [ref("S")] * count})
    ),
    "a.atom": lambda text, count: (
        f'<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://a.example/{quote(text)}/">'
        + "<entry><title>a</title><link href='a'/></entry>" * count
        + "</feed>"
    ),
    "a.docx": lambda text, count: docx(paragraph(text) * count),
    "a.pptx": lambda text, count: saved(pptx(("A", f"{text}\n" * count))),
    "a.xlsx": shared_text,
    "a.epub": lambda text, count: epub(f"<a href='https://a.example/{text}'>" + "<p>x" * count),
    "a.pdf": packed_pdf,
}


@pytest.mark.parametrize("name", REPEATERS)
def test_no_file_grows_past_the_bound_by_repeating_a_text(name):
    rng = random.Random(name)
    for count in (rng.randrange(1, 5), rng.randrange(100, 150)):
        body = REPEATERS[name]("word " * rng.randrange(800, 1200), count)
        page = download(body, "", name)
        size = len(page.body)
        if zipfile.is_zipfile(packed := io.BytesIO(page.body)):
            size += sum(member.file_size for member in zipfile.ZipFile(packed).infolist())
        try:
            outcome = len(to_document(page).text) <= RATIO * size + SPARE
        except WsearchError as error:
            outcome = count > 5 and "times its size" in error.message
        assert outcome


def test_a_format_that_counts_nothing_is_bounded_all_the_same(monkeypatch):
    vast = convert("word " * SPARE, "text/plain")
    monkeypatch.setattr(registry.Format, "convert", lambda *_: vast)
    with pytest.raises(TooLargeError):
        convert("word", "text/plain")


@pytest.mark.parametrize("code", ["`" * 15_000, "~" * 9000 + "\n" + "`" * 9000])
def test_code_full_of_backticks_can_be_cut_to_a_small_limit(code):
    shown = show(html(f"<pre>{code}</pre>"), 200)
    assert shown.truncated
    assert code[:50] in shown.content
    assert len(shown.content) <= 200


@pytest.mark.parametrize("case", STRESS)
def test_pages_that_took_gigabytes(case):
    content_type, write = STRESS[case]
    assert_bounded(write(0.05), "page", content_type)


def test_a_refusal_states_the_ratio_and_a_post_is_bounded_too():
    body = "[r]: /" + "a" * 3000 + "\n\n" + "[x][r] " * 400
    with pytest.raises(TooLargeError, match="over 20 times its size"):
        convert(body, "text/markdown")
    with pytest.raises(TooLargeError):
        compose("T", [Part("post", "ann", body)])


def test_work_is_bounded_by_the_size_of_the_input(monkeypatch):
    now = [0]
    monkeypatch.setattr(check, "thread_time", lambda: now[0])
    small, large = check.Check(1000), check.Check(1_000_000)
    now[0] = 5
    large()
    with pytest.raises(TooLargeError, match="work"):
        small()


@pytest.mark.parametrize(("name", "piece"), [("a.md", "- - - - a\n"), ("a.txt", "a\n\n" * 10)])
def test_a_file_of_too_many_pieces_is_refused(name, piece, monkeypatch):
    monkeypatch.setattr(check, "_MOST_PIECES", 200)
    convert(piece * 5, "", name)
    with pytest.raises(TooLargeError, match="too many"):
        convert(piece * 50, "", name)


def test_aliases_that_multiply_leave_an_api_file_as_it_is():
    text = "openapi: 3.0.0\npaths: {}\nx0: &s0 {description: " + "word " * 400 + "}\n"
    for n in range(1, 12):
        fields = ", ".join(f"f{k}: *s{n - 1}" for k in range(9))
        text += f"x{n}: &s{n} {{properties: {{{fields}}}, default: [*s{n - 1}]}}\n"
    text += "components: {schemas: {Bomb: *s11}}\n"
    assert convert(text, "", "a.yaml", full=False).text == text


def test_schemas_that_all_refer_to_each_other_stay_small():
    fields = {f"f{n}": ref(f"S{n}") for n in range(20)}
    schemas = {f"S{n}": {"properties": fields, "allOf": [ref(f"S{n ^ 1}")]} for n in range(20)}
    text = json.dumps(api(schemas | {"Loop": ref("Loop")}, ref("S0")))
    document = convert(text, "", "a.json", full=False)
    assert (document.source, len(document.text) < len(text)) == ("openapi", True)


CELLS = [
    {"cell_type": "markdown", "source": ["# A"]},
    {"cell_type": "heading", "level": 1, "source": "B"},
    {"cell_type": "code", "source": "c", "outputs": [{"data": {"text/html": "d"}}, {"ename": "e"}]},
]
JUNK = [None, True, 1, "", [], {}, [[None]], {"$ref": 1}, {"$ref": "#/"}, {"$ref": "#/paths"}]
JUNK += ["\x1b[2J\u202e\ud800\n# a\n```\n<!--", {"\x1b\n`|": {"items": [{}]}}]


def damaged(value, rng):
    if rng.random() < 0.05:
        return rng.choice(JUNK)
    if isinstance(value, dict):
        return {key: damaged(member, rng) for key, member in value.items()}
    return [damaged(member, rng) for member in value] if isinstance(value, list) else value


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.json", SHOP), ("a.ipynb", json.loads(notebook(*CELLS)))],
    ids=["api", "nb"],
)
def test_any_value_in_any_place_gives_well_formed_printable_text(name, data):
    rng = random.Random(name)
    for _ in range(80):
        with contextlib.suppress(NoTextError):
            convert(json.dumps(damaged(data, rng)), "", name, full=False)
