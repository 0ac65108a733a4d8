"""JSON and YAML by key, OpenAPI by operation, and notebooks by cell."""

import json

import pytest
import yaml

from tests.support.extraction import at_anchor, convert, path_to, source
from websearch_cli.extract.text import json_text

PACKAGE = {
    "info": {"version": "1.0", "note": 'a "quoted" ], {', "größe": "giraffe"},
    "jobs": [{"os": "linux"}, {"name": "build", "steps": [{"run": "zebra"}]}],
}
WRITERS = {
    "one-line.json": json.dumps,
    "indented.json": lambda data: json.dumps(data, indent=2, ensure_ascii=False),
    "block.yaml": lambda data: yaml.dump(data, sort_keys=False, allow_unicode=True),
    "flow.yaml": lambda data: yaml.dump(data, default_flow_style=True, sort_keys=False),
}


def read(text, name, full=False):
    return convert(text, "", name, full=full)


def key_of(document, words):
    block = next(block for block in document.blocks if words in source(document, block))
    return [*path_to(document, words), block.label]


def section(document, title):
    start = document.text.index(f"### {title}\n")
    return document.text[start:].partition("\n#")[0]


@pytest.mark.parametrize("name", WRITERS)
def test_every_value_stands_under_its_key_path(name):
    text = WRITERS[name](PACKAGE)
    document = read(text, name, full=True)
    assert (document.text, document.syntax, document.notices) == (text, "data", ())
    assert key_of(document, "giraffe") == ["info", "größe"]
    assert key_of(document, "zebra") == ["jobs", "1 (build)", "steps", "0", "run"]


@pytest.mark.parametrize(
    ("name", "text", "path"),
    [
        ("a.jsonl", '{"a": 1}\n{"a": "zebra"}\n', ["1", "a"]),
        ("tsconfig.json", '{\n// a "b, {\n"a": {/* ] */ "b": "zebra",},}', ["a", "b"]),
        ("a.yaml", "a: 1\n---\nb: zebra\n", ["1", "b"]),
        ("a.yaml", "a: 1\n# About zebra\nb: 2\n", ["b"]),
        ("a.yaml", "a: &x\n  b: |\n    c: zebra\nd: *x\n", ["a", "b"]),
        ("a.yaml", "a: !!python/object/apply:os.system {b: zebra}\n", ["a", "b"]),
    ],
)
def test_comments_records_and_tags(name, text, path):
    document = read(text, name)
    assert (document.text, key_of(document, "zebra")) == (text, path)


def test_a_file_with_too_many_keys_has_fewer_levels(monkeypatch):
    monkeypatch.setattr(json_text, "_MOST_MEMBERS", 50)
    text = json.dumps({"rows": [{"a": {"b": n}, "c": "d"} for n in range(30)], "z": "zebra"})
    document = read(text, "a.json")
    assert [code for code, _ in document.notices] == ["keys_limited"]
    assert (path_to(document, '"b": 29'), key_of(document, "zebra")) == (["rows", "29"], ["z"])


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.yaml", "a:\n\tb: 1\n", "line 2"),
        ("a.yaml", "[" * 100_000, "nest"),
        ("a.json", '{"openapi": "3.0.0", "paths": {},}', "line 1"),
        ("a.ipynb", '{"cells": [\n<<<<<<< HEAD', "line 2"),
    ],
    ids=range(4),
)
def test_an_invalid_file_is_shown_as_it_is_with_the_cause(name, text, cause):
    document = read(text, name)
    [(code, message)] = document.notices
    assert (document.text, code) == (text, "invalid_file")
    assert cause in message


@pytest.mark.parametrize("name", ["indented.json", "block.yaml"])
def test_a_file_reads_the_same_as_windows_saves_it(name):
    text = WRITERS[name](PACKAGE)
    for encoding in ("utf-8-sig", "utf-16"):
        saved = text.replace("\n", "\r\n").encode(encoding)
        assert read(saved, name.upper()) == read(saved, "-") == read(text, name)
    [(code, message)] = read(text.encode("cp1252"), name).notices
    assert (code, "not valid utf-8: 2 characters" in message) == ("undecoded", True)


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def api(schemas, body):
    operation = {
        "operationId": "addPet",
        "tags": ["pets"],
        "summary": "Add a pet",
        "description": "```\nnever closed",
        "parameters": [{"$ref": "#/components/parameters/shop"}],
        "requestBody": {"required": True, "content": {"application/json": {"schema": body}}},
        "responses": {"201": {"description": "Made", "content": {"text/xml": {"schema": body}}}},
    }
    shop = {"name": "shop", "in": "path", "required": True, "schema": {"type": "integer"}}
    limit = {"name": "limit", "in": "query", "schema": {"type": "integer", "maximum": 1.5}}
    return {
        "components": {"schemas": schemas, "parameters": {"shop": shop}},
        "info": {"title": "Shop", "version": "1.0", "x-logo": "zebra"},
        "paths": {"/pets": {"parameters": [limit], "post": operation}},
        "openapi": "3.1.0",
    }


SHOP = api(
    {
        "Named": {"required": ["name"], "properties": {"name": {"type": "string"}}},
        "Pet": {
            "properties": {"owner": ref("Owner"), "land": {"enum": ["NO"], "default": None}},
            "allOf": [ref("Named")],
        },
        "Owner": {"properties": {"pets": {"type": "array", "items": ref("Pet")}}},
    },
    ref("Pet"),
)


