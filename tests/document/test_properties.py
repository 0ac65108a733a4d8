"""Promises that hold for any page, view and budget, checked by reading the output as a user does.

Every heading (H1), term (T2), table header (C3) and piece of text (s4) of a generated page has a
number of its own, in page order.
"""

import random
import re
from itertools import pairwise

import pytest

from tests.support.reading import view_of
from websearch_cli.document import excerpts, select
from websearch_cli.extract.convert import to_document
from websearch_cli.models.http import Download

WORDS = ["apple", "birch", "cedar", "delta", "ember", "flint", "grove", "heron", "ivory", "jetty"]
MARK = r"(?<!#)\b[HTCs]\d+\b"
SEEDS = range(40)


class Page:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        # For each mark: the headings and terms that it stands under, and its table's header.
        self.truth = {}
        html = self.blocks([], [], 2) + self.sections([], 2)
        download = Download("https://example.org/", "text/html", f"<main>{html}</main>".encode())
        self.document = to_document(download, full=True)

    def mark(self, letter, headings, terms, header=None):
        name = f"{letter}{len(self.truth)}"
        self.truth[name] = (headings, terms, header)
        return name

    def words(self, most):
        return " ".join(self.chance.choices(WORDS, range(1, 11), k=self.chance.randint(1, most)))

    def sentences(self, headings, terms, most):
        link = "<a href='https://example.org/a/long/path'>linked words</a>"
        choice = self.chance.choice
        return " ".join(
            f"The {self.mark('s', headings, terms)} {self.words(20)} {choice([link, 'x'])}."
            for _ in range(self.chance.randint(1, most))
        )

    def sections(self, above, level):
        html = ""
        for _ in range(self.chance.randint(level == 2, 3) if level < 5 else 0):
            name = self.mark("H", above, [])
            html += f"<h{level} id={name}>{name} {self.words(2)}</h{level}>"
            html += self.blocks([*above, name], [], 3) + self.sections([*above, name], level + 1)
        return html

    def blocks(self, headings, terms, most):
        makers = [self.paragraph, self.paragraph, self.code, self.table, self.items]
        makers += [self.definitions] * 2 * (len(terms) < 2)
        chosen = self.chance.choices(makers, k=self.chance.randint(1, most))
        return "".join(make(headings, terms) for make in chosen)

    def paragraph(self, headings, terms):
        return f"<p>{self.sentences(headings, terms, 10)}</p>"

    def code(self, headings, terms):
        count = self.chance.randint(1, 25)
        lines = [f"{self.mark('s', headings, terms)} = {self.words(6)}" for _ in range(count)]
        return (
            "<pre>"
            + "".join(line + self.chance.choice(["\n", "\n\n"]) for line in lines)
            + "</pre>"
        )

    def items(self, headings, terms):
        items = (f"<li>{self.sentences(headings, terms, 3)}</li>" for _ in range(3))
        return f"<ul>{''.join(items)}</ul>"

    def table(self, headings, terms):
        header = self.mark("C", headings, terms)
        rows = "".join(
            f"<tr><td>{self.mark('s', headings, terms, header)}<td>{self.words(9)}"
            for _ in range(self.chance.randint(2, 9))
        )
        return f"<table><tr><th>{header}<th>Meaning{rows}</table>"

    def definitions(self, headings, terms):
        html = ""
        for _ in range(self.chance.randint(1, 3)):
            name = self.mark("T", headings, terms)
            html += f"<dt>{name}</dt><dd>{self.paragraph(headings, [*terms, name])}"
            html += f"{self.blocks(headings, [*terms, name], 2)}</dd>"
        return f"<dl>{html}</dl>"

    def views(self):
        marks, choice = list(self.truth), self.chance.choice
        section = choice([mark for mark in marks if mark[0] == "H"])
        yield view_of(query=self.words(3))
        yield view_of(query=" ".join(self.chance.choices(marks, k=6)), links=True)
        yield view_of(query=choice(marks))
        yield view_of(query=self.words(2), section=section)
        yield view_of(find=choice(WORDS[:3]))
        yield view_of(find=choice(marks)[:2])


