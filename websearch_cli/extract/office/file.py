"""Telling which kind of office file an archive is, and reading it."""

from importlib import import_module

from ...errors import WsearchError
from ...models.document import Document
from ..file import File
from ..registry import binary_error
from .archive import damaged, list_parts, unpack

# The module that reads each kind, by a part that every such file has.
_READERS = {
    "word/document": "docx",
    "ppt/presentation.xml": "pptx",
    "xl/workbook.xml": "xlsx",
    "META-INF/container.xml": "epub",
}
_EXTRA_LIBRARIES = ("lxml", "mammoth", "pptx")


def convert(file: File) -> Document:
    names = list_parts(file)
    kind = next((k for part, k in _READERS.items() if any(n.startswith(part) for n in names)), None)
    if kind is None:
        raise binary_error(file)
    try:
        reader = import_module(f".{kind}", __package__)
    except ModuleNotFoundError as error:
        if error.name not in _EXTRA_LIBRARIES:
            raise
        message = f"Reading .{kind} files needs the office extra, which is not installed."
        hint = "In wsearch's source folder, run `pip install '.[office]'`, or use uv tool install."
        raise WsearchError("config", message, hint) from None
    try:
        document: Document = reader.read(unpack(file), file.check)
    except (WsearchError, ModuleNotFoundError, TimeoutError):
        raise
    except Exception as error:  # The libraries raise errors of any type for a damaged file.
        raise damaged() from error
    return document._replace(source=kind)
