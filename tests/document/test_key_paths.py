"""JSON and YAML by key."""

import json

import pytest
import yaml

from tests.support.reading import show, text_file

DATA = {
    "name": "tool",
    "versions": {f"1.{n}.0": {"dependencies": {"left-pad": f"pin{n}"}} for n in range(30)},
    "steps": [{"name": "build", "run": "make"}, {"name": "check", "run": "pytest"}],
}


@pytest.fixture(params=["a.json", "a.yaml"])
def document(request):
    is_json = request.param.endswith("json")
    return text_file(
        request.param, json.dumps(DATA) if is_json else yaml.dump(DATA, sort_keys=False)
    )


def test_keys_are_the_outline_and_each_entry_leads_to_its_value(document):
    outline = show(document, outline=True).outline
    assert [entry.title for entry in outline if entry.level == 1] == list(DATA)
    keys = [entry for entry in outline if not entry.id.startswith("steps > ")]
    assert all(key.title in show(document, section=key.id).content for key in keys)
    assert "pytest" in show(document, section=outline[-1].id).content


@pytest.mark.parametrize(
    ("path", "value", "neighbour"),
    [
        ("versions > 1.3.0 > dependencies", "pin3", "pin4"),
        ("/versions/1.3.0", "pin3", "pin4"),
        ("steps[1].run", "pytest", "make"),
        ("steps > check", "pytest", "make"),
        ("name", "tool", "build"),
    ],
)
def test_a_path_gives_one_value(document, path, value, neighbour):
    shown = show(document, section=path)
    assert (value in shown.content, neighbour in shown.content, shown.warnings) == (True, False, {})


def test_a_key_that_many_objects_have_says_which_is_shown(document):
    warning = show(document, section="dependencies").warnings["section_ambiguous"]
    assert "30 sections" in warning
    assert "under versions > 1.0.0," in warning
    assert "--section 'versions > 1.1.0 > dependencies'" in warning


@pytest.mark.parametrize("view", ["query", "find"])
def test_a_passage_comes_under_its_key_path(document, view):
    assert "{#versions > 1.12.0 > dependencies" in show(document, **{view: "pin12"}).content


@pytest.mark.parametrize("key", ["", "a > b"])
def test_the_outline_s_path_leads_through_any_key(key):
    document = text_file("a.json", json.dumps({"top": {"x": {"y": 1}, key: {"x": {"y": "own"}}}}))
    content = show(document, section=show(document, outline=True).outline[-1].id).content
    assert content == '"x": {"y": "own"}'


def test_a_dotted_path_through_a_dotted_key_is_told_the_other_form(document):
    shown = show(document, section=["name", "versions.1.2.0.dependencies"])
    assert '"a > b.c > d"' in shown.warnings["section_missing"]