def as_read(content):
    """Each piece of text, with the headings, terms and table header that it appears under."""
    headings, terms, header = [], [], None
    for line in filter(str.strip, content.split("\n")):
        indent, marks = len(line) - len(line.lstrip()), re.findall(MARK, line)
        if "[… not part of the above]" in line:
            headings, terms, header = [], [], None
        if heading := re.match(r"(#+) (H\d+)", line):
            headings = [h for h in headings if h[0] < len(heading[1])]
            headings.append((len(heading[1]), heading[2]))
            terms, header = [], None
        elif marks:
            terms = [term for term in terms if term[0] < indent]
            if marks[0][0] == "T":
                terms.append((indent, marks[0]))
            elif marks[0][0] == "C":
                header = marks[0]
            else:
                own_header = header if line.lstrip().startswith("|") else None
                for mark in marks:
                    yield mark, ([h[1] for h in headings], [t[1] for t in terms], own_header)


def outputs(page):
    for view in page.views():
        selection, notices = select(page.document, view)
        if "no_match" not in [notice.code for notice in notices]:
            for allowance in (200, 500, 1200, 4000, None):
                content = excerpts([selection], allowance)[0].content
                yield re.sub(r'^\[".*\]\s*', "", content), allowance


@pytest.mark.parametrize("seed", SEEDS)
def test_text_stands_only_under_its_own_labels_and_every_gap_is_marked(seed):
    page, read = Page(seed), 0
    for content, allowance in outputs(page):
        assert allowance is None or len(content) <= allowance
        assert content.count("```") % 2 == 0
        shown = list(as_read(content))
        assert shown == [(mark, page.truth[mark]) for mark, _ in shown], content
        marks = list(re.finditer(MARK, content))
        for one, other in pairwise(marks):
            if int(other[0][1:]) != int(one[0][1:]) + 1:
                assert "[…" in content[one.end() : other.start()], content
        if marks:
            assert marks[0][0][1:] == "0" or "[…" in content[: marks[0].start()]
            assert marks[-1][0] == list(page.truth)[-1] or "[…" in content[marks[-1].end() :]
            assert marks[-1][0][0] == "s", "a label is shown without its text"
        read += len(shown)
    assert read > 10


@pytest.mark.parametrize("seed", SEEDS[:10])
def test_a_larger_allowance_never_shows_less(seed):
    page = Page(seed)
    for view in [*page.views(), view_of(outline=True)]:
        selection, _ = select(page.document, view)
        sizes = [len(excerpts([selection], n)[0].content) for n in (*range(100, 3000, 37), None)]
        assert sizes == sorted(sizes)
        assert sizes[-1] > 0


@pytest.mark.parametrize("seed", SEEDS[:10])
def test_every_anchor_shown_leads_back_to_its_label(seed):
    page = Page(seed)
    shown = {
        pair for content, _ in outputs(page) for pair in re.findall(r"(H\d+).* {#(.*)}", content)
    }
    assert shown
    for heading, anchor in shown:
        (section,) = excerpts([select(page.document, view_of(section=anchor))[0]], None)
        under = [mark for mark, (headings, _, _) in page.truth.items() if heading in headings]
        assert re.findall(MARK, section.content) == [heading, *under]


def parts(document, view, allowance):
    offset = None
    while True:
        (part,) = excerpts([select(document, view._replace(offset=offset))[0]], allowance)
        yield part
        assert part.truncated == (part.next_offset is not None)
        if not part.truncated:
            return
        assert part.next_offset > (offset or 0)
        offset = part.next_offset


@pytest.mark.parametrize("seed", SEEDS[:20])
@pytest.mark.parametrize("links", [True, False])
def test_parts_join_into_the_whole_and_close_their_fences(seed, links):
    page = Page(seed)
    section = next(mark for mark in page.truth if mark[0] == "H")
    for view in (view_of(links=links), view_of(section=section, links=links)):
        (whole,) = parts(page.document, view, None)
        found = [part.content for part in parts(page.document, view, page.chance.randint(40, 900))]
        assert all(part.count("```") % 2 == 0 for part in found)
        joined = found[0]
        for part in found[1:]:
            closed, opened = re.search(r" *```$", joined), re.match(r" *```\n", part)
            if closed and opened:
                joined, part = joined[: closed.start()], part[opened.end() :]
                # A line of code that is longer than a part gains a line break.
                joined = joined if whole.content.startswith(joined) else joined[:-1]
            joined += part
        assert joined == whole.content


@pytest.mark.parametrize("seed", SEEDS[:10])
def test_find_reaches_every_place_by_its_offsets(seed):
    page = Page(seed)
    found = "".join(part.content for part in parts(page.document, view_of(find="birch"), 1500))
    expected = re.findall(r"\b(s\d+)\b[^.\n]*birch", page.document.text)
    assert set(expected) <= set(re.findall(MARK, found))
    assert f'["birch" occurs {page.document.text.count("birch")} time' in found