@pytest.mark.parametrize("name", WRITERS)
def test_an_operation_has_its_parameters_and_resolved_fields(name):
    text = WRITERS[name](SHOP).replace("'NO'", "NO")
    document = read(text, name)
    assert section(document, "POST /pets") == (
        "### POST /pets\n\nAdd a pet\n\n```\nnever closed\n```\n\n"
        "**Parameters**\n\n"
        "- `limit` (integer, in query, maximum 1.5)\n"
        "- `shop` (integer, in path, required)\n\n"
        "**Request body**\n\n"
        "application/json (Pet, required)\n\n"
        "- `name` (string, required)\n"
        "- `owner` (Owner)\n"
        "  - `pets` (array of Pet)\n"
        "- `land` (any, one of NO, default null)\n\n"
        "**Responses**\n\n"
        "- `201` Made (Pet, text/xml): name, owner, land\n"
    )
    assert path_to(document, "`shop`") == ["Shop 1.0", "pets", "POST /pets", "Parameters"]
    assert at_anchor(document, "addPet") == "### POST /pets"
    assert at_anchor(document, "/components/schemas/Owner") == "### Owner"
    assert (document.is_abridged, read(text, name, full=True).text) == (True, text)


def test_the_depth_is_stated_where_it_leaves_something_out():
    chain = {f"S{n}": {"properties": {f"f{n}": ref(f"S{n + 1}")}} for n in range(6)}
    text = section(read(json.dumps(api(chain, ref("S0"))), "a.json"), "POST /pets")
    assert "$ref resolved to depth 3" in text
    assert ("`f2` (S3)" in text, "`f3`" in text) == (True, False)


def test_a_ref_to_another_file_is_named_and_not_followed():
    body = {"properties": {"a": {"$ref": "https://a.example/b.json#/C"}, "b": ref("Gone")}}
    text = read(json.dumps(api({}, body)), "a.json").text
    assert "`a` (`https://a.example/b.json#/C`, not in this file)" in text
    assert "`b` (`#/components/schemas/Gone`, not in this file)" in text


def test_swagger_with_merged_keys():
    text = """
swagger: "2.0"
host: a.example
schemes: [https]
x-common: &common {in: query, type: string, required: true}
paths:
  /a:
    put:
      parameters:
        - {<<: *common, name: q}
        - {in: body, name: b, schema: {$ref: "#/definitions/B"}}
      responses: {200: {description: Fine}}
definitions:
  B: {required: [id], properties: {note: {type: string}, id: {type: integer}}}
"""
    document = read(text, "a.yml")
    assert "Server: `https://a.example`" in document.text
    operation = section(document, "PUT /a")
    assert "- `q` (string, in query, required)" in operation
    assert "- `id` (integer, required)\n- `note` (string)" in operation


def notebook(*cells):
    return json.dumps({"cells": cells, "metadata": {"language_info": {"name": "python"}}})


def test_a_notebook_is_its_cells_with_their_text_outputs():
    picture = "iVBORw0KGgo" * 5000
    outputs = [
        {"output_type": "stream", "text": ["10%\r", "100%\n"]},
        {"output_type": "stream", "text": "done\n"},
        {"data": {"image/png": picture, "text/plain": ["<Figure size 640x480 with 1 Axes>"]}},
        {"data": {"text/html": "<table><td>1</table>", "text/plain": "   a\n0  1"}},
        {"data": {"text/html": "<b>Hi</b>", "text/plain": "<IPython.core.display.HTML object>"}},
        {"ename": "KeyError", "evalue": "k", "traceback": ["\x1b[31mKeyError\x1b[0m: k"]},
    ]
    text = notebook(
        {"cell_type": "markdown", "source": ["# Study\n", f"![](data:image/png;base64,{picture})"]},
        {"cell_type": "markdown", "source": "## Plot"},
        {"cell_type": "code", "source": ["# draw\n", "plot()"], "outputs": outputs},
    )
    document = read(text, "a.ipynb")
    assert document.text == (
        "# Study\n![](data:…)\n\n## Plot\n\n```python\n# draw\nplot()\n```\n\n"
        "```output\n100%\ndone\n```\n\n[Image left out]\n\n```output\n   a\n0  1\n```\n\n"
        "**Hi**\n\n```output\nKeyError: k\n```"
    )
    assert (document.title, path_to(document, "plot()")) == ("Study", ["Study", "Plot"])


def test_a_notebook_of_version_3():
    cells = [
        {"cell_type": "heading", "level": 2, "source": ["Old"]},
        {"cell_type": "code", "input": ["1 + 1"], "outputs": [{"text": ["2"]}, {"png": "AAAA"}]},
    ]
    document = read(json.dumps({"worksheets": [{"cells": cells}]}), "a.ipynb")
    assert document.text == "## Old\n\n```\n1 + 1\n```\n\n```output\n2\n```\n\n[Image left out]"


def test_escapes_that_json_does_not_need_are_decoded_unless_the_file_itself_is_wanted():
    kept = r'"\\u00e9 \u0022 \u005c \u001b \u202e \ud800 \ufe0f \n \\/"'
    text = rf'{{"caf\u00e9": "\ud83d\ude00 a\/b \u003c", "kept": {kept}}}'
    document = read(text, "a.json")
    assert document.text == f'{{"café": "😀 a/b <", "kept": {kept}}}'
    assert json.loads(document.text) == json.loads(text)
    assert (document.is_abridged, read(text, "a.json", full=True).text) == (True, text)


@pytest.mark.parametrize("path", ["list[1].name", "list > 1 > name", "/list/1/name"])
def test_a_number_in_a_path_is_an_index_and_never_an_id(wsearch, path):
    data = '{"list": [{"id": 1, "name": "first"}, {"id": 2, "name": "second"}]}'
    run = wsearch("fetch", "-", "--section", path, stdin=data)
    assert ("second" in run.out, "first" in run.out, run.err) == (True, False, "")
