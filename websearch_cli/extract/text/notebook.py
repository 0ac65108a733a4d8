"""Jupyter notebooks: the cells in order, with their text outputs and without their images."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ...models.document import Document
from ...models.http import Json
from ..build.compose import Part, compose, text_part
from ..file import File
from .json_schema import mapping, sequence, string
from .json_text import by_key, not_parsed
from .markdown_html import without_embedded_files

# What IPython prints for an object whose real output is in another format.
_PLACEHOLDER = r"<[\w.]+ (?:object|at 0x|size ).*>\s*"


def convert(file: File) -> Document:
    try:
        notebook = mapping(json.loads(file.text, parse_int=str))
    except (ValueError, RecursionError) as error:
        return by_key(file, not_parsed(error))
    # Before version 4, cells were in worksheets.
    sheets = [notebook, *map(mapping, sequence(notebook.get("worksheets")))]
    cells = [mapping(cell) for sheet in sheets for cell in sequence(sheet.get("cells"))]
    if not any("cell_type" in cell for cell in cells):
        return by_key(file)
    metadata = mapping(notebook.get("metadata"))
    info, kernel = mapping(metadata.get("language_info")), mapping(metadata.get("kernelspec"))
    language = string(info.get("name")) or string(kernel.get("language"))
    parts = [
        part._replace(base_url=file.url, root_url=file.root_url)
        for cell in cells
        for part in _cell(cell, language)
    ]
    document = compose("", parts, check=file.check)
    title = next((block.label for block in document.blocks if block.kind == "heading"), None)
    return document._replace(source="notebook", title=title)


def _cell(cell: Json, language: str) -> Iterator[Part]:
    source = _text(cell.get("source", cell.get("input")))
    if cell.get("cell_type") == "markdown":
        yield Part("text", body=source)
    elif cell.get("cell_type") == "heading":
        level = int(cell["level"]) if cell.get("level") in list("123456") else 1
        yield Part("text", body=f"{'#' * level} {source}")
    else:
        language = language if cell.get("cell_type") == "code" else ""
        yield Part("text", body=source, syntax="code", language=language)
    printed = ""
    for output in map(mapping, sequence(cell.get("outputs"))):
        if output.get("output_type") == "stream":  # One run of printing is saved in pieces.
            printed += _text(output.get("text"))
        else:
            yield from (_output_code(printed), _output(output))
            printed = ""
    yield _output_code(printed)


def _output(output: Json) -> Part:
    if "ename" in output:
        lines = "\n".join(map(string, sequence(output.get("traceback"))))
        return _output_code(lines or f"{string(output['ename'])}: {string(output.get('evalue'))}")
    data = mapping(output.get("data")) or output
    plain = _text(data.get("text/plain", data.get("text")))
    is_placeholder = not plain or bool(re.fullmatch(_PLACEHOLDER, plain))
    if rich := _text(data.get("text/markdown")):
        return Part("text", body=rich)
    if any(kind.startswith(("image/", "png", "jpeg", "svg")) for kind in data) and is_placeholder:
        return text_part("[Image left out]")
    if is_placeholder and (rich := _text(data.get("text/html", data.get("html")))):
        return Part("text", body=rich, syntax="html")
    if is_placeholder and (rich := _text(data.get("text/latex"))):
        return _output_code(rich)
    if is_placeholder and "application/json" in data:
        return _output_code(json.dumps(data["application/json"], ensure_ascii=False))
    return _output_code(plain)


def _output_code(text: str) -> Part:
    # A progress bar redraws its line after a carriage return; only the last drawing is seen.
    lines = (line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
    return Part("text", body="\n".join(lines), syntax="code", language="output")


def _text(value: Any) -> str:
    """A string, which a notebook may store as a list of lines, without any embedded files."""
    return without_embedded_files(string(value) or "".join(map(string, sequence(value))))
