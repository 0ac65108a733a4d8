import unicodedata
from itertools import combinations
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from websearch_cli.models.responses import Question, QuestionsResponse
from websearch_cli.output import svg

PIECES = ["How ", "W" * 40, "热泵能工作吗？", "ما هي التكلفة ", "<script>", " & ", "😀", "e\u0301"]
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join)


@st.composite
def trees(draw):
    questions = []
    for number in range(draw(st.integers(0, 25))):
        parent = draw(st.sampled_from([None, *(q for q in questions if q.depth < 3)]))
        depth, above = (parent.depth + 1, parent.question) if parent else (1, None)
        questions.append(Question(f"{number} {draw(TEXTS)}", None, None, "paa", depth, above))
    return QuestionsResponse(draw(TEXTS), "serper", questions)


def drawn(response):
    return ElementTree.fromstring(svg.render(response))


def edges(box):
    x, y, width, height = (float(box.find("{*}rect").get(n)) for n in ("x", "y", "width", "height"))
    return x, y, x + width, y + height


def one_question(text, answer=None, **fields):
    return drawn(QuestionsResponse("q", "serper", [Question(text, answer, None, "paa")], **fields))


@given(trees())
def test_every_question_is_whole_in_a_box_of_its_own(tree):
    picture = drawn(tree)
    boxes = picture.findall("{*}g")
    shown = ["".join(line.text for line in box.findall("{*}text")) for box in boxes]
    expected = [tree.query, *(question.question for question in tree.questions)]
    assert sorted(text.replace(" ", "") for text in shown) == sorted(
        text.replace(" ", "") for text in expected
    )
    for a, b in combinations(map(edges, boxes), 2):
        assert a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1]
    for box in boxes:
        (left, top, right, bottom), size = edges(box), int(box.get("font-size"))
        assert 0 < left < right < int(picture.get("width"))
        assert 0 < top < bottom < int(picture.get("height"))
        for line in box.findall("{*}text"):
            wide = sum(unicodedata.east_asian_width(c) in "WF" or c == "W" for c in line.text)
            assert top + size < float(line.get("y")) < bottom
            assert wide * size * 0.94 < right - left
    assert len(picture.findall("{*}path")) == tree.count


def test_web_text_stays_text_and_nothing_is_loaded():
    hostile = '</text><image href="https://example.org/a"/>\x00\x1b[31m\uffff\ud800]]>'
    picture = one_question(hostile, hostile)
    assert {node.tag.split("}")[1] for node in picture.iter()} == {
        *("svg", "title", "rect", "g", "text", "path")
    }
    assert not [name for node in picture.iter() for name in node.attrib if "href" in name]


def test_right_to_left_questions_run_that_way():
    directions = [box.get("direction") for box in one_question("TV כמה עולה?").findall("{*}g")]
    assert directions == [None, "rtl"]


def test_the_caption_says_when_the_tree_is_incomplete_or_empty():
    assert "Incomplete" in "".join(one_question("A?", truncated=True).itertext())
    assert "Incomplete" not in "".join(one_question("A?").itertext())
    assert "No questions" in "".join(drawn(QuestionsResponse("q", "serper")).itertext())
